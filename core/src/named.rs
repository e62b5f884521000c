//! An element in the page's own words.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedElement {
    pub role: String,
    pub name: String,
    /// The words that tell its row, or other part of the page, from the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    #[serde(default, skip_serializing_if = "Part::is_row")]
    pub part: Part,
}

/// What `within` names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    #[default]
    Row,
    Item,
    Dialog,
    Section,
}

impl Part {
    fn is_row(&self) -> bool {
        *self == Self::Row
    }
}
