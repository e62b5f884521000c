//! Finds a secret in a text: whole or cut short, and plain or escaped for an address, JSON or HTML.

use std::ops::Range;

use crate::mask;
use crate::matching::whole_matches;

/// A secret's start counts as the secret from this many bytes on. Fewer are found by chance, and could be guessed one by one.
const SHORTEST_PART: usize = 6;
/// A server may quote a JSON body in its own JSON, which a tool then quotes again.
const MOST_NESTED: u32 = 3;
const LONGEST_REFERENCE: usize = 12;
const ESCAPES: [(u8, &[&str]); 7] = [
    // A browser does this in an address's path.
    (b'\\', &["/"]),
    (b' ', &["+", "%2B"]),
    (b'"', &["&quot;"]),
    (b'&', &["&amp;"]),
    (b'<', &["&lt;"]),
    (b'>', &["&gt;"]),
    (b'\'', &["&apos;"]),
];

pub fn places(text: &str, secret: &str) -> Vec<Range<usize>> {
    let mut places = spelled_places(text, secret);
    // An address that was masked earlier has lost only what stood before a mark such as `&`.
    if let Some(mark) = secret.bytes().position(mask::ends_parameter).filter(|_| text.contains(mask::MASKED))
    {
        places.extend(spelled_places(text, &[mask::MASKED, &secret[mark..]].concat()));
    }
    // A style may show a text in capitals. A mere word in capitals is likelier a heading.
    if secret.len() >= SHORTEST_PART && !secret.chars().all(char::is_alphabetic) {
        places.extend(
            text.match_indices(&secret.to_uppercase()).map(|(start, found)| start..start + found.len()),
        );
    }
    places
}

fn spelled_places(text: &str, secret: &str) -> Vec<Range<usize>> {
    let (bytes, wanted) = (text.as_bytes(), secret.as_bytes());
    // A secret's own `%25`, once encoded, reads like a percent sign that is encoded twice.
    let percents: &[&[&str]] =
        if secret.contains("%25") { &[&["%25", "%"], &["%"], &["%25"]] } else { &[&["%25", "%"]] };
    let place = |start: usize| {
        let plain = bytes[start..].iter().zip(wanted).take_while(|(one, other)| one == other).count();
        let escaped = (0..=MOST_NESTED).flat_map(|depth| {
            percents.iter().map(move |percent| escaped_match(&bytes[start..], wanted, depth, percent))
        });
        let (found, mut length) = escaped.fold((plain, plain), Ord::max);
        while !text.is_char_boundary(start + length) {
            length -= 1;
        }
        let ends_word = !text[start + length..].starts_with(char::is_alphanumeric);
        let is_cut = ["…", "..."].iter().any(|mark| text[start + length..].starts_with(mark));
        let is_secret = match found == wanted.len() {
            true => found >= SHORTEST_PART || length > found,
            // Many a password begins with a word, which a page may well use by itself.
            false => {
                found >= SHORTEST_PART
                    && ends_word
                    && (is_cut || !wanted[..found].iter().all(u8::is_ascii_alphabetic))
            }
        };
        is_secret.then_some(start..start + length)
    };
    let may_start =
        |start: &usize| wanted.first() == Some(&bytes[*start]) || b"%&\\+".contains(&bytes[*start]);
    let mut places: Vec<_> = (0..bytes.len())
        .filter(may_start)
        .filter(|start| text.is_char_boundary(*start))
        .filter_map(place)
        .collect();
    if wanted.len() < SHORTEST_PART {
        places.extend(whole_matches(text, secret).map(|start| start..start + wanted.len()));
    }
    places
}

/// How many of the secret's bytes the text begins with, and how many of its own spell them. It is read as a string of
/// JSON or CSV, within `depth` such strings. An encoded byte begins with one of `percents`.
fn escaped_match(text: &[u8], secret: &[u8], depth: u32, percents: &[&str]) -> (usize, usize) {
    let (mut found, mut at) = (0, 0);
    while let Some(&byte) = secret.get(found) {
        let (rest, wanted) = (&text[at..], &secret[found..]);
        // A page shows a run of spaces as one.
        let squeezed = (found > 0 && byte == b' ' && secret[found - 1] == b' ').then_some(0);
        let single = || {
            Some((1, quoted_mark(rest, byte, depth).or_else(|| spelling(rest, byte, percents)).or(squeezed)?))
        };
        let letter = code_unit_escape(rest, wanted)
            .or_else(|| html_reference(rest, wanted))
            .or_else(single)
            .or_else(|| latin_escape(rest, wanted, percents));
        let Some((bytes, length)) = letter else { break };
        (found, at) = (found + bytes, at + length);
    }
    (found, at)
}

/// The length of a mark that stands behind backslashes, or twice.
fn quoted_mark(text: &[u8], mark: u8, depth: u32) -> Option<usize> {
    let most = (1 << depth) - 1;
    let backslashes = text.iter().take(most).take_while(|byte| **byte == b'\\').count();
    let doubled = (depth > 0 && mark == b'"' && text.starts_with(b"\"\"")).then_some(2);
    (backslashes > 0 && mark.is_ascii_punctuation() && text.get(backslashes) == Some(&mark))
        .then_some(backslashes + 1)
        .or(doubled)
}

/// A page in Latin-1 puts an accented letter into an address as one byte.
fn latin_escape(text: &[u8], secret: &[u8], percents: &[&str]) -> Option<(usize, usize)> {
    let letter = text.starts_with(b"%").then(|| secret.utf8_chunks().next()?.valid().chars().next())??;
    Some((letter.len_utf8(), spelling(text, u8::try_from(letter).ok()?, percents)?))
}

/// The same for one letter that JSON spells as `\u00e9`, or as two such escapes.
fn code_unit_escape(text: &[u8], secret: &[u8]) -> Option<(usize, usize)> {
    let letter = text.starts_with(b"\\u").then(|| secret.utf8_chunks().next()?.valid().chars().next())??;
    let escaped: String =
        letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    text.get(..escaped.len())?
        .eq_ignore_ascii_case(escaped.as_bytes())
        .then_some((letter.len_utf8(), escaped.len()))
}

/// The same for one that HTML spells by its number, as `&#xE9;` or `&#233;`, or by a name such as `&eacute;`. Any name
/// passes for a letter beyond ASCII, so that no table of them is needed.
fn html_reference(text: &[u8], secret: &[u8]) -> Option<(usize, usize)> {
    let length = text.strip_prefix(b"&")?.iter().take(LONGEST_REFERENCE).position(|byte| *byte == b';')?;
    let (name, letter) =
        (str::from_utf8(&text[1..=length]).ok()?, secret.utf8_chunks().next()?.valid().chars().next()?);
    let is_it = match name.strip_prefix('#') {
        Some(number) => {
            let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
            u32::from_str_radix(digits, radix) == Ok(letter.into())
        }
        None => !letter.is_ascii() && name.bytes().all(|byte| byte.is_ascii_alphanumeric()),
    };
    is_it.then_some((letter.len_utf8(), length + 2))
}

/// The length of the spelling of `byte` with which the text begins. An address within an address is encoded twice.
fn spelling(text: &[u8], byte: u8, percents: &[&str]) -> Option<usize> {
    let encoded = |start: &str| {
        let digits = str::from_utf8(text.strip_prefix(start.as_bytes())?.get(..2)?).ok()?;
        (u8::from_str_radix(digits, 16) == Ok(byte)).then_some(start.len() + 2)
    };
    let mut escapes = ESCAPES.iter().filter(|(plain, _)| *plain == byte).flat_map(|(_, escapes)| *escapes);
    let escaped = escapes.find(|escape| text.starts_with(escape.as_bytes())).map(|escape| escape.len());
    percents.iter().copied().find_map(encoded).or(escaped).or((text.first() == Some(&byte)).then_some(1))
}
