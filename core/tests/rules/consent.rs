use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::approval::{Approval, Sighting};
use wu_core::named::NamedElement;
use wu_core::policy::{Change, Policy, Sending};
use wu_core::sending::{HeldWrite, Ruling, net_rules};
use wu_core::shown_step::{self, Identified};
use wu_core::tools::element::ElementQuery;
use wu_core::write::{Channel, Content, Write};
use wu_core::{Failure, Origin, Permission, Tool, validate};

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

fn post(url: &str, body: &str) -> Write {
    let content = Content { body: body.into(), ..Content::default() };
    Write { method: "POST".into(), url: url.into(), from: shop().to_string(), content, ..Write::default() }
}

fn of_type(kind: &str, mut write: Write) -> HeldWrite {
    write.content.kind = kind.into();
    HeldWrite { write, ..HeldWrite::default() }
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
            (Write { method: "DELETE".into(), ..post("https://app.shop.test/search", "") }, held),
            (post("https://stats.example/hit", ""), Ruling::Drop),
            (Write { channel: Channel::Form, ..post("https://pay.example/", "") }, held),
            (Write { channel: Channel::Beacon, ..post("https://app.shop.test/hit", "") }, Ruling::Drop),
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
                typed: typed.clone(),
                ..of_type(content_type, post("https://app.shop.test/a", body))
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
        let write = of_type("application/graphql", post("https://app.shop.test/", &body));
        prop_assert!(!write.write.only_reads() || body.contains('}'), "{}", body);
        prop_assert_eq!(write.shown(&shop()).line, "POST /");
    }
}

#[test]
fn a_write_carries_a_value_that_is_half_typed() {
    let write = |sent: &str| Content { fields: vec![("draft".into(), sent.into())], ..Content::default() };
    for (sent, value, carries) in [
        ("Z", "Zoë Ray", true),
        ("<p>Zoë Ray", "Zoë Ray", true),
        ("", "Zoë Ray", false),
        ("1", "1200", false),
    ] {
        assert_eq!(write(sent).carries([value]), carries, "{sent}");
    }
}

#[test]
fn a_yes_holds_for_the_elements_that_it_showed_on_its_own_site() {
    let sighting = |reference: &str, name: &str| {
        let named = NamedElement { name: name.into(), ..NamedElement::default() };
        let element = Identified { reference: reference.into(), named, is_secret: false };
        Sighting { query: ElementQuery::of_selector("#go"), element }
    };
    let approval = Approval { origin: shop(), shown: vec![sighting("@a1", "Archive")] };
    assert_eq!(approval.covers(&shop(), &[sighting("@b4", "Archive")]), Ok(true));
    assert_eq!(approval.covers(&shop(), &[sighting("@b4", "Delete")]), Ok(false));
    assert_eq!(
        approval.covers(&shop(), &[sighting("@a1", "Delete")]),
        Err(Failure::changed_since_approval())
    );
    assert_eq!(
        approval.covers(&"https://other.test".parse().unwrap(), &[sighting("@a1", "Archive")]),
        Ok(false)
    );
}

#[test]
fn the_browsers_rules_block_only_in_tabs_that_agents_have() {
    let policy = after(&[Change::SetSending { origin: shop(), sending: Sending::Never }]);
    assert_eq!(net_rules::of(&policy, &[], &[]), [] as [Value; 0]);
    assert_eq!(net_rules::of(&after(&[]), &[7], &[]), [] as [Value; 0]);
    let rules = net_rules::of(&policy, &[7], &[]);
    assert_eq!(
        (&rules[0]["action"]["type"], &rules[0]["condition"]["tabIds"]),
        (&json!("block"), &json!([7]))
    );
}
