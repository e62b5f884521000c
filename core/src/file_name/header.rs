//! Reads the name in a `Content-Disposition` header as browsers do. Servers seldom keep to RFC 6266, so a strict parser
//! would lose names that a browser gives.

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use percent_encoding::percent_decode_str;

/// `header` has a character for each byte, as `fetch` gives it.
pub fn name(header: &str) -> Option<String> {
    let bytes: Vec<_> = header.chars().map(|byte| u8::try_from(byte).unwrap_or(b'_')).collect();
    let header = decode(UTF_8, &bytes).or_else(|| decode(WINDOWS_1252, &bytes))?;
    let read = |wanted: &str, decoded: fn(&str) -> Option<String>| {
        let values = parameters(&header).filter(|(name, _)| name.trim().eq_ignore_ascii_case(wanted));
        values.filter_map(|(_, value)| decoded(value.trim())).find(|name| !name.is_empty())
    };
    read("filename*", extended).or_else(|| read("filename", plain))
}

fn parameters(header: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends_parameter = move |character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && is_quoted && !is_escaped;
        character == ';' && !is_quoted
    };
    header.split(ends_parameter).filter_map(|parameter| parameter.split_once('='))
}

/// RFC 8187: `UTF-8'es'A%C3%B1o.pdf`.
fn extended(value: &str) -> Option<String> {
    let (charset, rest) = value.split_once('\'')?;
    let bytes: Vec<_> = percent_decode_str(rest.split_once('\'')?.1).collect();
    decode(Encoding::for_label(charset.as_bytes())?, &bytes)
}

fn plain(value: &str) -> Option<String> {
    let value = unquoted(value);
    if value.starts_with("=?") {
        return value.split_ascii_whitespace().map(encoded_word).collect();
    }
    percent_decode_str(&value).decode_utf8().ok().map(Into::into)
}

fn unquoted(value: &str) -> String {
    let Some(inner) = value.strip_prefix('"') else { return value.into() };
    let mut rest = inner.strip_suffix('"').unwrap_or(inner).chars();
    std::iter::from_fn(|| rest.next().and_then(|next| if next == '\\' { rest.next() } else { Some(next) }))
        .collect()
}

/// RFC 2047: `=?UTF-8?B?QcOxby5wZGY=?=`.
fn encoded_word(word: &str) -> Option<String> {
    let (charset, rest) = word.strip_prefix("=?")?.strip_suffix("?=")?.split_once('?')?;
    let bytes = match rest.split_once('?')? {
        ("B" | "b", text) => BASE64_STANDARD.decode(text).ok()?,
        ("Q" | "q", text) => {
            percent_decode_str(&text.replace('%', "%25").replace('=', "%").replace('_', " ")).collect()
        }
        _ => return None,
    };
    decode(Encoding::for_label(charset.as_bytes())?, &bytes)
}

fn decode(encoding: &'static Encoding, bytes: &[u8]) -> Option<String> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(Into::into)
}
