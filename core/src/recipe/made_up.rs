//! Finds what a page made up during a recording, such as a new record's number, and a later step then used as it was.

use std::collections::BTreeSet;

use serde_json::json;

use super::document::Recipe;
use super::recording::Recording;
use super::template::{self, Piece};

/// Each such text, with the number of the first step that holds it.
pub fn in_fixed_texts(recording: &Recording, recipe: &Recipe) -> Vec<(usize, String)> {
    let mut known: BTreeSet<_> = recording.start.iter().flat_map(|start| numbers(start)).collect();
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
        let shown =
            numbers(&recorded.shown).into_iter().chain(recorded.page.iter().flat_map(|page| numbers(page)));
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
