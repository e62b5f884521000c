use proptest::prelude::*;
use wu_core::mask::{is_secret_field, urls};

#[test]
fn secret_parts_of_urls_are_masked() {
    let cases = [
        ("https://a.test/?token=S&page=2", "https://a.test/?token=***&page=2"),
        ("https://me:S@a.test/x", "https://***@a.test/x"),
        ("see /cb#access_token=S&state=1 now", "see /cb#access_token=***&state=1 now"),
        ("?apiKey=S&X-Amz-Signature=S&CODE=S", "?apiKey=***&X-Amz-Signature=***&CODE=***"),
        ("?user[password]=S&user%5Bpassword%5D=S", "?user[password]=***&user%5Bpassword%5D=***"),
        ("?pw=S&card_cvv=S", "?pw=***&card_cvv=***"),
        ("/a;jsessionid=S", "/a;jsessionid=***"),
        ("?next=%2Fcb%3Ftoken%3DS%26a%3D1", "?next=%2Fcb%3Ftoken%3D***%26a%3D1"),
        ("?next=https%3A%2F%2Fme%3AS%40a.test%2F", "?next=https%3A%2F%2F***%40a.test%2F"),
        ("?%74oken=S", "?%74oken=***"),
        (r#"link "x" "/a?key=S" @a1"#, r#"link "x" "/a?key=***" @a1"#),
    ];
    for (url, masked) in cases {
        assert_eq!(urls(url), masked);
    }
}

#[test]
fn other_text_is_left_alone() {
    let texts = [
        "https://a.test/?author=Ann&keyword=tea&design=1&q=token",
        "https://a.test/@ann and ann@a.test",
        "let token = 1; key=value",
        "?token=",
    ];
    for text in texts {
        assert_eq!(urls(text), text);
    }
}

#[test]
fn fields_are_secret_by_type_or_autocomplete() {
    assert!(is_secret_field("PASSWORD", ""));
    assert!(is_secret_field("text", "section-a billing CC-Number"));
    assert!(is_secret_field("tel", "one-time-code"));
    assert!(!is_secret_field("text", "cc-name"));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_secret_is_gone_whatever_surrounds_it(
        before in "\\PC{0,20}",
        name in "([a-z]{1,5}_)?(token|key|code|secret|password|session|signature|auth)",
        after in "\\PC{0,20}",
    ) {
        let text = format!("{before} https://a.test/?{name}=hunter2{after}");
        prop_assert!(!urls(&text).contains("hunter2"));
    }

    #[test]
    fn masking_twice_changes_nothing_more(text in "(://|[?&#=@% é\"]|%3F|%3D|%26|key|a){0,20}") {
        let masked = urls(&text);
        prop_assert_eq!(urls(&masked), masked.as_ref());
    }
}

#[test]
fn a_known_secret_and_a_cut_password_do_not_leave() {
    let secrets = wu_core::secrets::Secrets::of([&"p&ss \"1\"".to_owned()]);
    assert_eq!(secrets.hide(r#"p&ss "1", /?q=p%26ss%20%221%22"#), "[filled], /?q=[filled]");
    assert_eq!(secrets.hide("see https://ada:hunt…"), "see https://***…");
}

#[test]
fn a_known_secret_is_found_as_programs_escape_it_and_its_first_word_is_not() {
    let secrets = wu_core::secrets::Secrets::of([&"Summer\"/é😀7".to_owned()]);
    for spelled in [r#"Summer""/é😀7"#, r#"Summer\"\/\u00E9\ud83d\ude007"#, "Summer\"/"] {
        assert_eq!(secrets.hide(spelled), "[filled]", "{spelled}");
    }
    assert_eq!(secrets.hide("Summer sale, Summer…"), "Summer sale, [filled]…");
}

#[test]
fn a_known_secret_is_found_in_latin_1_quoted_twice_or_with_its_spaces_squeezed() {
    let cases = [
        ("Müller-2026", "M%FCller-2026"),
        (r#"Zq"pa\ss"#, r#"Zq\\\"pa\\\\ss"#),
        ("Zq  two 26", "Zq two 26"),
        ("Zq%25Plant", "Zq%2525Plant"),
        ("Zq%25Plant", "Zq%252525Plant"),
    ];
    for (secret, spelled) in cases {
        assert_eq!(
            wu_core::secrets::Secrets::of([&secret.to_owned()]).hide(spelled),
            "[filled]",
            "{spelled}"
        );
    }
}

#[test]
fn a_secret_that_is_the_name_of_a_variant_is_hidden_all_the_same() {
    use wu_core::edit::Shows::{Secret, Text};
    let hidden =
        wu_core::secrets::Secrets::of([&"secret".to_owned()]).hidden(&vec![Secret, Text("secret".into())]);
    assert_eq!(hidden, Some(vec![Secret, Text("[filled]".into())]));
}

#[test]
fn a_known_secret_is_hidden_as_a_name_too() {
    let mut state = serde_json::json!({ "text": { "tulip-42": true } });
    wu_core::secrets::Secrets::of(&["tulip-42".into(), "text".into()]).hide_in(&mut state);
    assert_eq!(state, serde_json::json!({ "text": { "[filled]": true } }));
}

#[test]
fn a_known_secret_is_found_behind_any_reference_of_html() {
    let secrets = wu_core::secrets::Secrets::of([&"k9+é'&Tulip".to_owned()]);
    for spelled in ["k9&#x2B;&#xE9;&#x27;&amp;Tulip", "k9&#43;&eacute;&#039;&#38;Tulip", "k9+é&apos;&Tulip"]
    {
        assert_eq!(secrets.take_out(&format!("value=\"{spelled}\"")), "value=\"[filled]\"");
    }
}

#[test]
fn a_known_pin_is_hidden_as_a_number_too() {
    let mut state = serde_json::json!({ "pin": 482_913, "count": 48 });
    wu_core::secrets::Secrets::of([&"482913".to_owned()]).hide_in(&mut state);
    assert_eq!(state, serde_json::json!({ "pin": "[filled]", "count": 48 }));
}

#[test]
fn a_postcode_is_no_secret_to_the_user_and_a_pin_is_one_in_an_address() {
    use wu_core::mask::is_secret_field_name;
    assert!(
        !["postcode", "product_code", "moderation_keys", "sort_key"].into_iter().any(is_secret_field_name)
    );
    assert!(
        ["password", "api_key", "securityCode", "passcode", "pin", "card_number"]
            .into_iter()
            .all(is_secret_field_name)
    );
    assert_eq!(urls("/pay?pin=1234&cardnumber=4111&spin=3"), "/pay?pin=***&cardnumber=***&spin=3");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_secret_is_taken_out_whole_cut_or_encoded(secret in "Q[a-z0-9 &%/\"é+<\\\\]{7,20}", kept in 7..20_usize) {
        let secrets = wu_core::secrets::Secrets::of([&secret]);
        let once = wu_core::text::percent_encoded(&secret);
        let spellings = [
            secret.clone(),
            wu_core::text::cut(&secret, kept).into(),
            wu_core::text::quote(&secret),
            once.replace("%20", "+"),
            wu_core::text::percent_encoded(&once),
            secret.replace('&', "&amp;").replace('<', "&lt;"),
            once,
        ];
        for spelling in spellings {
            let hidden = secrets.take_out(&format!("was {spelling}.")).into_owned();
            prop_assert!(hidden.starts_with("was ") && !hidden.contains('Q'), "{}", hidden);
        }
    }
}
