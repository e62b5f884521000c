use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
};
use crate::Permission;
use crate::tools::element::{ElementQuery, require_both_or_neither};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hover {
    pub selector: Option<String>,
    pub text: Option<String>,
    pub within: Option<String>,
    pub role: Option<String>,
    pub x: Option<f64>,
    pub y: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hovered {
    pub hovered: String,
    pub text: String,
}

impl Hover {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role).with_text(&self.text).at(self.x, self.y)
    }
}

impl Definition for Hover {
    type Output = Hovered;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_hover",
        description: "Hover over an element.",
        effect: Effect::Moves,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_both_or_neither(self.x, self.y)?;
        self.query().require_selector_or_text()
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
