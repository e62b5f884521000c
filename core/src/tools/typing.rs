//! `browser_type`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog::DialogAnswer;
use super::facts::{
    Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts, require_selector,
};
use crate::Permission;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Type {
    pub selector: String,
    pub text: String,
    #[serde(default)]
    pub clear: bool,
    /// Then press Enter
    #[serde(default)]
    pub submit: bool,
    pub dialog: Option<DialogAnswer>,
    pub prompt_text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Typed {
    pub selector: String,
    /// `[filled]` for a secret field.
    pub typed: String,
    pub current_value: String,
    pub submitted: bool,
}

impl Definition for Type {
    type Output = Typed;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_type",
        description: "Appends text to a field or editor, unless clear is true. Dates and times take \
            2031-02-28 and 17:45.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::AllBut(&["selector", "clear", "submit", "dialog"]),
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_selector(&self.selector)
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(Some(&self.selector), None)
    }
}
