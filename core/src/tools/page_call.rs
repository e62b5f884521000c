use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
};
use crate::Permission;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PageCall {
    pub name: String,
    #[serde(default)]
    pub params: Map<String, Value>,
}

/// What the handler returned, which may be any JSON at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageValue(pub Value);

impl Definition for PageCall {
    type Output = PageValue;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_page_call",
        description: "Run one of the page's own actions.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Output,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::PageAction(&self.name)
    }
}
