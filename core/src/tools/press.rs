use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog::DialogAnswer;
use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};
use crate::Permission;
use crate::tools::element::ElementQuery;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Press {
    pub key: String,
    pub selector: Option<String>,
    pub dialog: Option<DialogAnswer>,
    pub prompt_text: Option<String>,
    pub within: Option<String>,
    pub role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pressed {
    pub key: String,
    pub target: String,
    /// The line of the element that has the focus now, if the key moved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focused: Option<String>,
}

impl Press {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role)
    }
}

impl Definition for Press {
    type Output = Pressed;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_press",
        description: "Press a key (Enter, a, Control+a).",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::AllBut(&["selector", "clear", "submit", "dialog", "within", "role"]),
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        require(!self.key.is_empty(), "'key' is required")
    }

    fn destination(&self) -> Destination<'_> {
        if self.query().names_element() { Destination::element(self.query()) } else { Destination::Focus }
    }
}

/// Which suggestion Enter may take in a field that has been typed in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum EnterTakes {
    #[default]
    Any,
    /// The text is a row's value, and nobody will see what the key takes.
    Typed,
    /// The same where the key searched in the recording, so it may take no suggestion at all.
    TypedOrNone,
    /// The same where it saved or opened a record, after which a wrong suggestion cannot be told.
    TypedForGood,
}
