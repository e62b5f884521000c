//! `browser_read`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts, number,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Read {
    /// Only this subtree
    pub selector: Option<String>,
    /// Only lines with these words
    pub query: Option<String>,
    /// Tokens; 0 is no limit
    #[serde(default = "number::<4000>")]
    pub budget: u32,
    /// Continues a cut read
    pub cursor: Option<String>,
    /// Add links' addresses
    #[serde(default)]
    pub urls: bool,
    /// csv is for a selected table
    #[serde(default)]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Outline,
    Csv,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadText {
    pub outline: String,
}

impl Definition for Read {
    type Output = ReadText;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_read",
        description: "The page as an outline of its text and controls. Each control has a ref such as @e12, \
            which any tool takes as selector.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Text("outline"),
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.selector.as_deref(), None)
    }
}
