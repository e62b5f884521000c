use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::Failure;
use wu_core::recipe::choose::{Choice, choose};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::recording::{RecordedStep, Recording};
use wu_core::recipe::row::Stop;
use wu_core::recipe::run::{Run, Status};
use wu_core::recipe::signs::{Candidate, Seen, Signs};
use wu_core::recipe::template::{self, Values};
use wu_core::recipe::{pattern, save};
use wu_core::tools::recipe::Author;
use wu_core::write::{Write, WriteState};

use crate::seeded;

const PUMPS: [&str; 6] = ["Pump 1", "Pump 10", "Pump 1 Pro", "Pump 1.5", "Big Pump 1", "Pump 2"];

fn element(role: &str, name: &str, id: &str, row: &[&str]) -> Candidate {
    let row: Vec<_> = row.iter().map(|cell| cell.to_string()).collect();
    let signs = Signs {
        role: role.into(),
        name: name.into(),
        id: id.into(),
        classes: "btn".into(),
        tag: "button".into(),
        row,
        ..Signs::default()
    };
    Candidate {
        reference: format!("{name}/{}/{id}", signs.row.concat()),
        is_listed: !signs.row.is_empty(),
        signs,
        ..Candidate::default()
    }
}

/// A form, and a table whose rows all have the same two buttons.
fn page() -> Vec<Candidate> {
    let field = |name: &str, section: &str| {
        let mut field = element("textbox", name, "", &[]);
        (field.reference, field.signs.section, field.signs.field) =
            (format!("{section} {name}"), section.into(), format!("{section}_{name}"));
        field
    };
    let buttons = [("Save", "save"), ("Save and add another", "more"), ("Publish", "publish")]
        .map(|(name, id)| element("button", name, id, &[]));
    let rows = PUMPS.iter().enumerate().flat_map(|(place, pump)| {
        ["Edit", "Delete"]
            .map(|name| element("button", name, &format!("{name}{place}"), &[pump, "3", "Paid"]))
    });
    [field("Name", "Billing"), field("Name", "Shipping"), field("Email", "Billing")]
        .into_iter()
        .chain(buttons)
        .chain(rows)
        .collect()
}

fn values(pairs: &[(&str, &str)]) -> Values {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

fn step(tool: &str, params: Value, candidates: &[Candidate], place: usize) -> RecordedStep {
    let target = Some(Seen {
        reference: candidates[place].reference.clone(),
        candidates: candidates.to_vec(),
        ..Seen::default()
    });
    RecordedStep {
        tool: tool.into(),
        params: params.as_object().unwrap().clone(),
        target,
        ..RecordedStep::default()
    }
}

fn saved(start: &str, steps: Vec<RecordedStep>, given: &[(&str, &str)]) -> Result<Recipe, String> {
    save::recipe(
        &Recording { start: Some(start.into()), steps, ..Recording::default() },
        "job",
        Author::Agent,
        &Vec::from_iter(values(given)),
    )
}

fn learnt(candidates: &[Candidate], place: usize, given: &[(&str, &str)]) -> Signs {
    saved("https://shop.test/", vec![step("browser_click", json!({}), candidates, place)], given)
        .unwrap()
        .steps[0]
        .target
        .clone()
        .unwrap()
}

fn chosen(signs: &Signs, values: &Values, candidates: &[Candidate]) -> Option<String> {
    if let Choice::One { candidate, .. } = choose(signs, values, false, candidates) {
        Some(candidate.reference.clone())
    } else {
        None
    }
}

/// Each bit of `changes` is one way in which a release changes a page.
fn mutated(mut page: Vec<Candidate>, changes: u8, order: &[usize]) -> Vec<Candidate> {
    let has = |bit: u8| changes & (1 << bit) != 0;
    for (place, Candidate { signs, is_listed, .. }) in page.iter_mut().enumerate() {
        if has(0) {
            signs.id = if *is_listed {
                format!("{}{}", signs.name, order[place] % 6)
            } else {
                format!(":r{}:", order[place])
            };
        }
        if has(1) {
            (signs.classes, signs.tag) = ("css-x".into(), "a".into());
        }
        if has(2) && signs.section.is_empty() {
            signs.section = "main".into();
        }
        if has(3) {
            signs.name = signs.name.to_uppercase() + ":";
        }
        if has(4) && *is_listed {
            signs.row.insert(0, format!("{}", order[place]));
        }
        if has(5) {
            signs.name = signs.name.replace("Email", "Mail address").replace("Publish", "Go live");
        }
    }
    page.extend(has(6).then(|| element("button", "Delete", "", &["Pump 100", "3", "Paid"])));
    let mut ordered: Vec<_> = page.into_iter().zip(order).collect();
    ordered.sort_by_key(|(_, key)| if has(7) { **key } else { 0 });
    ordered.into_iter().map(|(candidate, _)| candidate).collect()
}

fn write(address: &str, status: u16) -> Write {
    let url = if address.starts_with('/') { format!("https://shop.test{address}") } else { address.into() };
    let from = "https://shop.test".into();
    Write { method: "POST".into(), url, from, state: WriteState::Answered, status, ..Write::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_step_finds_its_element_in_a_changed_page_or_stops(place in 0..18_usize, changes: u8, order in prop::collection::vec(0..1000_usize, 19)) {
        let (before, none) = (page(), Values::new());
        let (signs, own) = (learnt(&before, place, &[]), &before[place].reference);
        let mut after = mutated(before.clone(), changes, &order);
        let found = chosen(&signs, &none, &after);
        let may_do_something_else = own.starts_with("Publish") && changes & 0b101000 == 0b100000;
        prop_assert_eq!(found.as_ref(), Some(own).filter(|_| !may_do_something_else));
        after.retain(|candidate| candidate.reference != *own);
        prop_assert_eq!(chosen(&signs, &none, &after), None);
    }

    #[test]
    fn a_value_finds_its_own_row_or_none(recorded in 0..6_usize, wanted in 0..6_usize, changes: u8, order in prop::collection::vec(0..1000_usize, 19)) {
        let before = page();
        let (signs, own) = (learnt(&before, 7 + 2 * recorded, &[("pump", PUMPS[recorded])]), &before[7 + 2 * wanted].reference);
        let (mut after, values) = (mutated(before.clone(), changes, &order), values(&[("pump", PUMPS[wanted])]));
        let found = chosen(&signs, &values, &after);
        prop_assert_eq!(found.as_ref(), Some(own));
        let twin = Candidate { reference: "twin".into(), ..before[7 + 2 * wanted].clone() };
        prop_assert_eq!(chosen(&signs, &values, &[before.clone(), vec![twin]].concat()), None);
        after.retain(|candidate| candidate.reference != *own);
        prop_assert_eq!(chosen(&signs, &values, &after), None);
    }

    #[test]
    fn a_template_gives_its_text_back(text in "([a{}é 1]|ab){0,12}", value in "(a|ab|é|1|\\{\\{a)") {
        let given = values(&[("it", &value)]);
        prop_assert_eq!(template::fill(&template::of_text(&text, &given), &given), text);
    }

    #[test]
    fn a_run_does_each_row_once_and_in_time(rows in 1..8_usize, pace in 1..45_000_u32) {
        let (mut from, mut ran) = (1, Vec::new());
        while from <= rows {
            let (mut run, mut now) = (Run::new(from, vec![None; rows + 1 - from], false), 0.0);
            while let Some(row) = run.next_row(now, 50_000.0) {
                ran.push(row);
                run.end_row(Ok(Status::Done), true);
                now += f64::from(pace);
                prop_assert!(now <= 50_000.0);
            }
            from = run.resume_at();
        }
        prop_assert_eq!(ran, (1..=rows).collect::<Vec<_>>());
    }

}

#[test]
fn a_control_is_not_accepted_under_a_name_that_might_mean_another_act() {
    // Each has whether it is found by a step that sends nothing, and by one that commits.
    let cases = [
        ("button", "Ban", "Unban", [false, false]),
        ("link", "Ban", "Unban", [false, false]),
        ("checkbox", "Enable", "Disable", [false, false]),
        ("button", "Suspend", "Restore", [false, false]),
        ("button", "Save page", "Save changes", [false, false]),
        ("button", "Save", "Save changes", [true, false]),
        ("link", "Add user", "New account", [true, false]),
        ("button", "Pay €12.50", "Pay €9", [true, true]),
        ("textbox", "Name", "Title", [true, true]),
    ];
    for (role, before, after, expected) in cases {
        let [before, after] = [before, after].map(|name| {
            let mut control = element(role, name, "act", &[]);
            control.signs.href = "/act".into();
            [control]
        });
        let signs = learnt(&before, 0, &[]);
        let is_found = |commits| choose(&signs, &Values::new(), commits, &after) != Choice::None;
        assert_eq!([false, true].map(is_found), expected, "{}", after[0].signs.name);
    }
}

#[test]
fn a_value_must_stand_in_its_own_column() {
    let table = |rows: &[[&str; 2]]| {
        let mut buttons: Vec<_> = rows.iter().map(|row| element("button", "Delete", "", row)).collect();
        buttons.iter_mut().for_each(|button| button.signs.columns = vec!["Name".into(), "Manager".into()]);
        buttons
    };
    let signs = learnt(&table(&[["ann", "dan"], ["eve", "ann"]]), 0, &[("user", "ann")]);
    let bob = values(&[("user", "bob")]);
    assert_eq!(chosen(&signs, &bob, &table(&[["carol", "bob"]])), None);
    assert_eq!(chosen(&signs, &bob, &table(&[["carol", "bob"], ["bob", "dan"]])).unwrap(), "Delete/bobdan/");
}

#[test]
fn the_only_link_to_an_address_is_found_in_other_surroundings_and_a_records_link_is_not() {
    let link = |href: &str, around: &str| {
        let mut link = element("link", "Open", "", &[around]);
        (link.signs.href, link.is_listed) = (href.into(), false);
        [link]
    };
    for (href, is_found) in [("/tools/", true), ("/users/7/", false), ("/users/ann/", false)] {
        let signs = learnt(&link(href, "Latest: ann"), 0, &[("user", "ann")]);
        let found = chosen(&signs, &values(&[("user", "bob")]), &link(href, "Latest: ann"));
        assert_eq!(found.is_some(), is_found, "{href}");
    }
}

#[test]
fn a_typed_number_does_not_name_a_row_that_shows_it_by_chance() {
    let steps = vec![
        step("browser_type", json!({ "text": "3" }), &page(), 2),
        step("browser_click", json!({}), &page(), 7),
    ];
    let recipe = saved("https://shop.test/?page=3", steps, &[("count", "3")]).unwrap();
    assert_eq!(
        json!([recipe.start, recipe.steps[0].params, recipe.steps[1].target.as_ref().unwrap().row]),
        json!(["https://shop.test/?page=3", { "text": "{{count}}" }, ["Pump 1"]])
    );
}

#[test]
fn values_and_secrets_leave_an_address_and_come_back_encoded() {
    let typing = || vec![step("browser_type", json!({ "text": "Dear Zoë B" }), &page(), 2)];
    let recipe =
        saved("https://shop.test/u/Zo%C3%AB%20B/?q=Zo%C3%AB+B&token=hush", typing(), &[("name", "Zoë B")])
            .unwrap();
    assert_eq!(
        json!([recipe.start, recipe.params]),
        json!(["https://shop.test/u/{{name}}/?q={{name}}&token={{token}}", [{ "name": "name" }, { "name": "token", "secret": true }]])
    );
    assert_eq!(
        template::fill_address(&recipe.start, &values(&[("name", "a/b&c"), ("token", "t")])),
        "https://shop.test/u/a%2Fb%26c/?q=a%2Fb%26c&token=t"
    );
    assert!(saved("https://shop.test/", typing(), &[("name", "Zo")]).unwrap_err().contains("stands nowhere"));
    assert!(
        saved("https://shop.test/", typing(), &[("a", "Dear"), ("b", "Dear")])
            .unwrap_err()
            .contains("same value")
    );
}

#[test]
fn a_write_is_expected_by_its_kind() {
    let values = values(&[("title", "Opening hours")]);
    let expected = pattern::of_operation(&write("/pages/12/opening-hours/?x=1", 200), &values);
    assert_eq!(expected, "POST /pages/*/*/");
    assert!(pattern::is_operation(&expected, &write("/pages/7/contact", 201)));
    assert!(!pattern::is_operation(&expected, &write("/pages/7/contact/delete", 200)));
    let page = pattern::of_path("https://shop.test/#/pages/12", &values);
    assert!(pattern::is_path(&page, "https://other.test/#/pages/9?a"));
    assert!(!pattern::is_path(&page, "https://shop.test/#/login"));
}

#[test]
fn a_stop_says_whether_its_row_may_have_stored_something() {
    let stop = |writes: &[Write], may_have_stored| {
        Stop { row: 7, step: 3, cause: Failure::new("why"), writes, may_have_stored, rows_done: Some(0) }
            .failure()
    };
    assert_eq!(
        stop(&[], false).reason,
        "Recipe stopped: row 7, step 3: why. 0 rows were done. This row had sent nothing."
    );
    assert_eq!(Status::after(&stop(&[write("/a", 422)], false), true), Status::Failed);
    assert_eq!(Status::after(&stop(&[write("/a", 502)], true), false), Status::Unknown);
}

#[test]
fn a_run_keeps_going_only_past_a_rows_own_stop_and_never_resumes_at_a_row_in_doubt() {
    let stop = |cause, may_have_stored| {
        Stop { row: 2, step: 1, cause, writes: &[], may_have_stored, rows_done: None }.failure()
    };
    let in_doubt = stop(Failure::new("why"), true);
    let after = |failure: &Failure, keeps_going| {
        let mut run = Run::new(1, vec![Some(Status::Done), None, None], keeps_going);
        assert_eq!(run.next_row(0.0, f64::INFINITY), Some(2));
        (run.end_row(Err(failure), false), run.next_row(0.0, f64::INFINITY), run.resume_at())
    };
    assert_eq!(after(&in_doubt, true), (Status::Unknown, Some(3), 3));
    assert_eq!(after(&stop(Failure::new("why"), false), false), (Status::Failed, None, 2));
    assert_eq!(after(&stop(Failure::signed_out("why"), false), true), (Status::Failed, None, 2));
    assert_eq!(after(&Failure::no_browser(), true), (Status::Failed, None, 2));
}

/// Users have this on disk. It must open in every later release.
#[test]
fn format_1_opens_whole_and_a_damaged_one_is_refused() {
    let stored: Value = serde_json::from_str(include_str!("recipe-1.json")).unwrap();
    assert_eq!(json!(Recipe::read(&stored).unwrap()), stored);
    let damages = [
        ("/version", json!(99), "newer"),
        ("/version", json!("1"), "a whole number"),
        ("/start", json!("https://{{name}}.example/"), "'start'"),
        ("/steps/0/tool", json!("browser_recipe"), "step 1: "),
        ("/steps/1/fields/0/value", json!("{{nme}}"), "{{nme}}"),
        ("/steps/2/params/selector", json!("@a1"), "no ref"),
        ("/steps/0/target", json!({ "rol": "link" }), "damaged"),
        ("/steps", json!(vec![&stored["steps"][0]; 201]), "201 steps"),
    ];
    for (place, value, cause) in damages {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(Recipe::read(&damaged).unwrap_err().contains(cause), "{cause}");
    }
}
