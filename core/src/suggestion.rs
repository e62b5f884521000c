//! Judges by a field's text whether a key has taken the suggestion that a row's text names.

use crate::matching::Phrase;
use crate::recipe::takes::ValueKind;

/// A mark such as that of "S24+" or "C#" is part of its word.
fn words(phrase: &Phrase) -> Vec<&str> {
    let parts = phrase.lower_case.split(' ').map(|word| {
        word.trim_start_matches(|each: char| each.is_ascii_punctuation())
            .trim_end_matches([',', ';', ':', '.', ')', ']', '>', '"'])
    });
    parts.filter(|word| !word.is_empty()).collect()
}

/// Whether a field that shows `shown` may have got that from this line. It may get less, as a name without its detail, or more.
pub fn may_come_from(shown: &Phrase, line: &Phrase) -> bool {
    shown.whole_fit(line).or_else(|| line.whole_fit(shown)).is_some()
}

/// Whether a field lacks a word that was typed. A page may spell a date or a time in its own way.
pub fn is_unlike(typed: &Phrase, shown: &Phrase) -> bool {
    let is_moment = [ValueKind::DateTime, ValueKind::Time].iter().any(|kind| kind.fits(&typed.text));
    let shown = words(shown);
    shown.is_empty() || !(is_moment || words(typed).iter().all(|word| shown.contains(word)))
}

/// The text names the suggestion that is just that, or else the only one that has those whole words.
pub fn named<'a>(typed: &Phrase, offered: &[&'a Phrase]) -> Option<&'a Phrase> {
    let holders: Vec<_> = offered.iter().copied().filter(|label| typed.whole_fit(label).is_some()).collect();
    let exact = holders.iter().find(|label| label.lower_case == typed.lower_case);
    exact.or(holders.first().filter(|_| holders.len() == 1)).copied()
}

/// Whether the field's text speaks for another suggestion than the named one.
pub fn has_taken_another(typed: &Phrase, shown: &Phrase, offered: &[&Phrase]) -> bool {
    if offered.is_empty() || typed.lower_case == shown.lower_case {
        return false;
    }
    let named = named(typed, offered);
    if let Some(same) = offered.iter().find(|label| label.lower_case == shown.lower_case) {
        return named.is_none_or(|named| named.lower_case != same.lower_case);
    }
    let Some(named) = named else { return words(typed) != words(shown) };
    let shown = words(shown);
    let shared = |label: &Phrase| -> Vec<_> {
        let own = words(label);
        shown.iter().filter(|word| own.contains(word)).collect()
    };
    let named = shared(named);
    offered
        .iter()
        .map(|label| shared(label))
        .any(|other| other.len() > named.len() && named.iter().all(|word| other.contains(word)))
}
