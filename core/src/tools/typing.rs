use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog::DialogAnswer;
use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
};
use crate::Permission;
use crate::tools::element::{ElementQuery, FOCUS};
use crate::tools::facts::require;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Type {
    pub selector: Option<String>,
    pub text: String,
    #[serde(default)]
    pub clear: bool,
    /// Then press Enter
    #[serde(default)]
    pub submit: bool,
    pub dialog: Option<DialogAnswer>,
    pub prompt_text: Option<String>,
    pub within: Option<String>,
    pub role: Option<String>,
    pub label: Option<String>,
    pub at: Option<Place>,
    /// Old text
    pub replace: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Typed {
    pub selector: String,
    /// A secret field shows `[filled]` instead of its text.
    pub typed: String,
    pub current_value: String,
    pub submitted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    End,
    Start,
    Caret,
}

impl Type {
    pub fn replacing(selector: String, text: &str) -> Self {
        Self { selector: Some(selector), text: text.into(), clear: true, ..Self::default() }
    }
    pub fn query(&self) -> ElementQuery {
        let query = ElementQuery::new(&self.selector, &self.within, &self.role).with_label(&self.label);
        if query.names_element() { query } else { ElementQuery::of_selector(FOCUS) }
    }
}

impl Definition for Type {
    type Output = Typed;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_type",
        description: "Appends text to a field or editor, unless clear. Dates: 2031-02-28, 17:45.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::AllBut(&[
            "selector", "clear", "submit", "dialog", "within", "role", "label", "at",
        ]),
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        self.query().require_selector()?;
        require(!self.clear || self.replace.is_none(), "'clear' and 'replace' exclude each other")
    }

    fn destination(&self) -> Destination<'_> {
        let query = self.query();
        if query.selector.as_deref() == Some(FOCUS) {
            Destination::Focus
        } else {
            Destination::element(query)
        }
    }
}
