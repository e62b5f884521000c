use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Permission;
use crate::tools::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Download {
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFile {
    pub filename: String,
    pub path: String,
    pub bytes: u64,
    /// Its content is a web page, and its name says otherwise. A caller is told by a note.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hides_web_page: bool,
}

impl Definition for Download {
    type Output = SavedFile;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_download",
        description: "Save a URL to disk.",
        effect: Effect::Moves,
        needs: &[Permission::EmitEvents],
        site: SiteSource::Parameters,
        is_open_to_pages: false,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Nothing,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Output,
    };

    fn check(&self) -> Result<(), &'static str> {
        require(!self.url.trim().is_empty(), "'url' is required")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Address { url: &self.url }
    }
}
