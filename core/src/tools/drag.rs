//! `browser_drag`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, PageHears, Sensitive, SiteSource, ToolFacts, require,
    require_selector,
};
use crate::Permission;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Drag {
    pub selector: String,
    pub to: Option<String>,
    pub dx: Option<f64>,
    pub dy: Option<f64>,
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

impl Definition for Drag {
    type Output = Dragged;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_drag",
        description: "Drag an element onto the selector in to, or by dx and dy pixels.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
    };

    fn check(&self) -> Result<(), &'static str> {
        require_selector(&self.selector)?;
        require(self.to.is_some() || self.dx.is_some() || self.dy.is_some(), "'to', 'dx' or 'dy' is required")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(Some(&self.selector), None)
    }
}
