//! The one rule for secrets: which fields hold one, and what is hidden in a URL.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

/// Stands for the value of a secret field.
pub const FILLED: &str = "[filled]";
/// Stands for a secret part of a URL. It needs no escaping there.
pub const MASKED: &str = "***";

const SECRET_AUTOCOMPLETE: [&str; 5] =
    ["cc-number", "cc-csc", "one-time-code", "current-password", "new-password"];

/// A parameter is secret if one of its words ends like this, as in `apikey` or `X-Amz-Signature`.
const SECRET_ENDINGS: [&str; 15] = [
    "cardnumber",
    "token",
    "key",
    "code",
    "secret",
    "password",
    "passwd",
    "pwd",
    "session",
    "sessionid",
    "sessid",
    "signature",
    "auth",
    "authorization",
    "credential",
];
/// Too short to look for inside other words.
const SECRET_WORDS: [&str; 9] = ["sig", "sid", "pass", "pw", "pin", "jwt", "otp", "cvv", "cvc"];
/// A field whose name has "code" or "key" is secret only with one of these too, so that a postcode is not.
const GUARDING: [&str; 12] = [
    "access",
    "activation",
    "api",
    "auth",
    "backup",
    "license",
    "pass",
    "private",
    "recovery",
    "reset",
    "security",
    "verif",
];

/// Judges a field by its `type` and `autocomplete` attributes.
pub fn is_secret_field(kind: &str, autocomplete: &str) -> bool {
    let is_secret = |hint: &str| SECRET_AUTOCOMPLETE.iter().any(|secret| secret.eq_ignore_ascii_case(hint));
    kind.eq_ignore_ascii_case("password") || autocomplete.split_ascii_whitespace().any(is_secret)
}

/// Whether it has the length and the check digit of a payment card's number.
pub fn is_card_number(text: &str) -> bool {
    let digits: Option<Vec<u32>> = text
        .chars()
        .filter(|mark| !matches!(mark, ' ' | '-'))
        .take(20)
        .map(|digit| digit.to_digit(10))
        .collect();
    digits.is_some_and(|digits| {
        let weighted = digits
            .iter()
            .rev()
            .enumerate()
            .map(|(place, digit)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit });
        // Barcodes and the numbers of telephones have such a check digit too, and 13 or 15 digits.
        let is_issued = matches!(
            (digits.len(), &digits[..]),
            (14, [3, 0 | 6 | 8, ..]) | (15, [3, 4 | 7, ..]) | (16..=19, [2..=6, ..])
        );
        is_issued && weighted.sum::<u32>() % 10 == 0
    })
}

/// Masks the members of `json` that are named like a secret, and card numbers.
pub fn by_name(json: &mut Value) {
    match json {
        Value::Object(members) => members.iter_mut().for_each(|(name, member)| {
            if is_secret_field_name(name) { *member = FILLED.into() } else { by_name(member) }
        }),
        Value::Array(items) => items.iter_mut().for_each(by_name),
        Value::String(text) if is_card_number(text) => *json = FILLED.into(),
        _ => {}
    }
}

/// Masks user-info and secret parameters in any URL within `text`, relative ones included, and
/// those that are themselves the percent-encoded value of a parameter.
pub fn urls(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut masked = String::new();
    let (mut copied, mut at) = (0, 0);
    while at < bytes.len() {
        let secret = match bytes[at] {
            b':' if bytes[at..].starts_with(b"://") => user_info(bytes, at + 3, false),
            b'%' if starts_with_any(&bytes[at..], &["%3A%2F%2F"]) => user_info(bytes, at + 9, true),
            b'?' | b'&' | b'#' | b';' => secret_value(bytes, at + 1, false),
            b'%' if starts_with_any(&bytes[at..], &["%3F", "%26", "%23"]) => {
                secret_value(bytes, at + 3, true)
            }
            _ => None,
        };
        match secret {
            Some(range) => {
                masked.push_str(&text[copied..range.start]);
                masked.push_str(MASKED);
                (copied, at) = (range.end, range.end);
            }
            None => at += 1,
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[copied..]) }
}

/// Masks what is named like a secret in JSON, which may be cut off anywhere, or in a form's encoding.
pub fn named_values(text: &str) -> String {
    let bytes = text.as_bytes();
    let after_space =
        |at: usize| (at..bytes.len()).find(|&at| !bytes[at].is_ascii_whitespace()).unwrap_or(bytes.len());
    let (mut masked, mut copied, mut at) = (String::from("?"), 0, 0);
    while let Some(start) = (at..bytes.len()).find(|&at| bytes[at] == b'"') {
        at = end_of_json_value(bytes, start);
        if bytes.get(after_space(at)) == Some(&b':') && is_secret_name(&bytes[start..at]) {
            let value = after_space(after_space(at) + 1);
            masked.extend([&text[copied..value], "\"", MASKED, "\""]);
            at = end_of_json_value(bytes, value);
            copied = at;
        }
    }
    urls(&(masked + &text[copied..]))[1..].into()
}

fn end_of_json_value(bytes: &[u8], start: usize) -> usize {
    let (mut depth, mut is_in_string, mut at) = (0_usize, false, start);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if is_in_string => at += 1,
            b'"' if is_in_string && depth == 0 => return at + 1,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'{' | b'[' => depth += 1,
            b',' | b'}' | b']' if depth == 0 => return at,
            b'}' | b']' if depth == 1 => return at + 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

/// All before the last `@` of the authority that starts at `start`. Where the text was cut inside that authority,
/// any of what is left may be a password.
fn user_info(bytes: &[u8], start: usize, encoded: bool) -> Option<Range<usize>> {
    let is_inside = |&at: &usize| {
        let ends_encoded = encoded && (bytes[at] == b'&' || starts_with_any(&bytes[at..], &["%2F"]));
        !(ends_url(bytes[at]) || matches!(bytes[at], b'/' | b'?' | b'#') || ends_encoded)
    };
    let is_at_sign = |&at: &usize| starts_with_any(&bytes[at..], &[if encoded { "%40" } else { "@" }]);
    let authority = start..(start..bytes.len()).find(|at| !is_inside(at)).unwrap_or(bytes.len());
    let cut = bytes[authority.clone()].strip_suffix("…".as_bytes()).map(|kept| start + kept.len());
    let end = authority.clone().rfind(is_at_sign).or(cut)?;
    (end > start).then_some(start..end)
}

/// The value of the parameter whose name starts at `start`, if that name is secret.
fn secret_value(bytes: &[u8], start: usize, encoded: bool) -> Option<Range<usize>> {
    let (mut name, mut end) = (Vec::new(), start);
    let value = loop {
        let (byte, width) = decoded(&bytes[end..])?;
        end += width;
        match byte {
            b'=' if width == 1 || encoded => break end,
            _ if byte.is_ascii_alphanumeric() || b"_-.[]".contains(&byte) => name.push(byte),
            _ => return None,
        }
    };
    if !is_secret_name(&name) {
        return None;
    }
    let ends_value =
        |&at: &usize| ends_parameter(bytes[at]) || (encoded && starts_with_any(&bytes[at..], &["%26"]));
    let end = (value..bytes.len()).find(ends_value).unwrap_or(bytes.len());
    (end > value).then_some(value..end)
}

/// The first byte that `bytes` spell, and how many of them spell it.
fn decoded(bytes: &[u8]) -> Option<(u8, usize)> {
    match bytes {
        [b'%', ..] => Some((u8::from_str_radix(str::from_utf8(bytes.get(1..3)?).ok()?, 16).ok()?, 3)),
        _ => Some((*bytes.first()?, 1)),
    }
}

pub fn is_secret_name(name: &[u8]) -> bool {
    let words = name.chunk_by(|before, after| before.is_ascii_alphabetic() && after.is_ascii_lowercase());
    let letters: Vec<_> = name.iter().copied().filter(u8::is_ascii_alphabetic).collect();
    words.chain(name.split(|byte| !byte.is_ascii_alphabetic())).chain([&letters[..]]).any(|word| {
        let word = word.to_ascii_lowercase();
        let singular = word.strip_suffix(b"s").unwrap_or(&word);
        SECRET_WORDS.iter().any(|secret| secret.as_bytes() == word)
            || SECRET_ENDINGS.iter().any(|ending| singular.ends_with(ending.as_bytes()))
    })
}

/// The rule for what only the user is shown, who must be able to read what they are asked about.
pub fn is_secret_field_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let is_guarded = GUARDING.iter().any(|word| lower.contains(word));
    is_secret_name(name.as_bytes())
        && (is_guarded || is_secret_name(lower.replace("code", " ").replace("key", " ").as_bytes()))
}

/// A backslash ends one too, so that masking never breaks a JSON-quoted string.
pub(crate) fn ends_parameter(byte: u8) -> bool {
    ends_url(byte) || matches!(byte, b'&' | b'#')
}

fn ends_url(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'"' | b'<' | b'>' | b'\\' | b'`')
}

fn starts_with_any(bytes: &[u8], prefixes: &[&str]) -> bool {
    let starts = |prefix: &&str| {
        bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
    };
    prefixes.iter().any(starts)
}
