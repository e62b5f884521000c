use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
};
use crate::page_action::PageAction;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PageTools {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageActions {
    pub tools: Vec<PageAction>,
}

impl Definition for PageTools {
    type Output = PageActions;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_page_tools",
        description: "List the page's own actions.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Page
    }
}
