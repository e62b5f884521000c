//! The one door through which text leaves the extension: every result, failure, log entry, question and page event
//! passes [`Secrets`], so no tool masks for itself.

pub mod given;
mod search;

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Failure, Origin, mask, text};

/// Short enough for the limit on a result, at four tokens a character.
const LONGEST_REASON: usize = 4_000;
/// A shorter one would be found in texts that have nothing to do with it.
const SHORTEST_KNOWN: usize = 4;
const MOST_KNOWN: usize = 200;

/// The values that a step knows to be secret. The secret parts of addresses are hidden even where it knows none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets(Vec<String>);

/// The secrets that commands have been given, and that have been typed into secret fields, each with its site.
#[derive(Debug, Default)]
pub struct KnownSecrets(Vec<(Origin, String)>);

impl KnownSecrets {
    pub fn add(&mut self, origin: &Origin, value: &str) {
        if value.len() >= SHORTEST_KNOWN {
            self.0.retain(|known| (&known.0, known.1.as_str()) != (origin, value));
            self.0.insert(0, (origin.clone(), value.into()));
            self.0.truncate(MOST_KNOWN);
        }
    }

    pub fn forget(&mut self, origin: &Origin) {
        self.0.retain(|(own, _)| own != origin);
    }

    pub fn all(&self) -> Secrets {
        Secrets::of(self.0.iter().map(|(_, value)| value))
    }

    /// Only these may go to a page, or be hidden from it: else it could test guesses at another site's.
    pub fn of_site(&self, origin: Option<&Origin>) -> Secrets {
        Secrets::of(self.0.iter().filter(|(own, _)| Some(own) == origin).map(|(_, value)| value))
    }
}

impl Secrets {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a String>) -> Self {
        Self(values.into_iter().filter(|value| !value.is_empty()).cloned().collect())
    }

    pub fn and(mut self, more: &Self) -> Self {
        self.0.extend_from_slice(&more.0);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes out the known secrets, and leaves addresses as they are.
    pub fn take_out<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut places: Vec<_> = self.0.iter().flat_map(|secret| search::places(text, secret)).collect();
        places.sort_by_key(|place| place.start);
        let (mut hidden, mut copied) = (String::new(), 0);
        for place in places {
            if place.start >= copied {
                hidden.extend([&text[copied..place.start], mask::FILLED]);
            }
            copied = copied.max(place.end);
        }
        if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(hidden + &text[copied..]) }
    }

    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.take_out(text) {
            Cow::Borrowed(text) => mask::urls(text),
            Cow::Owned(text) => Cow::Owned(mask::urls(&text).into_owned()),
        }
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
                // A page may keep a PIN as a number.
                Value::Number(number)
                    if self
                        .0
                        .iter()
                        .any(|secret| secret.len() >= SHORTEST_KNOWN && *secret == number.to_string()) =>
                {
                    *value = mask::FILLED.into();
                }
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => {
                    self.hide_in_names(fields);
                    pending.extend(fields.values_mut());
                }
                Value::Null | Value::Bool(_) | Value::Number(_) => {}
            }
        }
    }

    /// A name of letters alone stays, since it may be a member of our own, and a password such as "text" must not break a result.
    fn hide_in_names(&self, fields: &mut Map<String, Value>) {
        let hidden = |name: &str| match self.take_out(name) {
            Cow::Owned(hidden) if !name.bytes().all(|byte| byte.is_ascii_alphabetic()) => Some(hidden),
            _ => None,
        };
        if !self.is_empty() && fields.keys().any(|name| hidden(name).is_some()) {
            let members = std::mem::take(fields).into_iter();
            *fields = members.map(|(name, member)| (hidden(&name).unwrap_or(name), member)).collect();
        }
    }

    /// Hides the secrets in every text of a structure.
    pub fn hidden<T: Serialize + DeserializeOwned>(&self, structure: &T) -> Option<T> {
        let mut json = json!(structure);
        self.hide_in(&mut json);
        T::deserialize(&json).ok().or_else(|| {
            // A password such as "secret" is also the name of a variant, which must stay.
            let mut plain = json!(structure);
            for pointer in changed_texts(&plain, &json, "") {
                let earlier =
                    std::mem::replace(plain.pointer_mut(&pointer)?, json.pointer(&pointer)?.clone());
                if T::deserialize(&plain).is_err() {
                    *plain.pointer_mut(&pointer)? = earlier;
                }
            }
            T::deserialize(&plain).ok()
        })
    }

    /// A failure as it may leave the extension: without secrets, and short.
    pub fn failure(&self, failure: Failure) -> Failure {
        let bounded = |words: &str| text::cut(&self.hide(words), LONGEST_REASON).into_owned();
        Failure {
            reason: bounded(&failure.reason),
            hint: failure.hint.as_deref().map(bounded),
            field: failure.field.as_deref().map(|field| self.hide(field).into()),
            stop: failure.stop.as_ref().and_then(|stop| self.hidden(stop)),
            page_says: failure.page_says.as_deref().map(|words| bounded(words).into()),
            earlier_results: failure.earlier_results.as_deref().map(|lines| self.take_out(lines).into()),
            ..failure
        }
    }
}

/// The JSON pointers at which two values of one shape differ.
fn changed_texts(one: &Value, other: &Value, pointer: &str) -> Vec<String> {
    match one {
        _ if one == other => Vec::new(),
        Value::Array(items) => (0..items.len())
            .flat_map(|place| changed_texts(&one[place], &other[place], &format!("{pointer}/{place}")))
            .collect(),
        Value::Object(members) => members
            .keys()
            .flat_map(|name| {
                let step = name.replace('~', "~0").replace('/', "~1");
                changed_texts(&one[name], &other[name], &format!("{pointer}/{step}"))
            })
            .collect(),
        _ => vec![pointer.into()],
    }
}
