use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog::DialogAnswer;
use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, number,
};
use crate::Permission;
use crate::keys::Modifier;
use crate::tools::element::{ElementQuery, require_both_or_neither};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    pub selector: Option<String>,
    pub text: Option<String>,
    #[serde(default)]
    pub button: Button,
    #[serde(default = "number::<1>")]
    #[schemars(range(min = 1, max = 10))]
    pub count: u32,
    #[serde(default)]
    pub modifiers: Vec<Modifier>,
    /// State to reach
    pub checked: Option<bool>,
    pub dialog: Option<DialogAnswer>,
    pub prompt_text: Option<String>,
    /// Text in its row, card or section
    pub within: Option<String>,
    pub role: Option<String>,
    pub x: Option<f64>,
    pub y: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clicked {
    /// The element is spelled as `tag#id`.
    pub clicked: String,
    pub text: String,
    pub rect: ClickedBox,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClickedBox {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Click {
    pub fn on(selector: String, checked: Option<bool>) -> Self {
        Self { selector: Some(selector), checked, count: 1, ..Self::default() }
    }
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role).with_text(&self.text).at(self.x, self.y)
    }
}

impl Definition for Click {
    type Output = Clicked;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_click",
        description: "Click by text, ref or CSS; within picks among look-alikes. x, y are pixels from its corner. dialog answers a confirm or prompt. Actions return what changed.",
        effect: Effect::Acts,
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
