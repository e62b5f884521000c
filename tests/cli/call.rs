//! `call` and `audit`: what goes to the worker, and what is printed.

use std::fs;
use std::io::Write;

use serde_json::{Value, json};
use wu_core::wire::agent::{ClientRequest, ToHost};
use wu_core::{Failure, Permission};

use crate::support::{Ended, User};

fn printed(args: &[&str], result: Value) -> Ended {
    let user = User::new();
    let (mut worker, call) = (user.worker(), user.start(args));
    worker.answer(result);
    call.end()
}

#[test]
fn passes_parameters_as_sent_and_prints_the_result() {
    let user = User::new();
    let mut worker = user.worker();
    for _ in 0..2 {
        let call = user.start(&["call", "browser_console", "\u{feff} {\"limit\": \"5\"}"]);
        assert_eq!(worker.answer(json!({ "total": 0 })).params, json!({ "limit": "5" }));
        let ended = call.end();
        assert_eq!((ended.code, ended.out.as_str(), ended.err.as_str()), (Some(0), "{\"total\":0}\n", ""));
    }
    let sessions: Vec<_> = worker.hellos.values().map(|hello| &hello.session).collect();
    assert_eq!(sessions[0], sessions[1], "calls share one current tab");
}

#[test]
fn a_failure_goes_to_standard_error() {
    let user = User::new();
    let (mut worker, call) = (user.worker(), user.start(&["call", "browser_navigate"]));
    let (asker, _) = worker.call();
    worker.reply(asker, Err(Failure::permission_denied(Permission::WriteStore).with_hint("Turn it on.")));
    let ended = call.end();
    assert_eq!((ended.code, ended.out.as_str()), (Some(1), ""));
    assert_eq!(ended.err, "Permission denied: writeStore\nTurn it on.\n");
}

#[test]
fn bad_json_is_named_even_with_no_browser() {
    let ended = User::new().run(&["call", "browser_click", "{text: Save}"]);
    assert!(ended.err.starts_with("Invalid params: not JSON"), "{ended:?}");
}

#[test]
fn page_text_cannot_drive_the_terminal() {
    let hostile = "a\u{1b}]0;x\u{7}\u{9b}2J\rb\u{202e}\r\nc";
    let outline = printed(&["call", "browser_read"], json!({ "outline": hostile })).out;
    assert_eq!(outline, "a\\u001b]0;x\\u0007\\u009b2J\\u000db\\u202e\r\nc\n");

    let json = printed(&["call", "browser_info"], json!({ "title": hostile })).out;
    assert!(json.is_ascii());
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["title"], hostile);
}

#[test]
fn out_saves_a_screenshot_as_png_and_other_results_as_text() {
    let user = User::new();
    let mut worker = user.worker();
    let call = user.start(&["call", "browser_screenshot", "--out", "shot.png"]);
    worker.answer(json!({ "width": 1, "base64": "iVBORw==" }));
    assert_eq!(call.end().out, "{\"width\":1}\n");
    assert_eq!(fs::read(user.path("shot.png")).unwrap(), b"\x89PNG");

    let call = user.start(&["call", "browser_read", "--out", "table.csv"]);
    worker.answer(json!({ "outline": "a,b\n" }));
    assert_eq!(call.end().out, "");
    assert_eq!(fs::read_to_string(user.path("table.csv")).unwrap(), "a,b\n");
}

#[test]
fn out_loses_nothing() {
    let user = User::new();
    let unwritable = user.run(&["call", "browser_click", "--out", "no/such/file"]);
    assert!(unwritable.err.starts_with("Cannot write no/such/file"), "{unwritable:?}");

    let kept = user.write("kept.txt", "earlier");
    assert_eq!(user.run(&["call", "browser_read", "--out", "kept.txt"]).code, Some(1));
    assert_eq!(fs::read_to_string(kept).unwrap(), "earlier");
}

#[test]
fn endless_input_is_refused_and_logged() {
    let user = User::new();
    let (mut worker, mut call) = (user.worker(), user.start(&["call", "browser_type", "-"]));
    let mut input = call.0.stdin.take().unwrap();
    std::thread::spawn(move || {
        input.write_all(b"{\"text\": \"").unwrap();
        while input.write_all(&[b'a'; 4096]).is_ok() {}
    });
    assert_eq!(worker.answer(Value::Null).params, Value::Null);
    assert!(call.end().err.starts_with("Invalid params: over the limit of 1 MB"));
}

#[test]
fn half_a_surrogate_pair_in_a_result_is_replaced() {
    let user = User::new();
    let (mut worker, call) = (user.worker(), user.start(&["call", "browser_read"]));
    let (asker, _) = worker.call();
    let text = format!(r#"{{"id":{},"result":{{"Ok":{{"outline":"a\ud83d"}}}}}}"#, asker.id);
    worker.send(&ToHost::Reply { client: asker.client, text });
    assert_eq!(call.end().out, "a\u{fffd}\n");
}

#[test]
fn audit_follows_the_pages() {
    let entry = |action: &str| {
        json!({ "time": "2031-02-28T17:45:00.000Z", "caller": "cli", "origin": null, "tab": null,
            "action": action, "params": {}, "outcome": "ok", "ms": 1 })
    };
    let user = User::new();
    let (mut worker, audit) = (user.worker(), user.start(&["audit"]));
    for (position, action, next) in [(0, "first", Some(7)), (7, "second", None)] {
        let (asker, request) = worker.request();
        assert!(matches!(request, ClientRequest::Audit { after } if after == position));
        worker.reply(asker, Ok(json!({ "entries": [entry(action)], "next": next })));
    }
    assert_eq!(audit.end().out, format!("{}\n{}\n", entry("first"), entry("second")));
}
