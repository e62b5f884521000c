//! The one door through which text leaves the extension: every result, failure, log entry, question and page event
//! passes [`Secrets`], so no tool masks for itself.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::matching::whole_matches;
use crate::{Failure, mask, text};

/// Short enough for the limit on a result, at four tokens a character.
const LONGEST_REASON: usize = 4_000;

/// The values that a step knows to be secret. The secret parts of addresses are hidden even where it knows none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Secrets {
    spellings: Vec<String>,
}

impl Secrets {
    /// Each value is looked for as it is, as JSON quotes it, and as an address encodes it.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a String>) -> Self {
        let spell = |secret: &String| {
            [secret.clone(), text::quote(secret).trim_matches('"').into(), text::percent_encoded(secret)]
        };
        Self { spellings: values.into_iter().flat_map(spell).filter(|each| !each.is_empty()).collect() }
    }

    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = mask::urls(text);
        for secret in &self.spellings {
            let places: Vec<_> = whole_matches(&text, secret).collect();
            for at in places.into_iter().rev() {
                text.to_mut().replace_range(at..at + secret.len(), mask::FILLED);
            }
        }
        text
    }

    pub fn hide_in(&self, json: &mut Value) {
        let mut pending = vec![json];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => {
                    if let Cow::Owned(hidden) = self.hide(text) {
                        *text = hidden;
                    }
                }
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending.extend(fields.values_mut()),
                Value::Null | Value::Bool(_) | Value::Number(_) => {}
            }
        }
    }

    /// Hides the secrets in every text of a structure. It is None if that leaves no valid structure.
    pub fn hidden<T: Serialize + DeserializeOwned>(&self, structure: &T) -> Option<T> {
        let mut json = json!(structure);
        self.hide_in(&mut json);
        serde_json::from_value(json).ok()
    }

    /// A failure as it may leave the extension: without secrets, and short.
    pub fn failure(&self, failure: Failure) -> Failure {
        let bounded = |words: &str| text::cut(&self.hide(words), LONGEST_REASON).into_owned();
        Failure { reason: bounded(&failure.reason), hint: failure.hint.as_deref().map(bounded), ..failure }
    }
}
