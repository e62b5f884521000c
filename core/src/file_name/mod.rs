//! The name under which a file is saved. A page or its server proposes it, so it may be any text.

pub mod header;

use percent_encoding::percent_decode_str;
use url::Url;

const STEM_BYTES: usize = 150;
const EXTENSION_BYTES: usize = 20;
/// Windows opens a device for these, whatever follows.
const DEVICES: [&str; 4] = ["CON", "PRN", "AUX", "NUL"];
/// Where an address ends in one of these and its answer is of another type, Chromium names the file by that type.
const DOCUMENTS: [&str; 8] = ["pdf", "csv", "txt", "png", "jpg", "jpeg", "gif", "webp"];
/// A program that is given one of these names expects that format, and no other.
const STRICT_FORMATS: [&str; 10] = ["xlsx", "xls", "ods", "pdf", "png", "jpg", "jpeg", "gif", "webp", "svg"];
/// How a web page starts, much as in https://mimesniff.spec.whatwg.org/#identifying-a-resource-with-an-unknown-mime-type.
const PAGE_TAGS: [&str; 12] =
    ["!doctype html", "html", "head", "body", "meta", "title", "script", "div", "h1", "p", "br", "b"];

/// One plain, visible name on any system. `copy` counts the names that were taken already.
pub fn safe(proposed: &str, copy: u32) -> String {
    let is_harmful = |character: char| {
        character.is_control()
            || "<>:\"|?*".contains(character)
            || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = proposed.rsplit(['/', '\\']).next().unwrap_or_default().replace(is_harmful, "_");
    let name = name.trim_start_matches(['.', ' ', '-', '~']).trim_end_matches(['.', ' ']);
    let dot = name.rfind(".tar.").or(name.rfind('.')).filter(|dot| name.len() - dot <= EXTENSION_BYTES);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let stem = &stem
        [..(0..=STEM_BYTES.min(stem.len())).rfind(|&end| stem.is_char_boundary(end)).unwrap_or_default()];
    let first = stem.split('.').next().unwrap_or_default().trim().to_ascii_uppercase();
    let is_port = ["COM", "LPT"].iter().any(|port| {
        first.strip_prefix(port).is_some_and(|number| number.len() == 1 && number.parse::<u8>().is_ok())
    });
    let prefix = if stem.is_empty() {
        "download"
    } else if is_port || DEVICES.contains(&first.as_str()) {
        "_"
    } else {
        ""
    };
    let number = if copy == 0 { String::new() } else { format!(" ({copy})") };
    format!("{prefix}{}{number}{extension}", stem.trim_end_matches(['.', ' ']))
}

/// The last part of an address's path.
pub fn of_url(url: &str) -> String {
    let url = Url::parse(url).ok();
    let last = url.as_ref().and_then(|url| url.path_segments()?.next_back());
    percent_decode_str(last.unwrap_or_default()).decode_utf8_lossy().into()
}

/// The caller's name for a file that is written as `format`, less any promise of another format.
pub fn written_as(name: &str, format: &str) -> String {
    match name.rsplit_once('.') {
        Some((stem, own)) if has_extension(name, &STRICT_FORMATS) && !own.eq_ignore_ascii_case(format) => {
            format!("{stem}.{format}")
        }
        _ => name.into(),
    }
}

pub fn is_document(name: &str) -> bool {
    has_extension(name, &DOCUMENTS)
}

pub fn is_web_page(name: &str) -> bool {
    has_extension(name, &["html", "htm", "xhtml", "shtml"])
}

/// Whether a file that begins with these bytes is a web page under the name of something else. Its server's
/// `Content-Type` cannot tell, since many call every file HTML.
pub fn hides_web_page(name: &str, start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start).to_ascii_lowercase();
    let mut rest = start.trim_start_matches('\u{feff}').trim_start();
    while let Some((_, after)) = [("<!--", "-->"), ("<?xml", "?>")]
        .iter()
        .find_map(|(opening, end)| rest.strip_prefix(opening)?.split_once(end))
    {
        rest = after.trim_start();
    }
    let tag = rest.strip_prefix('<').unwrap_or_default();
    let opens =
        |known: &&str| tag.strip_prefix(known).is_some_and(|rest| rest.starts_with([' ', '>', '\r', '\n']));
    !is_web_page(name) && PAGE_TAGS.iter().any(opens)
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|each| own.eq_ignore_ascii_case(each)))
}
