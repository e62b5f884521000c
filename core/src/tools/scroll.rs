use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, number,
};
use crate::tools::element::{ElementQuery, require_both_or_neither};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scroll {
    pub direction: Direction,
    pub selector: Option<String>,
    #[serde(default = "number::<500>")]
    pub amount: u32,
    pub within: Option<String>,
    pub role: Option<String>,
    pub x: Option<f64>,
    pub y: Option<f64>,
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
    /// The distance moved is given only if it differs from `amount`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved: Option<i32>,
}

impl Scroll {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role)
            .at(self.x.filter(|_| [self.x, self.y] != [Some(0.0); 2]), self.y)
    }
}

impl Definition for Scroll {
    type Output = Scrolled;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_scroll",
        description: "Scroll the page or an element.",
        effect: Effect::Moves,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_both_or_neither(self.x, self.y)
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
