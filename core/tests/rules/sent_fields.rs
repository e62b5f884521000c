//! Which of the fields that were set a write is found to have.

use wu_core::edit::{PageField, Shows};
use wu_core::write::content::Content;
use wu_core::write::fields::{SentFields, SetFields};

/// What a field shows, its value, and the body of the save.
type Save = (Shows, &'static str, &'static str);

fn field(label: &str, shows: &Shows, value: &str) -> PageField {
    let is_choice = shows.text().is_some_and(|text| text != value);
    let (label, name, values) = (label.into(), "it".into(), vec![value.into()]);
    PageField { label, name, shows: shows.clone(), values, is_choice, ..PageField::default() }
}

fn in_body(set: &[PageField], body: &str) -> SentFields {
    let mut fields = SetFields::default();
    set.iter().for_each(|field| fields.note(&field.label, field));
    fields.in_write(&Content { kind: "urlencoded".into(), body: body.into(), ..Content::default() }.values())
}

fn sent((shows, value, body): &Save) -> SentFields {
    in_body(&[field("It", shows, value)], body)
}

#[test]
fn one_value_is_not_that_of_two_fields() {
    let set = ["Bolts", "Nuts"].map(|label| field(label, &Shows::Text("5".into()), "5"));
    assert_eq!([in_body(&set, "it=5&it=5").lost.len(), in_body(&set, "it=1&it=5").lost.len()], [0, 1]);
}

#[test]
fn a_row_has_lost_a_field_only_if_the_recording_s_save_kept_it() {
    let text = |value, body| (Shows::Text(String::from(value)), value, body);
    let choice = |value, body| (Shows::Text("A label".into()), value, body);
    let tick = |is_ticked, value, body| (Shows::Ticked(is_ticked), value, body);
    let cases: [(Save, Save, bool); 38] = [
        (text("3", "it=3"), text("2", "it=1&other=2"), true),
        (text("3", "it=3"), text("2", "it="), true),
        (text("3", "it=3"), text("2", "other=1"), true),
        (text("3", "it=3"), text("", "it=8"), true),
        (text("3", r#"{"it": 3}"#), text("2", r#"{"it": 1}"#), true),
        (text("3", "it=3"), text("5", "it=7.5"), true),
        (text("3", "it=3"), text("5", "it=-5"), true),
        (text("3", "it=3"), text("-5", "it=5"), true),
        (text("3", "it=3"), text("75", "it=7.5"), true),
        (text("3", "it=3"), text("Room 5", "it=Hall+5"), true),
        (text("3", "it=3"), text("$1,250.00", "it=1250"), false),
        (text("3", "it=3"), text("7,5", "it=7.5"), false),
        (text("3", "it=3"), text("555-0100", "it=5550100"), false),
        (choice("B%2B", "it=B%252B"), choice("A-", "it=A%2B"), true),
        (choice("1", r#"{"it": "1"}"#), choice("2", r#"{"it": ["2", "3"]}"#), false),
        (tick(true, "read", "it=read"), tick(true, "write", "it=read,write"), false),
        (tick(true, "read", "it=read"), tick(true, "write", "it=read,admin"), true),
        (text("Bo", "it=Bo"), text("Smith & Sons", r#"{"it": "Smith &amp; Sons"}"#), false),
        (text("Bo", "it=Bo"), text("José\nRuiz", r#"{"it": "Jos&eacute;<br>Ruiz"}"#), false),
        (text("Bo", "it=Bo"), text("Ada", r#"{"it": "<p>Bo</p>"}"#), true),
        (text("Bo", "it=Bo"), text("山田", r#"{"it": "<p>鈴木</p>"}"#), true),
        (text("due", "it=due"), text("paid", "it=not_paid"), true),
        (text("3", "it=3"), text("0", "it="), true),
        (text("12", "it=12"), (Shows::Text("Nobody".into()), "0", r#"{"it": null}"#), false),
        (text("3", "it=3"), text("2", "it=2"), false),
        (text("3", "it=3"), text("12.50", "it=12.5"), false),
        (text("3", "it=3"), text("", "it=0"), false),
        (text("Bo", "it=Bo"), text("ana maría", "it=ANA+MAR%C3%8DA"), false),
        (text("number:3", "it=3"), text("number:2", "it=2"), false),
        (text("3", "it=1&lines[]=3"), text("2", "it=1&lines[]=2"), false),
        (text("", "other=1"), text("2", "renamed=2"), false),
        (tick(true, "on", "it=on"), tick(true, "on", "other=1"), true),
        (tick(true, "on", "it=on"), tick(false, "on", "it=0&it=on"), true),
        (tick(false, "on", "other=1"), tick(false, "on", "it=on"), true),
        (tick(false, "on", "it=0"), tick(true, "on", "it=1"), false),
        (tick(true, "1", "it=1"), tick(true, "0", "it=0"), false),
        (tick(true, "", "it="), tick(true, "", "it="), false),
        (tick(true, "true", r#"{"it": true}"#), tick(false, "false", r#"{"it": false}"#), false),
    ];
    for (recorded, row, is_lost) in cases {
        let kept = sent(&recorded).kept;
        assert_eq!(
            sent(&row).lost.iter().any(|(key, _)| kept.contains(key)),
            is_lost,
            "{row:?} after {recorded:?}"
        );
    }
}
