//! Describes an element whose children are laid out, and where each of them goes.

use super::items::{Child, Item};
use crate::dom::node;
use crate::screenshot::frame::Space;
use crate::screenshot::geometry::{Offset, px};
use crate::screenshot::style::Computed;
use crate::screenshot::survey::Survey;

pub enum LayoutStep {
    Markup(String),
    Paint(Item, Placement),
}

pub enum Placement {
    /// The box goes on a line or floats, by its own margins.
    InFlow,
    /// A flex, grid, column or table layout places the box, and then it moves as `position: sticky` did.
    AsItem(Offset),
    /// These declarations put the box where it was measured.
    Measured(String),
}

pub struct Container<'a> {
    pub element: &'a web_sys::Element,
    pub style: &'a Computed,
    pub display: &'a str,
    pub frame: &'a Space,
    /// The content box's top left corner within the frame, after scrolling.
    pub origin: Offset,
    pub survey: &'a Survey,
    /// Copy all children, shown or not, because they decide where a line's baseline is.
    pub whole: bool,
}

/// A grid whose items all start at its corner, so that their margins are their coordinates.
/// Unlike absolute positioning, this keeps the order in which they are painted.
pub const ONE_CELL: &str = "grid;grid-template:100%/100%;";

impl Placement {
    pub fn in_cell((x, y): Offset) -> Self {
        Self::Measured(format!("grid-area:1/1;place-self:start left;margin:{} 0 0 {};", px(y), px(x)))
    }
}

impl Container<'_> {
    pub fn aligns_content(&self) -> bool {
        self.display == "table-cell" || self.is("button") || self.style.get("align-content") != "normal"
    }

    pub fn is(&self, name: &str) -> bool {
        node::tag_name(self.element) == name
    }

    pub fn keeps(&self, child: &Child) -> bool {
        self.whole || self.survey.shows(&child.element)
    }

    /// Gives a child's frame, and its offset from the corner of the content box.
    pub fn measure(&self, child: &Child) -> (Space, Offset) {
        let frame = *child.frame(self.frame);
        let (x, y) = frame.offset_in(self.frame);
        (frame, (x - self.origin.0, y - self.origin.1))
    }
}
