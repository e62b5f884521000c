//! Cuts, quotes and hashes text.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// `text` as one segment or one parameter of an address.
pub fn percent_encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// At most `chars` characters of `text`, the last of them `…` if some were dropped.
pub fn cut(text: &str, chars: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start).skip(chars.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(last), Some(_)) => Cow::Owned(format!("{}…", &text[..last])),
        _ => Cow::Borrowed(text),
    }
}

/// A page's message or address, cut to the length at which callers get it.
pub fn brief(text: &str) -> String {
    cut(text, crate::limits::MESSAGE_CHARS).into_owned()
}

/// `text` as a JSON string, so that it stays text wherever it is written.
pub fn quote(text: &str) -> String {
    let mut quoted = String::new();
    push_quoted(&mut quoted, text);
    quoted
}

pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Appends `text` as a JSON string. Unlike serde_json, this also escapes Unicode's own line ends,
/// at which some readers split, and it is quick enough for the content script.
pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    let mut copied = 0;
    for (at, byte) in text.bytes().enumerate() {
        if !matches!(byte, 0..0x20 | b'"' | b'\\' | 0xc2 | 0xe2) {
            continue;
        }
        let Some(special) = text[at..].chars().next() else { continue };
        if special > '\\' && !matches!(special, '\u{85}' | '\u{2028}' | '\u{2029}') {
            continue;
        }
        out.push_str(&text[copied..at]);
        copied = at + special.len_utf8();
        match special {
            '"' | '\\' => out.extend(['\\', special]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ => out.push_str(&format!("\\u{:04x}", u32::from(special))),
        }
    }
    out.push_str(&text[copied..]);
    out.push('"');
}

/// The FNV-1a hash of some texts, one after another.
pub fn fingerprint(texts: &[&str]) -> u32 {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    texts.iter().flat_map(|text| text.bytes()).fold(0x811c_9dc5, step)
}
