//! `browser_screenshot`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Screenshot {
    pub selector: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub format: String,
    pub base64: String,
    #[serde(rename = "sizeKB")]
    pub size_kb: u32,
    /// What could not be drawn.
    pub omitted: Vec<String>,
}

impl Definition for Screenshot {
    type Output = Image;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_screenshot",
        description: "A PNG of the viewport or an element, redrawn from the DOM.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Image("base64"),
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.selector.as_deref(), None)
    }
}
