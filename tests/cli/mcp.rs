//! The MCP server, spoken to line by line.

use serde_json::{Value, json};
use wu_core::wire::agent::{ClientKind, ClientMessage};
use wu_core::{Failure, Tool};

use crate::support::{Mcp, User};

fn content(tool: &str, result: Value) -> Value {
    let user = User::new();
    let (mut worker, mut mcp) = (user.worker(), Mcp::initialized(&user, "agent"));
    mcp.call(1, tool, json!({}));
    worker.answer(result);
    let reply = mcp.next();
    assert_eq!(
        (&reply["result"]["isError"], reply["result"].get("structuredContent")),
        (&json!(false), None)
    );
    reply["result"]["content"].clone()
}

fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

#[test]
fn speaks_every_revision_with_a_handshake() {
    let user = User::new();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut mcp = Mcp::start(&user);
        let server = mcp.initialize("agent", revision);
        assert_eq!(
            (&server["protocolVersion"], &server["serverInfo"]["name"]),
            (&json!(revision), &json!("wu-browser"))
        );
        assert!(server["instructions"].as_str().unwrap().contains("browser_read"));
        mcp.ask(1, "tools/list", json!({}));
        assert_eq!(mcp.next()["result"]["tools"].as_array().unwrap().len(), Tool::listed().count());
        assert_eq!(mcp.server.end().code, Some(0));
    }
}

#[test]
fn speaks_the_revision_without_one() {
    let user = User::new();
    let (mut worker, mut mcp) = (user.worker(), Mcp::start(&user));
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "modern", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    mcp.ask(1, "server/discover", json!({ "_meta": meta }));
    assert!(mcp.next()["result"]["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
    mcp.ask(2, "tools/call", json!({ "name": "browser_info", "_meta": meta }));
    worker.answer(json!({ "title": "Shop" }));
    let result = &mcp.next()["result"];
    assert_eq!(
        (&result["resultType"], &result["content"]),
        (&json!("complete"), &json!([text(r#"{"title":"Shop"}"#)]))
    );
    assert!(
        worker
            .hellos
            .values()
            .all(|hello| matches!(&hello.caller, ClientKind::Mcp(name) if name == "modern"))
    );
}

#[test]
fn connects_before_its_first_call_even_to_a_later_browser() {
    let user = User::new();
    let _mcp = Mcp::initialized(&user, "early");
    let (_, ClientMessage::Hello(hello)) = user.worker().message() else { panic!("no hello") };
    assert!(matches!(hello.caller, ClientKind::Mcp(name) if name == "early"));
}

#[test]
fn text_and_images_leave_the_json() {
    let click = json!({ "clicked": "a", "changes": "+ \"Saved\"" });
    let shot = json!({ "width": 1, "base64": "AA==" });
    let image = json!({ "type": "image", "data": "AA==", "mimeType": "image/png" });
    assert_eq!(
        content("browser_click", click.clone()),
        json!([text(r#"{"clicked":"a"}"#), text("+ \"Saved\"")])
    );
    assert_eq!(content("browser_read", json!({ "outline": "# A" })), json!([text("# A")]));
    assert_eq!(content("browser_snapshot", json!({ "snapshot": "<body>" })), json!([text("<body>")]));
    assert_eq!(content("browser_screenshot", shot.clone()), json!([text(r#"{"width":1}"#), image]));

    let steps = |click, shot| json!({ "steps": [{ "tool": "browser_click", "result": click }, { "tool": "browser_screenshot", "result": shot }] });
    let bare = steps(json!({ "clicked": "a" }), json!({ "width": 1 })).to_string();
    assert_eq!(
        content("browser_batch", steps(click, shot)),
        json!([text(&bare), text("# step 1\n+ \"Saved\""), image])
    );
}

#[test]
fn cancellation_reaches_the_worker() {
    let user = User::new();
    let (mut worker, mut mcp) = (user.worker(), Mcp::initialized(&user, "agent"));
    mcp.call(1, "browser_wait", json!({ "text": "never" }));
    let (asker, _) = worker.call();
    mcp.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 1 } }));
    assert!(matches!(worker.message(), (_, ClientMessage::Cancel { id }) if id == asker.id));
    worker.reply(asker, Err(Failure::cancelled()));

    mcp.call(2, "browser_info", json!({}));
    worker.answer(json!({}));
    assert_eq!(mcp.next()["id"], 2, "a cancelled call gets no reply");
}

#[test]
fn exits_when_its_input_closes() {
    let user = User::new();
    assert_eq!(user.run(&["mcp"]).code, Some(0));
    let (mut worker, mut mcp) = (user.worker(), Mcp::initialized(&user, "agent"));
    mcp.call(1, "browser_wait", json!({ "text": "never" }));
    worker.call();
    assert_eq!(mcp.server.end().code, Some(0));
}

#[test]
fn parameters_over_a_limit_are_refused_by_name_within_the_memory_cap() {
    let user = User::new();
    let (mut worker, mut mcp) = (user.worker(), Mcp::initialized(&user, "agent"));
    let typed = |bytes: usize| format!(r#"{{"text":"{}"}}"#, "a".repeat(bytes));
    let nested = |depth: usize| format!(r#"{{"a":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
    let listed = |items: usize| format!(r#"{{"a":[{}0]}}"#, "0,".repeat(items));
    let cases = [
        (typed((1 << 20) + 1), "1 MB"),
        (typed(100 << 20), "1 MB"),
        (nested(33), "32 levels"),
        (nested(100_000), "32 levels"),
        (listed(40_000), "64 KB"),
        (listed(2_000_000), "64 KB"),
    ];
    for (id, (arguments, limit)) in (1..).zip(cases) {
        mcp.call(id, "browser_type", arguments);
        assert_eq!(worker.answer(Value::Null).params, Value::Null);
        let reason = mcp.text();
        assert!(reason.starts_with("Invalid params: ") && reason.contains(limit), "{reason}");
    }
}

#[test]
fn text_at_its_limit_arrives_whole_however_it_is_escaped() {
    let user = User::new();
    let (mut worker, mut mcp) = (user.worker(), Mcp::initialized(&user, "agent"));
    for (id, text) in (1..).zip(["\u{1}".repeat(1 << 20), "😀".repeat(1 << 18), "\\\"[".repeat(300_000)]) {
        mcp.call(id, "browser_type", json!({ "text": text }));
        assert!(worker.answer(Value::Null).params["text"] == text);
    }
    mcp.call(9, "browser_type", r#"{"text":"a\ud83d"}"#);
    assert_eq!(worker.answer(Value::Null).params["text"], "a\u{fffd}");
}
