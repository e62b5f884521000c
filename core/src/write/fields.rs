//! Which of the fields that were set a write has as they were set, under their own names.
//!
//! A late refresh of a form can put old values back. A choice is sent as an id, so looking for its words cannot tell.
//! Pages also rename, respell and hand on values, so a loss counts only where a recording's save kept that field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::content::words;
use crate::amount::Written;
use crate::edit::{PageField, Shows};
use crate::text;

const MOST_FIELDS: usize = 200;
const READ_CHARS: usize = 5_000;
const COMPARED_CHARS: usize = 200;
const NOTHING: [&str; 4] = ["", "0", "false", "null"];

/// The named fields that were set in a page, each with its ref and as it was left.
#[derive(Debug, Default)]
pub struct SetFields(Vec<(String, PageField)>);

/// A field's key is its name, followed by `=` if it was left empty. A write has no name for much that is empty, so keeping
/// that key does not show how the field is sent when it is filled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SentFields {
    pub kept: Vec<String>,
    /// Each key comes with its field's label.
    pub lost: Vec<(String, String)>,
}

impl SetFields {
    /// Two forms may have one name. Both fields are kept, so that a recording learns which of them its save has.
    pub fn note(&mut self, reference: &str, field: &PageField) {
        self.0.retain(|(own, earlier)| {
            earlier.name != field.name || (own != reference && earlier.label != field.label)
        });
        if !field.name.is_empty() && !field.shows.is_secret() {
            self.0.push((reference.into(), field.clone()));
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_FIELDS));
    }

    pub fn in_write(&self, sent: &[(String, String)]) -> SentFields {
        let (mut found, mut unclaimed) = (SentFields::default(), BTreeMap::new());
        // The latest has the first claim, since the earlier may be another form's.
        for (_, field) in self.0.iter().rev() {
            let named = unclaimed.entry(&field.name).or_insert_with(|| values_under(&field.name, sent));
            let (is_filled, is_kept) = claim(field, named);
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

/// A script may send one choice as a text, and several as a list.
fn values_under<'a>(name: &str, sent: &'a [(String, String)]) -> Vec<&'a str> {
    let is_item = |rest: &str| rest.strip_prefix('.').is_some_and(|place| place.parse::<usize>().is_ok());
    let is_own = |other: &str| other.strip_prefix(name).is_some_and(|rest| rest.is_empty() || is_item(rest));
    sent.iter().filter(|(other, _)| is_own(other)).map(|(_, value)| value.as_str()).collect()
}

/// Whether the field is filled, and whether the values that are sent under its name say what it holds. A value that does so
/// is taken out, since it cannot be another field's too.
fn claim(field: &PageField, named: &mut Vec<&str>) -> (bool, bool) {
    // A list's option for nothing often has a value, such as 0.
    let is_blank = |value: &String| {
        value.trim().is_empty() || (field.shows.text() != Some(value) && NOTHING.contains(&value.as_str()))
    };
    let own: Vec<_> = field.values.iter().filter(|value| !is_blank(value)).collect();
    // A script may join several choices.
    let is_among =
        |own: &str| named.iter().any(|sent| *sent == own || sent.split(',').any(|part| part.trim() == own));
    match field.shows {
        Shows::Ticked(is_ticked) => {
            let is_on =
                named.contains(&"true") || field.values.iter().any(|own| own != "false" && is_among(own));
            (is_ticked, is_on == is_ticked)
        }
        _ if own.is_empty() => {
            (false, field.name.ends_with("[]") || named.iter().all(|value| NOTHING.contains(value)))
        }
        _ if own.len() > 1 => (true, own.iter().all(|own| is_among(own))),
        _ => {
            let place = named.iter().position(|sent| holds(field, own[0], sent));
            (true, place.map(|place| named.remove(place)).is_some())
        }
    }
}

fn holds(field: &PageField, own: &str, sent: &str) -> bool {
    let [own, sent] = [own, sent].map(|text| text::cut(text, READ_CHARS));
    if field.is_choice {
        return own.trim() == sent.trim() || own.parse::<f64>().is_ok_and(|own| sent.parse() == Ok(own));
    }
    let in_ascii = |text: &str| text.replace(|letter: char| !letter.is_ascii(), "");
    // Other letters may have become entities.
    let is_same_plain =
        |sent: String| is_same(&own, &sent) || (sent.is_ascii() && is_same(&in_ascii(&own), &sent));
    is_same(&own, &sent) || without_markup(&sent).is_some_and(is_same_plain)
}

/// It is None if the text has no tag and no entity.
fn without_markup(text: &str) -> Option<String> {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['<', '&']) {
        let (before, mark) = rest.split_at(start);
        let end = if mark.starts_with('<') {
            mark.find('>')
        } else {
            mark.find(';').filter(|end| !mark[..*end].contains(' '))
        };
        plain.push_str(before);
        rest = &mark[end.unwrap_or_default() + 1..];
    }
    (rest.len() < text.len()).then(|| plain + rest)
}

/// A page may punctuate a value otherwise, or rework the end of a long one. An amount's sign and point are part of it.
fn is_same(own: &str, sent: &str) -> bool {
    let amounts = Written::read(own).zip(Written::read(sent));
    let start = |text: &str| {
        let is_compared = |letter: &char| amounts.is_none() || !letter.is_ascii_digit();
        words(text).concat().chars().filter(is_compared).take(COMPARED_CHARS).collect::<String>()
    };
    start(own) == start(sent) && amounts.as_ref().is_none_or(|(own, sent)| own.may_mean(sent))
}
