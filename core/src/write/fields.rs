//! Which of the fields that were set a write has as they were set, under their own names.
//!
//! A late refresh of a form can put old values back. A choice is sent as an id, so looking for its words cannot tell.
//! Pages also rename, respell and hand on values, so a loss counts only where a recording's save kept that field.

use serde::{Deserialize, Serialize};

use super::content::words;
use crate::amount::Written;
use crate::edit::{PageField, Shows};
use crate::text;

const MOST_FIELDS: usize = 200;
const READ_CHARS: usize = 5_000;
const COMPARED_CHARS: usize = 200;
const NOTHING: [&str; 4] = ["", "0", "false", "null"];

/// The named fields that were set in a page, each as it was left.
#[derive(Debug, Default)]
pub struct SetFields(Vec<PageField>);

/// A field's key is its name, followed by `=` if it was left empty. A write has no name for much that is empty, so keeping
/// that key does not show how the field is sent when it is filled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SentFields {
    pub kept: Vec<String>,
    /// Each key comes with its field's label.
    pub lost: Vec<(String, String)>,
}

impl SetFields {
    pub fn note(&mut self, field: &PageField) {
        let may_share_name = matches!(field.shows, Shows::Ticked(_)) || field.name.ends_with("[]");
        self.0
            .retain(|earlier| earlier.name != field.name || (may_share_name && earlier.label != field.label));
        self.0.extend((!field.name.is_empty() && !field.shows.is_secret()).then(|| field.clone()));
        self.0.drain(..self.0.len().saturating_sub(MOST_FIELDS));
    }

    pub fn in_write(&self, sent: &[(String, String)]) -> SentFields {
        let mut found = SentFields::default();
        for field in &self.0 {
            let named: Vec<_> = sent
                .iter()
                .filter(|(name, _)| *name == field.name)
                .map(|(_, value)| value.as_str())
                .collect();
            let (is_filled, is_kept) = compare(field, &named);
            let keys = [format!("{}=", field.name), field.name.clone()];
            if is_kept {
                found.kept.extend_from_slice(&keys[..=usize::from(is_filled)]);
            } else {
                found.lost.push((keys[usize::from(is_filled)].clone(), field.label.clone()));
            }
        }
        found
    }
}

/// Whether the field is filled, and whether the values that are sent under its name say what it holds.
fn compare(field: &PageField, named: &[&str]) -> (bool, bool) {
    // A list's option for nothing often has a value, such as 0.
    let is_typed = field.shows.text().is_some_and(|text| field.values == [text]);
    let is_blank =
        |value: &String| value.trim().is_empty() || (!is_typed && NOTHING.contains(&value.as_str()));
    let own: Vec<_> = field.values.iter().filter(|value| !is_blank(value)).collect();
    match field.shows {
        Shows::Ticked(is_ticked) => {
            let is_on = |value: &&str| *value == "true" || (*value != "false" && field.values == [*value]);
            (is_ticked, named.iter().any(is_on) == is_ticked)
        }
        _ if own.is_empty() => {
            (false, field.name.ends_with("[]") || named.iter().all(|value| NOTHING.contains(value)))
        }
        _ => {
            // A script may join several choices.
            let parts = named.iter().filter(|_| own.len() > 1).flat_map(|value| value.split(','));
            let sent: Vec<_> = named.iter().copied().chain(parts).collect();
            (true, own.iter().all(|own| sent.iter().any(|sent| is_same(own, sent))))
        }
    }
}

/// A page may punctuate a value otherwise, or rework the end of a long one. An amount's sign and point are part of it.
fn is_same(own: &str, sent: &str) -> bool {
    let [own, sent] = [own, sent].map(|text| text::cut(text, READ_CHARS));
    let amounts = Written::read(&own).zip(Written::read(&sent));
    let start = |text: &str| {
        let is_compared = |letter: &char| amounts.is_none() || !letter.is_ascii_digit();
        words(text).concat().chars().filter(is_compared).take(COMPARED_CHARS).collect::<String>()
    };
    start(&own) == start(&sent) && amounts.as_ref().is_none_or(|(own, sent)| own.may_mean(sent))
}
