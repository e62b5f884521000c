//! `browser_upload`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts, require,
    require_selector,
};
use crate::Permission;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Upload {
    pub selector: String,
    pub paths: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Uploaded {
    pub uploaded: Vec<String>,
}

impl Definition for Upload {
    type Output = Uploaded;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_upload",
        description: "Give files to a file input or drop zone. They must be under a --files folder.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: false,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoParams,
        bulk: Bulk::Changes,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_selector(&self.selector)?;
        require(!self.paths.is_empty(), "'paths' must name a file")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(Some(&self.selector), None)
    }
}
