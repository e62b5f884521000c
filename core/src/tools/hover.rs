//! `browser_hover`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts,
    require_selector_or_text,
};
use crate::Permission;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hover {
    pub selector: Option<String>,
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hovered {
    pub hovered: String,
    pub text: String,
}

impl Definition for Hover {
    type Output = Hovered;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_hover",
        description: "Move the pointer onto an element.",
        effect: Effect::Moves,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_selector_or_text(&self.selector, &self.text)
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.selector.as_deref(), self.text.as_deref())
    }
}
