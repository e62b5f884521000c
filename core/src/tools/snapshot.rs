use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, number,
};
use crate::tools::element::ElementQuery;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    pub selector: Option<String>,
    #[serde(default = "number::<5>")]
    pub depth: u32,
    pub within: Option<String>,
    pub role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SnapshotText {
    pub snapshot: String,
}

impl Snapshot {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role)
    }
}

impl Definition for Snapshot {
    type Output = SnapshotText;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_snapshot",
        description: "The DOM's tags, ids and classes.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Text("snapshot"),
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
