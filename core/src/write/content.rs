//! What a write carries, as a list of named values.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::token::is_token;
use crate::text;

const NAME_CHARS: usize = 100;
const SHORTEST_TELLING: usize = 3;
const MOST_WORDS: usize = 30;
/// From here on, the byte that gives a text's length does not show that its message is binary.
const SHORTEST_PRINTABLE_LENGTH: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Content {
    /// The value of its `Content-Type` header.
    #[serde(rename = "type")]
    pub kind: String,
    /// It is empty where there are `fields`, and where it is too long to show.
    pub body: String,
    pub fields: Vec<(String, String)>,
    pub bytes: u64,
    /// The name and value of the button that submitted it.
    pub submitter: Option<(String, String)>,
}

impl Content {
    pub fn is_too_long(&self) -> bool {
        self.bytes > 0 && self.body.is_empty() && self.fields.is_empty()
    }

    pub fn is_json(&self) -> bool {
        self.body.trim_start().starts_with(['{', '['])
    }

    /// A member of JSON is named by its path. A body that has no fields is one value, with no name.
    pub fn values(&self) -> Vec<(String, String)> {
        let mut fields = self.fields.clone();
        match serde_json::from_str(&self.body) {
            _ if self.body.is_empty() => {}
            Ok(json) => flatten(String::new(), json, &mut fields),
            Err(_) if self.kind.contains("urlencoded") => {
                fields.extend(url::form_urlencoded::parse(self.body.as_bytes()).into_owned())
            }
            Err(_) => fields.push((String::new(), self.body.clone())),
        }
        fields
    }
}

/// The values of a write, made ready to be searched. A page may escape a value, wrap it in markup or punctuate it
/// otherwise, so only its words are looked for.
pub struct Carrier {
    words: Vec<Vec<String>>,
    numbers: Vec<f64>,
    /// Each value as it is, with whether it is plainly binary. There a length or a tag may read as a letter and run into a text.
    raw: Vec<(String, bool)>,
}

impl Carrier {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a str>) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        Self {
            words: values
                .iter()
                .map(|value| words(value))
                .chain(values.iter().filter_map(|value| Some(words(&unescaped(value)?))))
                .chain(values.iter().filter_map(|value| Some(words(&moment_apart(value)?))))
                .collect(),
            numbers: values.iter().filter_map(|value| value.parse().ok()).collect(),
            raw: values.iter().map(|value| ((*value).into(), is_binary(value))).collect(),
        }
    }

    /// An editor may rework a long text, so this goes by its start.
    pub fn carries(&self, value: &str) -> bool {
        self.has_words_of(value, MOST_WORDS)
    }

    pub fn carries_whole(&self, value: &str) -> bool {
        self.has_words_of(value, usize::MAX)
    }

    fn has_words_of(&self, value: &str, most: usize) -> bool {
        let all = words(value);
        // Other letters may have become entities or escapes.
        let plain: Vec<_> = all.iter().filter(|word| word.is_ascii()).collect();
        let sought = if plain.iter().map(|word| word.len()).sum::<usize>() >= SHORTEST_TELLING {
            plain
        } else {
            all.iter().collect()
        };
        // A page sends 12.50 as 12.5.
        let is_number = (value.contains('.') || !is_telling(value))
            && value.parse().is_ok_and(|number| self.numbers.contains(&number));
        let is_inside = |(sent, is_binary): &(String, bool)| {
            (*is_binary || value.len() >= SHORTEST_PRINTABLE_LENGTH) && sent.contains(value.trim())
        };
        is_number
            || (is_telling(value) && self.raw.iter().any(is_inside))
            || self.words.iter().any(|sent| {
                let mut rest = sent.iter();
                sought.iter().take(most).all(|word| rest.any(|other| other == *word))
                    || (sent.len() <= MOST_WORDS && sent.concat() == all.concat())
            })
    }
}

pub fn is_binary(text: &str) -> bool {
    text.contains(|letter: char| {
        (letter.is_control() && !letter.is_whitespace()) || letter == char::REPLACEMENT_CHARACTER
    })
}

/// A page renews a token before it tries a write again, so no token counts.
pub fn digest(values: &[(String, String)]) -> u32 {
    let counts = |name: &str| !is_token(name) && !name.to_ascii_lowercase().ends_with("token");
    let parts =
        values.iter().filter(|(name, _)| counts(name)).flat_map(|(name, value)| [name.as_str(), value]);
    text::fingerprint(&parts.collect::<Vec<_>>())
}

/// A field may hold a whole form or a JSON text, whose escapes would run into its words.
fn unescaped(value: &str) -> Option<String> {
    value.contains(['%', '\\']).then(|| {
        let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned();
        ["\\n", "\\r", "\\t"].iter().fold(decoded, |text, escape| text.replace(escape, " "))
    })
}

/// A field for a date and a time sends a T where a space was typed.
fn moment_apart(value: &str) -> Option<String> {
    (value.get(10..11) == Some("T") && value.get(13..14) == Some(":")).then(|| value.replacen('T', " ", 1))
}

/// Whether a value is unlikely to stand in a write by chance, as a small number or "yes" would.
pub fn is_telling(value: &str) -> bool {
    let letters = words(value).concat();
    letters.len() >= SHORTEST_TELLING
        && !["true", "false", "yes", "off", "null", "none"].contains(&letters.as_str())
}

/// The runs of letters and digits in a text, in lower case.
pub fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// serde_json bounds the depth.
fn flatten(path: String, json: Value, fields: &mut Vec<(String, String)>) {
    let below = |name: &dyn std::fmt::Display| {
        if path.is_empty() { name.to_string() } else { format!("{path}.{name}") }
    };
    match json {
        Value::Object(members) if !members.is_empty() => members
            .into_iter()
            .for_each(|(name, member)| flatten(below(&text::cut(&name, NAME_CHARS)), member, fields)),
        Value::Array(items) if !items.is_empty() => {
            items.into_iter().enumerate().for_each(|(place, item)| flatten(below(&place), item, fields))
        }
        Value::String(text) => fields.push((path, text)),
        other => fields.push((path, other.to_string())),
    }
}
