use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
    require_file_name,
};
use crate::tools::element::ElementQuery;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Screenshot {
    pub selector: Option<String>,
    pub within: Option<String>,
    pub role: Option<String>,
    /// A file to save to
    pub out: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub format: String,
    /// It is empty where the picture went to the file at `path`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub base64: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(rename = "sizeKB")]
    pub size_kb: u32,
    /// What could not be drawn.
    pub omitted: Vec<String>,
    /// Pixels of the picture to one of the page, if it was scaled down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
}

impl Screenshot {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role)
    }
}

impl Definition for Screenshot {
    type Output = Image;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_screenshot",
        description: "Redraws the viewport or an element.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Image("base64"),
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_file_name(self.out.as_deref())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
