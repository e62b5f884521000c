//! The text of `browser_read` and of `changes`. The content script builds a document's lines; the
//! worker joins the frames' lines, filters them and cuts them to the budget.

pub mod builder;
pub mod changes;
pub mod colour;
pub mod css;
pub mod fold;
pub mod formula;
pub mod hint;
pub mod hover;
pub mod invisible;
pub mod line;
pub mod paging;
mod pairing;
pub mod prose;
pub mod query;
pub mod roles;
pub mod table;
pub mod tokens;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the worker asks of one document.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OutlineRequest {
    pub urls: bool,
    pub format: Format,
    /// Whether an editor may be given the keys that make it tell its whole text.
    pub may_press_keys: bool,
    /// With no element named, only the page's own content is read.
    pub wants_content: bool,
    /// How far to read, or None for all lines.
    pub reach: Option<Reach>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Outline,
    Csv,
    Text,
}

/// How far a read must get: past `lines`, and then on for `tokens`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    pub lines: usize,
    pub tokens: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct DocumentOutline {
    pub title: String,
    pub url: String,
    pub notes: Vec<String>,
    /// Each line ends with `\n`.
    pub text: String,
    /// The index of each frame's line, and the frame's ref.
    pub frames: Vec<(usize, String)>,
    /// The index of each landmark's line, and its line for the map. One that the read did not
    /// reach has the index after the last line.
    pub landmarks: Vec<(usize, String)>,
    /// The read stopped, some way past its reach.
    pub is_partial: bool,
}
