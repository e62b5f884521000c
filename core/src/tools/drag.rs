use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};
use crate::keys::Modifier;
use crate::tools::element::{ElementQuery, require_both_or_neither};
use crate::{Permission, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Drag {
    pub selector: Option<String>,
    pub to: Option<String>,
    pub dx: Option<f64>,
    pub dy: Option<f64>,
    pub within: Option<String>,
    pub role: Option<String>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    #[serde(default)]
    pub path: Vec<Vec<f64>>,
    #[serde(default)]
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dragged {
    pub dragged: String,
    pub by: DragKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DragKind {
    #[serde(rename = "drag and drop")]
    DragAndDrop,
    #[serde(rename = "pointer")]
    Pointer,
}

impl Drag {
    pub fn query(&self) -> ElementQuery {
        let query = ElementQuery::new(&self.selector, &self.within, &self.role).at(self.x, self.y);
        let first = self.path.first().and_then(|point| point.as_slice().try_into().ok());
        let is_filler = first.is_some() && query.position == Some([0.0, 0.0]);
        ElementQuery { position: query.position.filter(|_| !is_filler).or(first), ..query }
    }
}

impl Definition for Drag {
    type Output = Dragged;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_drag",
        description: "Drag onto the selector in to, by dx and dy, or along a path of [x, y].",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_both_or_neither(self.x, self.y)?;
        require(self.path.len() <= limits::PATH_POINTS, "'path' is over the limit of 500 points")?;
        require(self.path.iter().all(|point| point.len() == 2), "each point of 'path' is [x, y]")?;
        require(self.query().require_selector_or_text().is_ok(), "'selector' is required")?;
        require(
            self.to.is_some() || self.dx.is_some() || self.dy.is_some() || !self.path.is_empty(),
            "'to', 'dx' or 'dy' is required",
        )
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}
