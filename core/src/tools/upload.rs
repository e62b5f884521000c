use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};
use crate::Permission;
use crate::tools::element::ElementQuery;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Upload {
    pub selector: Option<String>,
    pub paths: Vec<String>,
    pub within: Option<String>,
    pub role: Option<String>,
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Uploaded {
    pub uploaded: Vec<String>,
}

impl Upload {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role).with_label(&self.label)
    }
}

impl Definition for Upload {
    type Output = Uploaded;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_upload",
        description: "Give files under a --files folder to an input, button or drop zone.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: false,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoParams,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        self.query().require_selector()?;
        require(!self.paths.is_empty(), "'paths' must name a file")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
