use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, TabPurpose, ToolFacts,
    require,
};
use crate::Permission;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tabs {
    pub op: TabOp,
    pub url: Option<String>,
    pub tab: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TabOp {
    List,
    Open,
    Select,
    Close,
    Back,
    Forward,
    Reload,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TabsDone {
    Listed {
        tabs: Vec<ListedTab>,
        hidden: usize,
    },
    /// It was opened, selected or loaded. Its address and title are among the effects.
    Reached {
        tab: i32,
    },
    Closed {
        closed: i32,
        #[serde(skip_serializing_if = "Option::is_none")]
        current: Option<i32>,
    },
    /// The address to open was a download, so there is no tab.
    Downloaded {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedTab {
    pub tab: i32,
    pub url: String,
    pub title: String,
    pub active: bool,
    pub current: bool,
}

impl Definition for Tabs {
    type Output = TabsDone;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_tabs",
        description: "Tabs of the sites that are on. open and select set the tab where tools work.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::Parameters,
        is_open_to_pages: false,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Nothing,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        require(self.op != TabOp::Open || self.url.is_some(), "'url' is required")?;
        require(self.op != TabOp::Select || self.tab.is_some(), "'tab' is required")
    }

    fn destination(&self) -> Destination<'_> {
        let purpose = match self.op {
            TabOp::List => return Destination::Nowhere,
            TabOp::Open => return Destination::Address { url: self.url.as_deref().unwrap_or_default() },
            TabOp::Select => TabPurpose::Select,
            TabOp::Close => TabPurpose::Close,
            TabOp::Back => TabPurpose::Back,
            TabOp::Forward | TabOp::Reload => TabPurpose::Load,
        };
        Destination::Tab { id: self.tab, purpose }
    }
}
