//! `browser_click`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog::DialogAnswer;
use super::facts::{
    Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts, number,
    require_selector_or_text,
};
use crate::Permission;
use crate::keys::Modifier;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    /// @ref or CSS
    pub selector: Option<String>,
    /// Visible text or label
    pub text: Option<String>,
    #[serde(default)]
    pub button: Button,
    #[serde(default = "number::<1>")]
    #[schemars(range(min = 1, max = 10))]
    pub count: u32,
    #[serde(default)]
    pub modifiers: Vec<Modifier>,
    /// Click only to reach this state
    pub checked: Option<bool>,
    pub dialog: Option<DialogAnswer>,
    pub prompt_text: Option<String>,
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
    /// `tag#id`.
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

impl Definition for Click {
    type Output = Clicked;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_click",
        description: "Click an element. dialog answers a confirm or prompt that it raises. Like every action, \
            it returns the page's changes, the writes that it sent, and what a form rejected.",
        effect: Effect::Acts,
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
