use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};
use crate::Permission;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Navigate {
    pub route: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Navigated {
    pub navigated: String,
}

impl Definition for Navigate {
    type Output = Navigated;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_navigate",
        description: "Go to a path or URL. Needs writeStore; else click a link or open a tab.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents, Permission::WriteStore],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        require(!self.route.is_empty(), "'route' is required")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Route(&self.route)
    }
}
