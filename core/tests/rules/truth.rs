//! What a result tells: writes, rejections, missed notices, earlier logs, and text that was read back.

use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::attention::Attention;
use wu_core::earlier_logs::EarlierLogs;
use wu_core::outline::hint;
use wu_core::result::Effects;
use wu_core::typed_text::{Held, Spelling, compare};
use wu_core::write::ledger::{Landing, Ledger, ToldWrite};
use wu_core::write::{Cause, Write, WriteState};
use wu_core::{Tool, validate};

fn post(address: &str, state: WriteState, status: u16) -> Write {
    let url = if address.starts_with('/') { format!("http://a.test{address}") } else { address.into() };
    let (from, cause) = ("http://a.test".into(), Some(Cause { commits: true, ..Cause::default() }));
    Write {
        revision: 1,
        method: "POST".into(),
        operation: address.into(),
        url,
        from,
        cause,
        state,
        status,
        ..Write::default()
    }
}

#[test]
fn a_form_post_is_told_with_where_it_ended() {
    let landed = |url: &str, was_redirected| {
        let mut ledger = Ledger::default();
        ledger
            .note(&ToldWrite { write: post("/orders", WriteState::Loading, 0), ..ToldWrite::default() }, 0.0);
        ledger.land(0.0, &Landing { url: url.into(), status: 200, was_redirected, ..Landing::default() });
        wu_core::mask::urls(&ledger.of_actions(0.0)[0].line()).into_owned()
    };
    assert_eq!(landed("http://a.test/orders#top", false), "POST /orders 200");
    assert_eq!(landed("http://a.test/orders", true), "POST /orders → /orders 200");
    assert_eq!(landed("http://a.test/thanks?token=S", true), "POST /orders → /thanks?token=*** 200");
    assert_eq!(landed("http://a.test:81/", true), "POST /orders → http://a.test:81/ 200");
}

#[test]
fn each_write_has_its_own_outcome() {
    let account = |sent: &[(&str, u16)]| {
        let sent: Vec<_> =
            sent.iter().map(|(address, status)| post(address, WriteState::Answered, *status)).collect();
        let mut effects = Effects::default();
        effects.account_for(&sent, true);
        (effects.rejected.len(), effects.unverified)
    };
    assert_eq!(account(&[("/save", 422), ("https://stats.test/", 200)]), (1, false));
    assert_eq!(account(&[("/save", 201), ("/more", 422)]), (1, true));
    assert_eq!(account(&[("/lines/1", 500), ("/lines/2", 200)]), (0, true));
    assert_eq!(account(&[("https://api.example/save", 500)]), (0, true));
    assert_eq!(account(&[("/save", 401), ("/save", 200)]), (0, false));
    assert_eq!(account(&[("/save", 201), ("https://stats.test/", 500)]), (0, false));
    // Nothing tells which of these two was the save.
    assert_eq!(account(&[("/event", 200), ("https://api.example/archive", 500)]), (0, true));
}

#[test]
fn a_pages_own_field_keeps_its_place_beside_a_newer_effect() {
    let effects = Effects { sent: vec![post("/mail", WriteState::Answered, 202)], ..Effects::default() };
    let told =
        crate::page_result(json!({"sent": true}), effects).for_agent(&Value::Null, &Default::default());
    assert_eq!(told, json!({"sent": true, "$sent": ["POST /mail 202"]}));
}

#[test]
fn a_mask_may_respell_text_and_may_not_lose_any() {
    let held = |before, given, now| compare(before, given, now, Spelling::Masked);
    assert_eq!(held("12", "3.5", "123.5"), Held::AsGiven);
    let respelled = [
        ("", "5551234567", "(555) 123-4567"),
        ("", "4242 4242", "42424242"),
        ("", "1234.5", "$1,234.50"),
        ("", "1.50", "1.5"),
        ("", "250", "$250.00"),
        ("$0.00", "250", "$250.00"),
        ("", "1250", "1.250,00 €"),
        ("", "1,250", "$1,250.00"),
        ("", "1,200,000", "1200000"),
        ("1,234", "5", "12,345"),
        ("", "(40)", "-40.00"),
        ("", "-40", "($40.00)"),
        ("", "1.250", "1.25"),
        ("", "555", "(555) "),
        ("", "912345678", "+351 912 345 678"),
        ("", "ab12", "ab-12"),
        ("", "1,200.5", "1200.5"),
        ("", "1.200,5", "1200,50"),
        ("", "1,2", "1, 2"),
        ("", "13.02.2031", "13/02/2031"),
        ("dd/mm", "2802", "28/02"),
        ("", "2/8/2031", "02/08/2031"),
        ("", "2/8/31", "02/08/2031"),
        ("", "9:05", "09:05"),
        ("", "555-1234", "5551234"),
    ];
    for (before, given, now) in respelled {
        assert_eq!(held(before, given, now), Held::Reformatted, "{given}");
    }
    let wrong = [
        ("", "a1b2", "12"),
        ("", "york", "york haven"),
        ("", "1/2/2031", "12/20/31"),
        ("", "-5", "5"),
        ("", "5", "-5"),
        ("", "250", "2.50"),
        ("$0.00", "250", "$2.50"),
        ("", "$250", "$2,50"),
        ("", "250", "250,000"),
        ("", "(40)", "40"),
        ("", "40-", "40"),
        ("", "−40", "40"),
        ("", "1,250", "1250"),
        ("", "1,250", "1.250"),
        ("", "1.250", "1250"),
        ("", "1.250", "1,250"),
        ("", "5k", "5"),
        ("", "1.5", "15"),
        ("", "1200,5", "12005"),
        ("", "1 200,5", "12005"),
        ("", "1.500,5", "1.5005"),
        ("", "0,125", "0125"),
        ("", "-1,200", "1200"),
        ("", "abcdef", "abc"),
        ("", "o'brien", "obrien"),
        ("ab", "ab", "ab"),
        ("", "0123", "123"),
    ];
    for (before, given, now) in wrong {
        assert_eq!(held(before, given, now), Held::Wrong, "{given}");
    }
    assert_eq!(compare("", "1/2", "12", Spelling::Number), Held::Wrong);
    assert_eq!(compare("", "one.\ntwo.", "one.two.", Spelling::Rich), Held::Wrong);
    assert_eq!(compare("one.", "\ntwo.", "one.two.", Spelling::Rich), Held::Wrong);
    assert_eq!(compare("", "- one\n- two\n", "one\n\ntwo", Spelling::Rich), Held::Reformatted);
    assert_eq!(compare("", "# title", "title", Spelling::Rich), Held::Reformatted);
    assert_eq!(compare("a cab", "abc", "a caba", Spelling::Rich), Held::Wrong);
}

#[test]
fn a_hint_is_what_an_icon_is_called() {
    let cases = [
        ("fa fa-trash", "trash"),
        ("fa-solid fa-trash-can", "trash can"),
        ("bi bi-pencil", "pencil"),
        ("icon icon-bin", "bin"),
        ("lucide lucide-plus", "plus"),
    ];
    for (classes, expected) in cases {
        assert_eq!(hint::from_classes(classes).unwrap(), expected);
    }
    assert_eq!(hint::from_classes("css-1x9f3k btn btn-sm"), None);
    assert_eq!(hint::from_identifier("DeleteOutlinedIcon").unwrap(), "delete");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_hint_cannot_forge_a_part_of_its_line(text in "(\\PC|\\n|[\\]\"@ -]){0,80}") {
        for hint in [hint::from_text(&text), hint::from_identifier(&text), hint::from_classes(&text)].into_iter().flatten() {
            prop_assert!(hint.chars().all(|letter| letter.is_alphanumeric() || letter == ' ') && hint.chars().count() <= 40);
        }
    }

    #[test]
    fn text_that_lost_a_letter_is_never_taken_for_right(given in "[a-z1-9]{1,20}", lost in any::<prop::sample::Index>()) {
        let mut now = given.clone();
        now.remove(lost.index(given.len()));
        for spelling in [Spelling::Masked, Spelling::Rich] {
            prop_assert_eq!(compare("", &given, &now, spelling), Held::Wrong);
        }
    }
}

#[test]
fn filling_every_optional_parameter_is_the_bare_call() {
    let bare = [
        (Tool::Click, json!({"text": "Go"})),
        (Tool::Type, json!({"selector": "a", "text": "b"})),
        (Tool::Press, json!({"key": "a"})),
        (Tool::Hover, json!({"text": "Go"})),
        (Tool::Scroll, json!({"direction": "down"})),
        (Tool::Tabs, json!({"op": "close"})),
        (Tool::Wait, json!({"text": "Go"})),
        (Tool::Snapshot, json!({})),
        (Tool::Screenshot, json!({})),
        (Tool::Network, json!({})),
        (Tool::Console, json!({})),
        (Tool::PageCall, json!({"name": "a"})),
        (Tool::Read, json!({"budget": 0})),
    ];
    for (tool, mut params) in bare {
        // These two are for the page to tell from a wish, and mean nothing on a plain button.
        let schema = tool.schema();
        for (name, kept) in [("checked", json!(false)), ("promptText", json!(""))] {
            if schema["properties"].get(name).is_some() {
                params[name] = kept;
            }
        }
        let mut filled = params.clone();
        for (name, property) in schema["properties"].as_object().unwrap() {
            let fillers =
                json!({"string": "", "integer": 0, "number": 0, "boolean": false, "array": [], "object": {}});
            filled
                .as_object_mut()
                .unwrap()
                .entry(name)
                .or_insert(fillers[property["type"].as_str().unwrap()].clone());
        }
        let call = |params| validate::tool_call(tool, params).unwrap().call;
        assert_eq!(call(&filled), call(&params));
    }
    assert_eq!(
        validate::tool_call(Tool::Snapshot, &json!({"depth": 0})).unwrap().params,
        json!({"depth": 0})
    );
}

#[test]
fn a_notice_is_missed_once_by_each_client_that_did_not_see_it() {
    let (mut attention, origin) = (Attention::default(), "http://a.test".parse::<wu_core::Origin>().unwrap());
    attention.attend("ann", 1, 0.0);
    attention.attend("bob", 1, 1_000.0);
    attention.notice_came(1, ("a".into(), 1), origin.clone(), "Saved".into());
    assert_eq!(attention.take_missed("ann", 1, |_| true), [""; 0], "it still shows");
    attention.notice_went("a", Some(1));
    assert_eq!(attention.take_missed("ann", 1, |_| true), [""; 0]);
    assert_eq!(attention.take_missed("bob", 1, |_| true), ["Saved"]);
    assert_eq!(attention.take_missed("bob", 1, |_| true), [""; 0]);
    attention.notice_came(1, ("a".into(), 2), origin, "Private".into());
    attention.notice_went("a", None);
    assert_eq!(attention.take_missed("ann", 1, |_| false), [""; 0]);
    assert_eq!(attention.take_missed("bob", 1, |_| true), ["Private"]);

    assert_eq!(attention.until(1), 301_000.0);
    assert_eq!((attention.attend("bob", 2, 2_000.0), attention.until(1)), (Some(1), 300_000.0));
    assert_eq!((attention.leave("ann"), attention.until(1)), (Some(1), 0.0));
}

#[test]
fn earlier_pages_logs_are_marked_and_share_the_limit() {
    let load = |url: &str, timestamp: u64| json!({"type": "document", "method": "GET", "url": url, "status": 200, "statusText": "", "duration": 1, "size": 1, "timestamp": timestamp});
    let mut logs = EarlierLogs::default();
    let parting = json!({"url": "http://a.test/form", "requests": vec![load("http://a.test/form", 1); 300], "messages": [], "posting": "http://a.test/save"});
    logs.add(serde_json::from_value(parting).unwrap(), 10);
    let whole = |timestamp| {
        json!(
            logs.requests_with(vec![serde_json::from_value(load("http://a.test/done", timestamp)).unwrap()])
        )
    };
    let all = whole(9);
    assert_eq!((all.as_array().unwrap().len(), &all[0]["page"]), (300, &json!("http://a.test/form")));
    assert_eq!(
        [&all[299]["method"], &all[299]["url"], &all[299]["redirectedTo"]],
        ["POST", "http://a.test/save", "http://a.test/done"]
    );
    assert_eq!(whole(11)[299]["method"], "GET");
}

#[test]
fn a_web_page_is_known_behind_a_comment_or_by_a_servers_error() {
    for start in ["<!-- app -->\n<!doctype html>", "<?xml version=\"1.0\"?><html>", "<br />\n<b>Fatal error"]
    {
        assert!(wu_core::file_name::hides_web_page("may.xlsx", start.as_bytes()), "{start}");
    }
    assert!(!wu_core::file_name::hides_web_page("may.xml", b"<?xml version=\"1.0\"?><books>"));
}
