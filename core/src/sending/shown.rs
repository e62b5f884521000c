//! A held write as the user sees it: its address and its fields, with secrets masked.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::held::HeldWrite;
use crate::{Origin, mask, text};

const MOST_FIELDS: usize = 200;
const NAME_CHARS: usize = 100;
const VALUE_CHARS: usize = 1_000;
/// A shorter secret would be found inside values that have nothing to do with it.
const SHORTEST_SOUGHT: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownWrite {
    /// Its method and address, as in `sent`.
    pub line: String,
    pub rule: String,
    /// A body that has no fields is one, with no name.
    pub fields: Vec<(String, String)>,
    pub more_fields: usize,
    pub bytes: u64,
}

impl HeldWrite {
    pub fn shown(&self, site: &Origin) -> ShownWrite {
        let url = self.url.split('#').next().unwrap_or_default();
        let address = url.strip_prefix(site.as_str()).filter(|path| path.starts_with('/')).unwrap_or(url);
        let fields = self.all_fields();
        let shown = |(name, value): &(String, String)| {
            (text::cut(name, NAME_CHARS).into(), text::cut(&self.masked(name, value), VALUE_CHARS).into())
        };
        ShownWrite {
            line: text::cut(&format!("{} {}", self.method, mask::urls(address)), 300).into(),
            rule: self.rule(site),
            fields: fields.iter().take(MOST_FIELDS).map(shown).collect(),
            more_fields: fields.len().saturating_sub(MOST_FIELDS),
            bytes: self.bytes,
        }
    }

    pub(super) fn all_fields(&self) -> Vec<(String, String)> {
        let mut fields = self.fields.clone();
        match serde_json::from_str(&self.body) {
            _ if self.body.is_empty() => {}
            Ok(json) => flatten(String::new(), json, &mut fields),
            Err(_) if self.content_type.contains("urlencoded") => {
                fields.extend(url::form_urlencoded::parse(self.body.as_bytes()).into_owned())
            }
            Err(_) => fields.push((String::new(), self.body.clone())),
        }
        fields
    }

    fn masked(&self, name: &str, value: &str) -> String {
        let is_secret =
            |hints: &str| hints.split_ascii_whitespace().any(|hint| mask::is_secret_field(hint, hint));
        let secrets = || self.typed.iter().filter(|(hints, _)| is_secret(hints)).map(|(_, typed)| typed);
        if !value.is_empty()
            && (mask::is_secret_name(name.as_bytes())
                || mask::is_card_number(value)
                || secrets().any(|secret| secret == value))
        {
            return mask::FILLED.into();
        }
        secrets()
            .filter(|secret| secret.len() >= SHORTEST_SOUGHT)
            .fold(mask::named_values(value), |value, secret| value.replace(secret, mask::FILLED))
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
