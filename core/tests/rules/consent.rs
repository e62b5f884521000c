use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::approval::{Approval, Sighting};
use wu_core::named::NamedElement;
use wu_core::policy::{Change, Policy, Sending};
use wu_core::sending::{HeldWrite, Hold, Ruling, ShownWrite, net_rules};
use wu_core::shown_step::{self, Identified};
use wu_core::tools::element::ElementQuery;
use wu_core::write::content::{Carrier, Content};
use wu_core::write::ledger::{Ledger, ToldWrite};
use wu_core::write::{Cause, Channel, Write};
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

/// A write that a press has caused.
fn held(address: &str, kind: &str, body: &str) -> HeldWrite {
    let url = if address.starts_with('/') { format!("{}{address}", shop()) } else { address.into() };
    let cause = Some(Cause { commits: true, ..Cause::default() });
    let write = Write { method: "POST".into(), url, from: shop().to_string(), cause, ..Write::default() };
    let content = Some(Content { kind: kind.into(), body: body.into(), ..Content::default() });
    HeldWrite { told: ToldWrite { write, content, ..ToldWrite::default() }, ..HeldWrite::default() }
}

fn post(address: &str, body: &str) -> Write {
    Ledger::default().note(&held(address, "application/x-www-form-urlencoded", body).told, 0.0)
}

fn shown(held: &HeldWrite) -> ShownWrite {
    held.shown(&Ledger::default().note(&held.told, 0.0), &shop(), &[], &Default::default(), &[])
}

#[test]
fn a_write_is_ruled_on_by_its_cause_and_its_operation() {
    let rules = ["POST /search", "POST /ajax?action=heartbeat"].map(|rule| Change::SetLetThrough {
        origin: shop(),
        rule: rule.into(),
        on: true,
    });
    for (sending, held) in [(Sending::Ask, Ruling::Ask), (Sending::Never, Ruling::Block)] {
        let policy = after(&[&rules[..], &[Change::SetSending { origin: shop(), sending }]].concat());
        let cases = [
            (post("/orders", ""), held),
            (post("https://api.shop.test/search", ""), held),
            (post("/search?q=1", ""), Ruling::Go),
            (post("/search", "action=delete"), held),
            (post("/search/../orders", ""), held),
            (post("/search/save", ""), held),
            (post("/ajax", "action=heartbeat&n=1"), Ruling::Go),
            (post("/ajax", "action=trash"), held),
            (post("/notes", r#"{"query": "{ a }"}"#), held),
            (
                Write { cause: None, ..post("/ajax", "action=heartbeat") },
                if sending == Sending::Ask { held } else { Ruling::Drop },
            ),
            (Write { cause: None, is_actions: false, ..post("/poll", "") }, Ruling::Drop),
            (Write { channel: Channel::Load, ..post("https://pay.example/", "") }, held),
            (Write { channel: Channel::Beacon, ..post("/hit", "") }, Ruling::Drop),
        ];
        for (write, ruling) in cases {
            assert_eq!(write.ruling(&policy, &[shop()], Hold::default()), ruling, "{write:?}");
            assert_eq!(write.ruling(&after(&[]), &[shop()], Hold::default()), Ruling::Go);
        }
    }
}

#[test]
fn the_users_input_frees_their_own_writes_and_not_an_agents() {
    let policy = after(&[Change::SetSending { origin: shop(), sending: Sending::Never }]);
    let ruling = |write: Write| write.ruling(&policy, &[shop()], Hold { has_user: true, ..Hold::default() });
    let cause = Some(Cause { commits: true, is_users: true, ..Cause::default() });
    assert_eq!(ruling(Write { cause, is_actions: false, ..post("/save", "") }), Ruling::Go);
    assert_eq!(ruling(post("/save", "")), Ruling::Block);
    assert_eq!(ruling(Write { cause: None, ..post("/autosave", "") }), Ruling::Drop);
}

#[test]
fn only_a_graphql_document_of_queries_is_no_write() {
    let reads = |query: &str| post("/graphql", &json!({ "query": query }).to_string()).only_reads;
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
        assert!(!post("/graphql", &body.to_string()).only_reads, "{body}");
    }
}

#[test]
fn a_write_is_shown_as_fields_with_secrets_masked() {
    let typed = vec![("password text".to_owned(), "hunter22".to_owned())];
    let shown = |kind: &str, body: &str| {
        json!(shown(&HeldWrite { typed: typed.clone(), ..held("/a", kind, body) }).fields)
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
fn a_question_shows_the_query_and_what_a_script_empties() {
    assert_eq!(
        json!(shown(&held("/users?role=admin", "", r#"{"manager":null,"tags":[]}"#)).unshown),
        json!([["role", "admin"], ["manager", "null"], ["tags", "[]"]])
    );
}

#[test]
fn a_question_names_the_option_that_will_be_chosen() {
    let options = [("2", "Bo Moss"), ("7", "2")].map(|(value, label)| (value.into(), label.into())).to_vec();
    let list = [Some(Identified { options, ..Identified::default() })];
    for (given, shown) in
        [("2", "Bo Moss"), ("bo moss", "Bo Moss"), ("text:Mos", "Bo Moss"), ("label:2", "2"), ("Cy", "Cy")]
    {
        let call = validate::tool_call(Tool::Select, &json!({ "selector": "#a", "value": given })).unwrap();
        assert_eq!(shown_step::of(&call, &list)[0].params["value"], json!([shown]), "{given}");
    }
}

#[test]
fn a_question_masks_what_is_or_may_be_secret() {
    let shown = |params: Value, is_secret: Option<bool>| {
        let found = is_secret.map(|is_secret| Identified {
            reference: "@e1".into(),
            named: Default::default(),
            is_secret,
            ..Identified::default()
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
        let reads = |query: String| post("/graphql", &json!({ "query": query }).to_string()).only_reads;
        prop_assert!(reads(before.clone()));
        let with_mutation = before + "mutation{a}";
        prop_assert!(!reads(with_mutation));
    }

    #[test]
    fn any_body_can_be_ruled_on_and_shown(body in "(\\{\"query\":\"|)([{}()\"#\\\\é=&%]|query|\"\"\"){0,12}(\"\\}|)") {
        let write = held("/", "application/graphql", &body);
        prop_assert!(!Ledger::default().note(&write.told, 0.0).only_reads || body.contains('}'), "{}", body);
        prop_assert_eq!(shown(&write).line, "POST /");
    }
}

#[test]
fn a_write_carries_a_value_however_the_page_wraps_it() {
    for (sent, value, carries) in [
        ("<p>Zo&euml; Ray</p>", "Zoë Ray", true),
        ("(555) 010-0199", "5550100199", true),
        ("Raymond", "Ray", false),
        ("", "Zoë Ray", false),
        ("1", "1200", false),
        ("12.5", "12.50", true),
    ] {
        assert_eq!(Carrier::of([sent]).carries(value), carries, "{sent}");
    }
}

#[test]
fn a_yes_holds_for_the_elements_that_it_showed_on_its_own_site() {
    let sighting = |reference: &str, name: &str| {
        let named = NamedElement { name: name.into(), ..NamedElement::default() };
        let element = Identified { reference: reference.into(), named, ..Identified::default() };
        Sighting { query: ElementQuery::of_selector("#go"), element }
    };
    let approval =
        Approval { origin: shop(), shown: vec![sighting("@a1", "Archive")], is_ahead: false, page: None };
    assert_eq!(approval.covers(&shop(), None, &[sighting("@b4", "Archive")]), Ok(true));
    assert_eq!(approval.covers(&shop(), None, &[sighting("@b4", "Delete")]), Ok(false));
    assert_eq!(
        approval.covers(&shop(), None, &[sighting("@a1", "Delete")]),
        Err(Failure::changed_since_approval())
    );
    assert_eq!(
        approval.covers(&"https://other.test".parse().unwrap(), None, &[sighting("@a1", "Archive")]),
        Ok(false)
    );
}

#[test]
fn the_browsers_rules_block_only_in_tabs_that_agents_have() {
    let policy = after(&[Change::SetSending { origin: shop(), sending: Sending::Never }]);
    let allowing = after(&[]);
    let rules = |policy, tabs: &[_]| net_rules::of(policy, tabs, &[], [].iter());
    assert_eq!(rules(&policy, &[]), [] as [Value; 0]);
    assert_eq!(rules(&allowing, &[(7, vec![shop()])]), [] as [Value; 0]);
    assert_eq!(rules(&policy, &[(7, Vec::new())])[0]["condition"]["tabIds"], json!([7]));
    // The site's service worker has no tab.
    assert_eq!(rules(&policy, &[(7, vec![shop()])])[0]["condition"]["tabIds"], json!([7, -1]));
}
