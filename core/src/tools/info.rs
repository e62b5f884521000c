use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
};
use crate::{Permission, Permissions};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Info {
    /// Of a store value
    pub path: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageInfo {
    pub url: String,
    pub title: String,
    pub viewport: Viewport,
    pub apps: Vec<App>,
    pub store_keys: Vec<String>,
    pub network_requests: u32,
    pub console_messages: u32,
    pub console_errors: u32,
    pub permissions: Permissions,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page_actions: Option<usize>,
    /// The names of the site's recipes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recipes: Vec<String>,
    /// The names that `{{secret:NAME}}` takes on this site.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    /// What the store has at `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct App {
    pub name: String,
    pub mounted: bool,
}

impl Definition for Info {
    type Output = PageInfo;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_info",
        description: "The page's URL, title, permissions and log counts.",
        effect: Effect::Looks,
        needs: &[Permission::ReadStore],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Page
    }
}
