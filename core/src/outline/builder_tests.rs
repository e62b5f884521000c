//! Tests the builder on hand-written pages, and on random ones.

use proptest::prelude::*;

use super::*;

#[derive(Clone, Debug)]
enum Step {
    Open(&'static str, Shape),
    Text(String),
    Control(&'static str),
    Break,
    Close,
}

use Step::*;

fn text(text: &str) -> Step {
    Text(text.into())
}

fn apply(builder: &mut Builder, step: &Step) {
    match step {
        Open(role, shape) => builder.open(Line { role, ..Line::default() }, *shape),
        Text(text) => builder.text(text, false, 0),
        Control(role) => {
            builder.open(Line { role, reference: Some("@e1".into()), ..Line::default() }, Shape::Kept);
            builder.close();
        }
        Break => builder.end_text(),
        Close => builder.close(),
    }
}

fn lines_of(steps: &[Step]) -> Vec<Line> {
    let mut builder = Builder::default();
    steps.iter().for_each(|step| apply(&mut builder, step));
    builder.finish()
}

fn outline(steps: &[Step]) -> Vec<String> {
    lines_of(steps).iter().map(|line| " ".repeat(line.depth) + &line.spelled()).collect()
}

fn row(cells: &[Step]) -> Vec<Step> {
    let cells = cells.iter().flat_map(|cell| [Open("cell", Shape::Cell), cell.clone(), Close]);
    [Open("row", Shape::Row)].into_iter().chain(cells).chain([Close]).collect()
}

#[test]
fn neighbouring_text_cells_share_a_line_and_keep_their_columns() {
    let steps = [row(&[text(""), text("a"), text(""), text("b")]), row(&[text("c")])].concat();
    assert_eq!(outline(&steps), [r#"" | a |  | b""#, r#""c""#]);
    let steps = row(&[text("a"), text("b"), Control("button"), text("c"), text("d")]);
    assert_eq!(outline(&steps), [r#"row "a | b""#, " button @e1", r#" "c | d""#]);
}

#[test]
fn wrappers_that_add_nothing_are_dropped() {
    assert!(outline(&[Open("main", Shape::Region), text(" \n"), Close]).is_empty());
    assert_eq!(outline(&[Open("clickable", Shape::Clickable), Control("link"), Close]), ["link @e1"]);
    let item = |control| outline(&[Open("listitem", Shape::Item), text("Milk"), Control(control), Close]);
    assert_eq!(item("link"), [r#""Milk""#, "link @e1"]);
    assert_eq!(item("button"), ["listitem", r#" "Milk""#, " button @e1"]);
}

#[test]
fn a_long_text_is_masked_before_it_is_split() {
    let long = format!("https://a.example/{}?token={}", "p".repeat(LINE_BYTES - 30), "SECRET".repeat(20));
    assert!(!outline(&[Text(long)]).concat().contains("SECRET"));
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Shape::*;
    let shapes =
        proptest::sample::select(vec![Kept, Region, Titled, Captioned, Clickable, Field, Row, Cell, Item]);
    let step = prop_oneof![
        2 => shapes.prop_map(|shape| Open("x", shape)),
        4 => "[a-c ]{0,9}".prop_map(Text),
        1 => "[a-c ]{700,900}".prop_map(Text),
        3 => Just(Control("button")),
        3 => Just(Break),
        2 => Just(Close),
    ];
    proptest::collection::vec(step, 0..400)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded::seeded() })]

    #[test]
    fn every_letter_is_given_once_and_in_order(steps in steps()) {
        let letters = |text: String| text.replace([' ', '\n', '|'], "");
        let given = steps.iter().filter_map(|step| if let Text(text) = step { Some(text.as_str()) } else { None });
        let shown = lines_of(&steps).into_iter().map(|line| line.name + &line.value);
        prop_assert_eq!(letters(shown.collect()), letters(given.collect()));
    }

    #[test]
    fn a_read_that_stops_early_agrees_with_one_that_goes_on(steps in steps(), earliest in 0..300_usize) {
        let mut builder = Builder::default();
        for (index, step) in steps.iter().enumerate() {
            if index >= earliest && builder.is_settled() {
                prop_assert!(lines_of(&steps).starts_with(&builder.stop()));
                break;
            }
            apply(&mut builder, step);
        }
    }
}
