use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, number,
};
use crate::outline::Format;
use crate::tools::element::ElementQuery;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Read {
    pub selector: Option<String>,
    /// Only lines with these words
    pub query: Option<String>,
    /// Tokens; 0 is no limit
    #[serde(default = "number::<4000>")]
    pub budget: u32,
    pub cursor: Option<String>,
    /// Of links
    #[serde(default)]
    pub urls: bool,
    /// text is exact, as for an editor
    #[serde(default)]
    pub format: Format,
    pub within: Option<String>,
    pub role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadText {
    pub outline: String,
}

impl Read {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role)
    }
}

impl Definition for Read {
    type Output = ReadText;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_read",
        description: "The page as an outline. Each control has a ref such as @e12, \
            which any tool takes as selector.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Text("outline"),
        in_recipe: InRecipe::Output,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
