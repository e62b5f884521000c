//! `browser_scroll`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts, number,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scroll {
    pub direction: Direction,
    pub selector: Option<String>,
    /// Pixels
    #[serde(default = "number::<500>")]
    pub amount: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Top,
    Bottom,
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scrolled {
    pub scrolled: Direction,
    pub amount: u32,
    pub current_scroll: i32,
    pub at_end: bool,
    /// The distance, where it is not `amount`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved: Option<i32>,
}

impl Definition for Scroll {
    type Output = Scrolled;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_scroll",
        description: "Scroll the page, or the area that holds an element.",
        effect: Effect::Moves,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.selector.as_deref(), None)
    }
}
