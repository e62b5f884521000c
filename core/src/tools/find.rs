use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
};
use crate::tools::element::ElementQuery;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Find {
    pub selector: Option<String>,
    pub text: Option<String>,
    pub within: Option<String>,
    pub role: Option<String>,
    /// Give each element's cells, as an extract reads them
    #[serde(default)]
    pub cells: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Items {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    #[serde(rename = "ref")]
    pub reference: String,
    pub role: String,
    pub name: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<Vec<String>>,
}

impl Find {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role).with_text(&self.text)
    }
}

impl Definition for Find {
    type Output = Items;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_find",
        description: "Every visible element that fits, at once.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: false,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        self.query().require_selector()
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
