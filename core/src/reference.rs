//! Spells and parses refs such as `@e12`: the letters of one document, then the number of an element in it.

pub fn is_ref(selector: &str) -> bool {
    selector.trim_start().starts_with('@')
}

pub fn prefix_of(selector: &str) -> Option<String> {
    parse(selector).map(|(prefix, _)| prefix)
}

pub fn parse(selector: &str) -> Option<(String, u32)> {
    let body = selector.trim().strip_prefix('@')?;
    let (letters, digits) = body.split_at(body.find(|c: char| !c.is_ascii_alphabetic())?);
    let is_well_formed = !letters.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    Some((letters.to_ascii_lowercase(), digits.parse().ok().filter(|_| is_well_formed)?))
}

/// The letters of the document with this serial number: `a` to `z`, then `aa`, and so on.
pub fn prefix(serial: u32) -> String {
    let places = std::iter::successors(Some(serial), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<_> = places.map(|place| char::from(b'a' + (place % 26) as u8)).collect();
    letters.into_iter().rev().collect()
}
