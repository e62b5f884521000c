//! Finds what a page made up during a recording, such as a new record's number, and a later step then used.

use std::collections::BTreeSet;

use serde_json::json;

use super::document::Recipe;
use super::entered::{add_name, entered, name_of, typed_as_text};
use super::expect::Expect;
use super::keep::{self, Keep, Source};
use super::recording::{RecordedStep, Recording};
use super::template::{self, Piece, Values};
use crate::mask;

/// A shorter word that no save has led to may have been shown and typed by chance.
const SHORTEST_LOOKED_UP: usize = 4;

/// A value that the step at this place is to keep, as it was in the recording.
pub struct Binding {
    pub place: usize,
    pub keep: Keep,
    pub value: String,
}

/// Binds each word that first showed after a save, or after one of the row's values was entered, and that a later step
/// typed or opened. `names` are the parameters'.
pub fn bindings(
    recording: &Recording,
    values: &Values,
    expects: &[Expect],
    names: &[String],
) -> Vec<Binding> {
    let address = |step: &RecordedStep| Vec::from_iter(step.page.as_deref().map(keep::passage_of_address));
    let start = Vec::from_iter(recording.start.as_deref().map(keep::passage_of_address));
    let given: Vec<_> = values.values().cloned().collect();
    let mut known: BTreeSet<_> = [
        words(Source::Address, &start),
        words(Source::Page, &recording.passages),
        words(Source::Page, &given),
    ]
    .concat()
    .into_iter()
    .collect();
    let (mut fresh, mut bound, mut names) = (Vec::<(String, usize)>::new(), Vec::new(), names.to_vec());
    let mut has_varied = !start.iter().all(|start| given.iter().all(|value| !start.contains(value)));
    for (place, step) in recording.steps.iter().enumerate() {
        let typed = typed_as_text(step);
        let used = [
            words(Source::Page, &typed),
            words(Source::Address, &Vec::from_iter(step.address().map(keep::passage_of_address))),
        ]
        .concat();
        let named = words(Source::Page, &Vec::from_iter(step.target.as_ref().map(name_of)));
        for (value, first) in fresh.extract_if(.., |(word, _)| used.contains(word) || named.contains(word)) {
            let name_after = |word: &str| add_name(&mut names.clone(), &format!("{word} number"));
            let from = |source: Source| {
                (first..place).find_map(|place| {
                    let step = &recording.steps[place];
                    let passages =
                        if source == Source::Address { address(step) } else { step.passages.clone() };
                    Some((place, Keep::learn(source, &value, &passages, values, name_after)?))
                })
            };
            // A short number, such as a quantity, may be typed and shown by chance.
            let is_meant = |keep: &Keep, shortest: usize| {
                value.len() >= shortest
                    || is_used_as_number_of_record(step, &value)
                    || keep.found_in(&typed, values).contains(&value)
            };
            // The name of a link, such as "Page 2", is shown before it is clicked and need be no record's.
            let by_page =
                || from(Source::Page).filter(|(_, keep)| used.contains(&value) && is_meant(keep, 3));
            let learnt = from(Source::Address).filter(|(_, keep)| is_meant(keep, 2)).or_else(by_page);
            if let Some((place, keep)) = learnt {
                names.push(keep.name.clone());
                bound.push(Binding { place, keep, value });
            }
        }
        known.extend(used);
        has_varied |= typed.iter().any(|text| given.contains(text));
        let has_saved = expects[..=place].iter().any(|expect| !expect.sent.is_empty());
        for word in [words(Source::Address, &address(step)), words(Source::Page, &step.passages)].concat() {
            let may_be_made_up = has_saved || (has_varied && word.len() >= SHORTEST_LOOKED_UP);
            if known.insert(word.clone()) && may_be_made_up && !mask::is_card_number(&word) {
                fresh.push((word, place));
            }
        }
    }
    bound
}

/// Whether a step opens it, writes it after a `#`, or types it into a field whose name says that it takes such a number.
fn is_used_as_number_of_record(step: &RecordedStep, value: &str) -> bool {
    const NAMES: [&str; 8] = ["id", "no", "nr", "number", "ref", "reference", "número", "referencia"];
    let is_named_so = |field: &str| {
        let field = field.to_lowercase();
        field.contains('#')
            || (!field.contains(" of ") && Source::Page.words(&field).iter().any(|word| NAMES.contains(word)))
    };
    let has_it = |text: &str| Source::Page.words(text).contains(&value);
    step.address().is_some()
        || entered(step)
            .iter()
            .any(|(field, text)| has_it(text) && (is_named_so(field) || text.contains(&format!("#{value}"))))
}

fn words(source: Source, passages: &[String]) -> Vec<String> {
    let all = passages.iter().flat_map(|passage| source.words(passage));
    all.filter(|word| keep::has_digit(word)).map(String::from).collect()
}

/// Each such text that was not bound, with the number of the first step that holds it.
pub fn in_fixed_texts(recording: &Recording, recipe: &Recipe) -> Vec<(usize, String)> {
    let mut known: BTreeSet<_> =
        recording.start.iter().chain(&recording.passages).flat_map(|text| numbers(text)).collect();
    let (mut made_up, mut found, mut has_saved) = (BTreeSet::new(), Vec::new(), false);
    for ((step, recorded), number) in recipe.steps.iter().zip(&recording.steps).zip(1..) {
        let fields: Vec<_> = step.fields.iter().map(|field| &field.value).collect();
        let named = step.target.as_ref().map(|target| (&target.name, &target.row));
        let mut fixed = Vec::new();
        template::map_strings(&mut json!([step.params, fields, named]), &mut |text| {
            let pieces = template::pieces(text).into_iter();
            fixed.extend(
                pieces.flat_map(
                    |piece| {
                        if let Piece::Text(text) = piece { numbers(text) } else { Vec::new() }
                    },
                ),
            );
            String::new()
        });
        found.extend(fixed.iter().filter(|text| made_up.remove(*text)).map(|text| (number, text.clone())));
        known.extend(numbers(
            &json!([recorded.params, recorded.fields.iter().map(|(_, value)| value).collect::<Vec<_>>()])
                .to_string(),
        ));
        has_saved |= !step.expect.sent.is_empty();
        let shown = [&recorded.shown].into_iter().chain(&recorded.page).chain(&recorded.passages);
        let shown = shown.flat_map(|text| numbers(text));
        if has_saved {
            made_up.extend(shown.filter(|text| !known.contains(text)));
        } else {
            known.extend(shown);
        }
    }
    found
}

/// The words that have a digit in them. An address's host and port are none.
fn numbers(text: &str) -> Vec<String> {
    let parts = text.split_whitespace().map(|part| match part.split_once("://") {
        Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
        None => part,
    });
    let words = parts.flat_map(|part| part.split(|letter: char| !letter.is_alphanumeric() && letter != '@'));
    let is_number =
        |word: &&str| word.contains(|digit: char| digit.is_ascii_digit()) && !word.starts_with('@');
    words.filter(is_number).map(String::from).collect()
}
