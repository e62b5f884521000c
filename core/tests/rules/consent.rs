use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::policy::{Change, Policy, Sending};
use wu_core::sending::{HeldWrite, Ruling, WriteKind};
use wu_core::shown_step::{self, Identified};
use wu_core::{Origin, Permission, Tool, validate};

use crate::seeded;

fn shop() -> Origin {
    "https://app.shop.test".parse().unwrap()
}

fn after(changes: &[Change]) -> Policy {
    changes.iter().fold(
        Policy::default().with(&Change::SwitchOn { origin: shop(), permissions: None }),
        |policy, change| policy.with(change),
    )
}

fn post(url: &str, body: &str) -> HeldWrite {
    HeldWrite { method: "POST".into(), url: url.into(), body: body.into(), ..HeldWrite::default() }
}

#[test]
fn a_write_is_ruled_on_by_where_it_goes_and_what_it_is() {
    let rule = Change::SetLetThrough { origin: shop(), rule: "POST /search".into(), on: true };
    for (sending, held) in [(Sending::Ask, Ruling::Ask), (Sending::Never, Ruling::Block)] {
        let policy = after(&[Change::SetSending { origin: shop(), sending }, rule.clone()]);
        let cases = [
            (post("https://app.shop.test/orders", ""), held),
            (post("https://api.shop.test/search", ""), held),
            (post("https://app.shop.test/search?q=1", ""), Ruling::Go),
            (post("https://app.shop.test/search/../orders", ""), held),
            (post("https://app.shop.test/search/save", ""), held),
            (HeldWrite { method: "DELETE".into(), ..post("https://app.shop.test/search", "") }, held),
            (post("https://stats.example/hit", ""), Ruling::Drop),
            (HeldWrite { kind: WriteKind::Form, ..post("https://pay.example/", "") }, held),
            (HeldWrite { kind: WriteKind::Beacon, ..post("https://app.shop.test/hit", "") }, Ruling::Drop),
        ];
        for (write, ruling) in cases {
            assert_eq!(write.ruling(&policy, &[shop()]), ruling, "{write:?}");
            assert_eq!(write.ruling(&after(&[]), &[shop()]), Ruling::Go);
        }
    }
}

#[test]
fn only_a_graphql_document_of_queries_is_no_write() {
    let reads =
        |query: &str| post("https://app.shop.test/", &json!({ "query": query }).to_string()).only_reads();
    for query in [
        "{ a }",
        "query A($b: In = {c: 1}) @d { mutation(e: \"} mutation {\") }",
        "# mutation\nfragment F on T { a } query { ...F }",
    ] {
        assert!(reads(query), "{query}");
    }
    for query in [
        "mutation { a }",
        "query { a } mutation B { b }",
        "{ a(b: \"\\\\\") } mutation { c }",
        "subscription { a }",
        "pumps",
        "query",
        "{ a",
        "",
        "DELETE FROM t",
    ] {
        assert!(!reads(query), "{query}");
    }
    for body in [
        json!([{ "query": "{ a }" }, { "query": "mutation { b }" }]),
        json!({ "query": "{ a }", "name": "Saved search" }),
        json!([]),
    ] {
        assert!(!post("https://app.shop.test/", &body.to_string()).only_reads(), "{body}");
    }
}

#[test]
fn a_write_is_shown_as_fields_with_secrets_masked() {
    let typed = vec![("password text".to_owned(), "hunter22".to_owned())];
    let shown = |content_type: &str, body: &str| {
        json!(
            HeldWrite {
                content_type: content_type.into(),
                typed: typed.clone(),
                ..post("https://app.shop.test/a", body)
            }
            .shown(&shop())
            .fields
        )
    };
    assert_eq!(
        shown("application/x-www-form-urlencoded", "name=Zo%C3%AB+B&p1=hunter22&n=4111+1111+1111+1111"),
        json!([["name", "Zoë B"], ["p1", "[filled]"], ["n", "[filled]"]])
    );
    assert_eq!(
        shown("", r#"{"lines":[{"n":2}],"apiKey":{"a":"b"}}"#),
        json!([["lines.0.n", "2"], ["apiKey.a", "[filled]"]])
    );
    assert_eq!(shown("text/xml", "<p>hunter22</p>"), json!([["", "<p>[filled]</p>"]]));
}

#[test]
fn a_question_masks_what_is_or_may_be_secret() {
    let shown = |params: Value, is_secret: Option<bool>| {
        let found = is_secret.map(|is_secret| Identified {
            reference: "@e1".into(),
            named: Default::default(),
            is_secret,
        });
        shown_step::of(&validate::tool_call(Tool::Type, &params).unwrap(), &[found])[0].params["text"].clone()
    };
    assert_eq!(shown(json!({ "selector": "#a", "text": "x" }), Some(false)), "x");
    assert_eq!(shown(json!({ "label": "Name", "text": "x" }), None), "x");
    assert_eq!(shown(json!({ "selector": "#a", "text": "x" }), Some(true)), "[filled]");
    assert_eq!(shown(json!({ "selector": "#a", "text": "x" }), None), "[filled]");
    assert_eq!(shown(json!({ "label": "Password", "text": "x" }), None), "[filled]");
    assert_eq!(shown(json!({ "selector": "#a", "text": "4111111111111111" }), Some(false)), "[filled]");
}

#[test]
fn only_forgetting_loses_a_setting_and_it_can_be_undone() {
    let settings = [
        Change::SetAskFirst { origin: shop(), on: true },
        Change::SetSending { origin: shop(), sending: Sending::Never },
        Change::SetPermission { origin: shop(), permission: Permission::EmitEvents, granted: false },
    ];
    let (set, on, off) = (
        after(&settings),
        Change::SwitchOn { origin: shop(), permissions: None },
        Change::SwitchOff { origin: shop() },
    );
    assert_eq!(set.with(&on), set);
    assert_eq!(set.with(&off).with(&on), set);
    assert_eq!(set.with(&Change::LoseAccess { origin: shop() }).with(&on), set);
    let forgotten = set.with(&off).with(&Change::Forget { origin: shop() });
    assert_eq!(forgotten, Policy::default());
    assert_eq!(
        forgotten.with(&Change::Remember { origin: shop(), site: set.sites[&shop()].clone() }),
        set.with(&off)
    );
}

#[test]
fn a_typed_address_is_one_site_or_none() {
    let sites = [
        (" Example.com/a?b=http://c ", "https://example.com"),
        ("localhost:3000", "http://localhost:3000"),
        ("HTTP://wiki/", "http://wiki"),
        ("[::1]:80", "http://[::1]"),
        ("wiki:8443", "https://wiki:8443"),
        ("a.com:80", "https://a.com:80"),
        ("bücher.de", "https://xn--bcher-kva.de"),
    ];
    for (typed, site) in sites {
        assert_eq!(Origin::typed(typed).unwrap().as_str(), site);
    }
    for typed in [
        "https//foo.com",
        "https:/foo.com",
        "3000",
        "1.5",
        "bob@gmail.com",
        "a.com,b.com",
        "https://a.com/,https://b.com",
        "a.com b.com",
        "a..com",
        "*.a.com",
        "ftp://a.com",
        "shop",
        "",
    ] {
        assert_eq!(Origin::typed(typed), None, "{typed}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_document_with_a_mutation_never_passes(before in "(query|fragment F on T|) ?\\{ ?a(\\(b: ?(\"[a-z{}#é]{0,4}\"|\"\"\"[a-z{}é ]{0,4}\"\"\"|\\{c:1\\})\\))? ?\\}(#[a-z{\"]{0,3}\n|,| |)") {
        let reads = |query: String| post("https://app.shop.test/", &json!({ "query": query }).to_string()).only_reads();
        prop_assert!(reads(before.clone()));
        let with_mutation = before + "mutation{a}";
        prop_assert!(!reads(with_mutation));
    }

    #[test]
    fn any_body_can_be_ruled_on_and_shown(body in "(\\{\"query\":\"|)([{}()\"#\\\\é=&%]|query|\"\"\"){0,12}(\"\\}|)") {
        let write = HeldWrite { content_type: "application/graphql".into(), ..post("https://app.shop.test/", &body) };
        prop_assert!(!write.only_reads() || body.contains('}'), "{}", body);
        prop_assert_eq!(write.shown(&shop()).line, "POST /");
    }
}

#[test]
fn a_write_carries_a_value_that_is_half_typed() {
    let write =
        |sent: &str| HeldWrite { fields: vec![("draft".into(), sent.into())], ..HeldWrite::default() };
    for (sent, value, carries) in [
        ("Z", "Zoë Ray", true),
        ("<p>Zoë Ray", "Zoë Ray", true),
        ("", "Zoë Ray", false),
        ("1", "1200", false),
    ] {
        assert_eq!(write(sent).carries([value]), carries, "{sent}");
    }
}
