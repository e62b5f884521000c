//! Which edits a write is found to have lost.

use wu_core::edit::{Edit, PageField, Shows};
use wu_core::write::Write;
use wu_core::write::content::Content;
use wu_core::write::ledger::{Ledger, ToldWrite};

fn is_lost((was, shows, value): (Shows, Shows, &str), body: &str) -> bool {
    let field = PageField {
        label: "It".into(),
        shows,
        name: "it".into(),
        values: vec![value.into()],
        is_erased: false,
    };
    let mut ledger = Ledger::default();
    ledger.edits.note(Edit { reference: "@a1".into(), path: "/".into(), was, field }, 1.0);
    let kind = if body.starts_with('{') { "application/json" } else { "application/x-www-form-urlencoded" };
    let content = Content { kind: kind.into(), body: body.into(), ..Content::default() };
    let write = Write { method: "POST".into(), url: "https://a.example/save".into(), ..Write::default() };
    !ledger.note(&ToldWrite { write, content: Some(content), ..ToldWrite::default() }, 2.0).lost.is_empty()
}

#[test]
fn an_edit_is_lost_if_its_name_has_another_value_and_not_if_that_is_only_respelt() {
    let text = |text: &str| Shows::Text(text.into());
    let typed = |was, now| (text(was), text(now), now);
    let chosen = |label, value| (text("New"), text(label), value);
    let ticked = |is_ticked: bool| (Shows::Ticked(!is_ticked), Shows::Ticked(is_ticked), "on");
    let cases = [
        (chosen("Doing", "2"), "it=1&tracker=2", true),
        (chosen("Doing", "2"), "it=", true),
        (chosen("None", ""), "it=1", true),
        (chosen("Doing", "2"), "it=2", false),
        (chosen("None", ""), "it=0", false),
        (chosen("Doing", "2"), "it=Doing", false),
        (chosen("Doing", "2"), "it=&line=2", false),
        (chosen("Doing", "2"), "other=1", false),
        (chosen("Doing", "2"), "it=1&lines[0][it_id]=2", false),
        (ticked(true), "it=0&lines[0][it]=1", false),
        (chosen("Doing", "2"), r#"{"it": "DOING"}"#, false),
        (typed("8", "5"), "it=8", true),
        (typed("2030-01-02", ""), r#"{"it": "2030-01-02"}"#, true),
        (typed("1", "3"), "it=1&line=3", false),
        (typed("5", "5.0"), "it=5", false),
        (typed("", "Bo"), "it=&person=7", false),
        (typed("8", "1/2/2030"), "it=2030-02-01", false),
        (ticked(true), "it=0", true),
        (ticked(false), "it=0&it=on", true),
        (ticked(true), "it=0&it=on", false),
        (ticked(true), "it=1", false),
        (ticked(false), r#"{"it": false}"#, false),
    ];
    for (edit, body, lost) in cases {
        assert_eq!(is_lost(edit.clone(), body), lost, "{edit:?} in {body}");
    }
}
