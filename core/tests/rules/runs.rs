//! How a run knows its rows, what their values make of a recipe, and what a step keeps.

use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::editing::{self, Edits, NewValue};
use wu_core::recipe::fault::Why;
use wu_core::recipe::identity;
use wu_core::recipe::keep::{self, Keep, Source};
use wu_core::recipe::kept_run::{KeptRow, KeptRun};
use wu_core::recipe::slots::Place;
use wu_core::recipe::takes::ValueKind;
use wu_core::recipe::template::Values;

use crate::seeded;

fn values(pairs: &[(&str, &str)]) -> Values {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

fn recipe(params: &[&str], steps: Value) -> Result<Recipe, String> {
    let params: Vec<_> = params.iter().map(|name| json!({ "name": name })).collect();
    Recipe::read(
        &json!({ "version": 3, "name": "job", "start": "https://shop.test/", "params": params, "steps": steps }),
    )
}

fn save() -> Value {
    json!({ "tool": "browser_click", "target": { "role": "button", "name": "Save" }, "expect": { "sent": ["POST /pumps/old-name"] } })
}

fn typing(label: &str, text: &str) -> Value {
    json!({ "tool": "browser_type", "params": { "text": text }, "target": { "role": "textbox", "name": label } })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn going_on_does_each_row_once_however_the_table_is_sorted_and_added_to(
        rows in prop::collection::vec((0..4_u8, any::<bool>(), any::<u8>()), 1..12),
        added in prop::collection::vec((0..6_u8, any::<u8>()), 0..4),
    ) {
        let key = |value: u8| identity::key([("name", value.to_string().as_str()), ("spare", "")].into_iter());
        let done: Vec<_> = rows.iter().enumerate().filter(|(_, row)| row.1).map(|(place, row)| (place, row.0, key(row.0))).collect();
        let mut table: Vec<_> = rows.iter().map(|row| (row.2, row.0)).chain(added.iter().map(|row| (row.1, row.0))).collect();
        table.sort_unstable();
        let keys: Vec<_> = table.iter().map(|row| key(row.1)).collect();
        let places = identity::places(&keys, &done.iter().map(|(place, _, key)| (*place, Some(key))).collect::<Vec<_>>());
        let left = (0..table.len()).filter(|place| !places.contains(&Some(*place))).map(|place| table[place].1);
        let (mut stored, mut wanted): (Vec<_>, Vec<_>) = (done.iter().map(|row| row.1).chain(left).collect(), table.iter().map(|row| row.1).collect());
        [&mut stored, &mut wanted].into_iter().for_each(|values| values.sort_unstable());
        prop_assert_eq!(stored, wanted);
    }

    #[test]
    fn a_pattern_that_was_learnt_keeps_the_next_rows_value(line in prop::sample::select(&["Order #N was placed for W.", "W\tN\t3/6/2031", "Reference\nN", "N: W"][..]), numbers in (1..9999_u32, 1..9999_u32), start in "(|INV-)") {
        let page = |number: u32, who: &str| {
            let own = line.replace('N', &format!("{start}{number}")).replace('W', who);
            (keep::passages(&format!("Cart 12345\n{own}\n© 20311")), values(&[("who", who)]))
        };
        let (shown, given) = page(numbers.0, "Ada Byron");
        let keep = Keep::learn(Source::Page, &format!("{start}{}", numbers.0), &shown, &given, |_| "order".into()).unwrap();
        let (shown, given) = page(numbers.1, "Bo");
        prop_assert_eq!(Vec::from_iter(keep.found_in(&shown, &given)), [format!("{start}{}", numbers.1)]);
    }
}

/// Reports and the manager's runs hold these, so they must never change.
#[test]
fn a_rows_key_is_stable_and_tells_its_values_apart() {
    let key = |pairs: &[(&'static str, &'static str)]| identity::key(pairs.iter().copied());
    assert_eq!(key(&[("Name", "Ada"), ("size", "1.10")]), "kde8340ac82115ee3");
    assert_eq!(key(&[("size", "1.10"), ("name", "Ada"), ("note", "")]), "kde8340ac82115ee3");
    assert_ne!(key(&[("name", "Ada"), ("size", "1.1")]), "kde8340ac82115ee3");
}

#[test]
fn a_run_of_format_1_opens_whole() {
    let stored: Value = serde_json::from_str(include_str!("run-1.json")).unwrap();
    let (run, rows): (KeptRun, Vec<KeptRow>) = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(json!([run, rows]), stored);
}

#[test]
fn a_date_must_be_one() {
    let dates = ["2032-02-29", "2031-02-29", "2031-13-01", "28/02/2031", "2031-2-28", "2031-02-28 10:00"];
    assert_eq!(dates.map(|date| ValueKind::Date.fits(date)), [true, false, false, false, false, false]);
}

#[test]
fn an_empty_value_skips_its_tag_and_stops_a_row_that_it_names() {
    let picker = json!({ "role": "combobox", "name": "Tags" });
    let tag = json!({ "tool": "browser_type", "params": { "text": "{{tag}}" }, "target": picker });
    let enter = json!({ "tool": "browser_press", "params": { "key": "Enter" }, "target": picker });
    let open = json!({ "tool": "browser_click", "target": { "role": "link", "name": "{{pump}}" } });
    let recipe = recipe(&["pump", "tag"], json!([open, tag, enter, save()])).unwrap();
    let without_tag = values(&[("pump", "Pump 1"), ("tag", "")]);
    assert_eq!(
        [0, 1, 2, 3].map(|place| recipe.step_for(place, &without_tag).is_some()),
        [true, false, false, true]
    );
    assert_eq!(recipe.needs().fault(&without_tag), None);
    assert_eq!(
        recipe.needs().fault(&values(&[("pump", ""), ("tag", "red")])).map(|fault| fault.why),
        Some(Why::Empty)
    );
}

#[test]
fn a_text_with_a_brace_missing_runs_no_row() {
    let fault = |text| {
        recipe(&["name"], json!([typing("Note", text), save()]))
            .unwrap()
            .needs()
            .fault(&values(&[("name", "{{name}}")]))
    };
    let faults =
        ["Dear {{name}", "Dear {name}}", "Dear {{name}}", "{{{{name}}"].map(|text| fault(text).is_some());
    assert_eq!(faults, [true, true, false, false]);
}

#[test]
fn the_save_cannot_be_optional_and_a_kept_value_comes_before_its_use() {
    let (mut optional, mut keeping) = (save(), save());
    optional["optional"] = true.into();
    keeping["keep"] = json!([{ "name": "id", "from": "address", "pattern": "/pumps/{{id}}" }]);
    assert!(recipe(&[], json!([optional])).unwrap_err().contains("cannot be optional"));
    assert!(
        recipe(&[], json!([typing("Note", "{{id}}"), keeping]))
            .unwrap_err()
            .contains("no earlier step keeps")
    );
    assert_eq!(recipe(&[], json!([keeping, typing("Note", "{{id}}")])).unwrap().kept_names(), ["id"]);
}

#[test]
fn a_typed_value_that_is_made_to_vary_takes_its_record_along_and_no_other_field() {
    let open = json!({ "tool": "browser_click", "target": { "role": "link", "name": "Old name", "href": "/pumps/7" } });
    let before =
        recipe(&[], json!([typing("Search", "Old name"), open, typing("Note", "Old name"), save()])).unwrap();
    let values = vec![NewValue { step: 0, place: Place::Own, text: "{{pump}}".into() }];
    let edited =
        json!(editing::apply(&before, &Edits { name: "job".into(), values, ..Edits::default() }).unwrap());
    let steps = &edited["steps"];
    assert_eq!(
        json!([edited["params"], steps[1]["target"], steps[2]["params"], steps[3]["expect"]]),
        json!([[{ "name": "pump" }], { "role": "link", "name": "{{pump}}" }, { "text": "Old name" }, { "sent": ["POST /pumps/*"] }])
    );
}
