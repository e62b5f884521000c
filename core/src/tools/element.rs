//! Holds what a caller gives to name an element.

use serde::{Deserialize, Serialize};

use crate::reference;
use crate::text::{cut, quote};

/// This selector names the focused element, even in a window that is not in front.
pub const FOCUS: &str = ":focus";

/// A query's texts are trimmed, and none is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ElementQuery {
    pub selector: Option<String>,
    pub text: Option<String>,
    pub label: Option<String>,
    pub within: Option<String>,
    pub role: Option<String>,
    /// The position counts from the element's top left corner, or from the viewport's if no element is named.
    pub position: Option<[f64; 2]>,
}

type Given<'a> = &'a Option<String>;

impl ElementQuery {
    pub fn new(selector: Given, within: Given, role: Given) -> Self {
        let role = given(role).map(|role| role.to_ascii_lowercase());
        Self { selector: given(selector), within: given(within), role, ..Self::default() }
    }

    pub fn of_selector(selector: &str) -> Self {
        Self::new(&Some(selector.into()), &None, &None)
    }

    pub fn with_text(self, text: Given) -> Self {
        Self { text: given(text), ..self }
    }

    pub fn with_label(self, label: Given) -> Self {
        Self { label: given(label), ..self }
    }

    /// Adds a position. Two zeros beside an element are ignored, because some models fill them in.
    pub fn at(self, x: Option<f64>, y: Option<f64>) -> Self {
        let position =
            x.zip(y).map(|(x, y)| [x, y]).filter(|position| *position != [0.0, 0.0] || !self.names_element());
        Self { position, ..self }
    }

    /// Whether the query says what to look for, and not only where.
    pub fn names_target(&self) -> bool {
        self.selector.is_some() || self.text.is_some() || self.label.is_some() || self.role.is_some()
    }

    pub fn names_element(&self) -> bool {
        self.names_target() || self.within.is_some()
    }

    /// Finds the ref that tells which document the query is about.
    pub fn reference(&self) -> Option<&str> {
        [&self.selector, &self.within]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .find(|name| reference::parse(name).is_some())
    }

    /// Spells the query for a message.
    pub fn describe(&self) -> String {
        let quoted = |kind: &str, words: Given| {
            words.as_ref().map(|words| format!("{kind} {}", quote(&cut(words, 200))))
        };
        let names = [
            self.selector.as_ref().map(|selector| cut(selector, 200).into()),
            quoted("text", &self.text),
            quoted("label", &self.label),
        ];
        let names = Some(names.into_iter().flatten().collect::<Vec<_>>().join(" or "))
            .filter(|names| !names.is_empty());
        [names, quoted("role", &self.role), quoted("within", &self.within)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn require_selector(&self) -> Result<(), &'static str> {
        if self.names_target() { Ok(()) } else { Err("'selector' is required") }
    }

    pub fn require_selector_or_text(&self) -> Result<(), &'static str> {
        if self.names_element() || self.position.is_some() {
            Ok(())
        } else {
            Err("'selector' or 'text' is required")
        }
    }
}

pub fn require_both_or_neither(x: Option<f64>, y: Option<f64>) -> Result<(), &'static str> {
    if x.is_some() == y.is_some() { Ok(()) } else { Err("'x' and 'y' go together") }
}

fn given(text: Given) -> Option<String> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
}
