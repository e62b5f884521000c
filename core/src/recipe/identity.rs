//! A row is known by its values, so that a run can go on after its table was sorted, mended or added to.

use std::collections::HashMap;

use super::template;

/// A fingerprint of a row's values. It begins with a letter, so that no spreadsheet takes it for a number.
pub type RowKey = String;

/// Give no secret among the `values`, since keys are stored. Empty ones do not count, so a new column changes no key.
pub fn key<'a>(values: impl Iterator<Item = (&'a str, &'a str)>) -> RowKey {
    let mut filled: Vec<_> = values
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| (template::key(name), value))
        .collect();
    filled.sort_unstable();
    // This is FNV-1a. No text has the byte 0xff, so that parts the texts.
    let bytes = filled
        .iter()
        .flat_map(|(name, value)| [name.as_str(), value])
        .flat_map(|text| text.bytes().chain([0xff]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    format!("k{hash:016x}")
}

/// Finds where each of an earlier run's rows now stands among `keys`. Each comes with the place that it had then, by
/// which it is found if it has no key. Of rows with equal values, each is found once, and first in its old place.
pub fn places(keys: &[RowKey], earlier: &[(usize, Option<&RowKey>)]) -> Vec<Option<usize>> {
    let mut is_taken = vec![false; keys.len()];
    let mut stay = |&(place, key): &(usize, Option<&RowKey>)| {
        let stays = keys.get(place).is_some_and(|now| key.is_none_or(|key| key == now));
        (stays && !std::mem::replace(&mut is_taken[place], true)).then_some(place)
    };
    let mut found: Vec<_> = earlier.iter().map(&mut stay).collect();
    let mut free: HashMap<&RowKey, Vec<usize>> = HashMap::new();
    for place in (0..keys.len()).rev().filter(|place| !is_taken[*place]) {
        free.entry(&keys[place]).or_default().push(place);
    }
    for (found, (_, key)) in found.iter_mut().zip(earlier).filter(|(found, _)| found.is_none()) {
        *found = key.and_then(|key| free.get_mut(key)?.pop());
    }
    found
}

/// The same for what a spreadsheet leaves alone when it saves a table: no number, date or letter case counts.
pub fn rough_key<'a>(values: impl Iterator<Item = (&'a str, &'a str)>) -> RowKey {
    let is_text = |value: &str| {
        !value.contains(|digit: char| digit.is_ascii_digit())
            || value.chars().filter(|letter| letter.is_alphabetic()).count() > "Feb".len()
    };
    let texts: Vec<_> = values
        .filter(|(_, value)| is_text(value))
        .map(|(name, value)| (name, value.trim().to_lowercase()))
        .collect();
    key(texts.iter().map(|(name, value)| (*name, value.as_str())))
}
