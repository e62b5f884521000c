//! What a write carries, as a list of named values.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text;

const NAME_CHARS: usize = 100;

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
}

impl Content {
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

    /// Whether it has any of the values, whole or as far as it has been typed. A small number is likelier to be a counter.
    pub fn carries<'a>(&self, values: impl IntoIterator<Item = &'a str>) -> bool {
        let fields = self.values();
        let is_telling = |sent: &str| sent.len() > 3 || sent.contains(|mark: char| !mark.is_ascii_digit());
        values.into_iter().any(|value| {
            fields
                .iter()
                .any(|(_, sent)| sent.contains(value) || (value.starts_with(sent) && is_telling(sent)))
        })
    }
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
