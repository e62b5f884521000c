use proptest::prelude::*;
use wu_core::Origin;
use wu_core::address::{resolve, to_open};
use wu_core::policy::{Change, Policy};

fn site(text: &str) -> Origin {
    text.parse().unwrap()
}

#[test]
fn an_origin_has_one_spelling() {
    for text in ["https://shop.test", "HTTPS://Shop.Test/", " https://me@shop.test:443/cart?a#b"] {
        assert_eq!(site(text).as_str(), "https://shop.test");
    }
    assert_eq!(site("https://café.test").as_str(), "https://xn--caf-dma.test");
}

#[test]
fn only_one_web_host_is_a_site() {
    for text in ["null", "shop.test", "file:///etc", "chrome://settings", "https://*.test", "data:,a", ""] {
        assert_eq!(Origin::of(text), None, "{text}");
    }
}

#[test]
fn a_match_pattern_names_its_port_where_it_can() {
    assert_eq!(site("https://shop.test").match_pattern(true), "https://shop.test:443/*");
    assert_eq!(site("http://[::1]:81").match_pattern(true), "http://[::1]:81/*");
    assert_eq!(site("http://shop.test:81").match_pattern(false), "http://shop.test/*");
}

#[test]
fn a_route_is_judged_by_where_a_browser_would_take_it() {
    let base = site("https://shop.test");
    for route in ["//other.test/a", "\\\\other.test", "/\t/other.test", "https://shop.test@other.test"] {
        assert_eq!(resolve(route, &base).unwrap().1, site("https://other.test"), "{route}");
    }
    assert_eq!(resolve("cart?a=1", &base).unwrap().1, base);
    assert!(resolve(" JavaScript:alert(1)", &base).is_err());
}

#[test]
fn a_url_to_open_may_lack_what_is_not_in_doubt() {
    let local = site("http://localhost:3000");
    let policy = Policy::default().with(&Change::SwitchOn { origin: local.clone(), permissions: None });
    assert_eq!(to_open("localhost:3000/a", None, &policy).unwrap().0, "http://localhost:3000/a");
    assert_eq!(to_open("/a", Some(&local), &policy).unwrap().0, "http://localhost:3000/a");
    for url in ["/a", "other.test", "about:blank"] {
        assert!(to_open(url, None, &policy).unwrap_err().reason.contains("a whole http(s) URL"), "{url}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn an_origin_reads_back_and_its_pattern_has_no_wildcard(url in "(https?|ws)://([a-zé*.:@/\\[\\]]|%2A|80){0,12}") {
        if let Some(origin) = Origin::of(&url) {
            prop_assert_eq!(Origin::of(origin.as_str()), Some(origin.clone()));
            prop_assert_eq!(origin.match_pattern(true).matches('*').count(), 1);
        }
    }
}
