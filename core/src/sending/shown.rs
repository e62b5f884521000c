//! A held write as the user sees it: its address and its fields, with secrets masked.

use serde::{Deserialize, Serialize};

use super::ruling::HeldWrite;
use crate::write::Write;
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
    /// `write` is this one, as the ledger has it.
    pub fn shown(&self, write: &Write, site: &Origin) -> ShownWrite {
        let content = self.told.content.clone().unwrap_or_default();
        // A link has its fields in its address.
        let query = url::Url::parse(&write.url).ok().filter(|_| write.method == "GET");
        let fields: Vec<_> =
            query.iter().flat_map(|url| url.query_pairs().into_owned()).chain(content.values()).collect();
        let shown = |(name, value): &(String, String)| {
            (text::cut(name, NAME_CHARS).into(), text::cut(&self.masked(name, value), VALUE_CHARS).into())
        };
        ShownWrite {
            line: mask::urls(&write.request_line()).into(),
            rule: write.rule(site),
            fields: fields.iter().take(MOST_FIELDS).map(shown).collect(),
            more_fields: fields.len().saturating_sub(MOST_FIELDS),
            bytes: content.bytes,
        }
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
