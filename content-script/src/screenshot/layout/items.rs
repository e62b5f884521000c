//! Describes what an element lays out: its pseudo-elements, and its rendered text and children.

use std::cell::OnceCell;

use js_sys::JsString;
use web_sys::Element;

use crate::dom::node;
use crate::screenshot::frame::Space;
use crate::screenshot::geometry::Rect;
use crate::screenshot::style::Computed;
use crate::screenshot::survey::child_elements;

/// How many descendants of an inline element are searched for a block.
const BLOCK_SEARCH: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum BoxLevel {
    Inline,
    Block,
    Float,
    OutOfFlow,
}

pub enum Item {
    /// `host` is the style of a parent that has no box, such as a slot.
    Text {
        text: JsString,
        host: Option<Computed>,
        is_blank: bool,
    },
    Pseudo {
        style: Computed,
        level: BoxLevel,
        is_first: bool,
    },
    Element(Box<Child>),
}

pub struct Child {
    pub element: Element,
    pub style: Computed,
    pub display: String,
    pub position: String,
    pub level: BoxLevel,
    pub ordinal: Option<i32>,
    frame: OnceCell<Space>,
}

impl Child {
    pub fn new(element: Element) -> Self {
        let style = Computed::of(&element);
        let (display, position) = (style.get("display"), style.get("position"));
        let level = level(&style, &display, &position);
        Self { element, style, display, position, level, ordinal: None, frame: OnceCell::new() }
    }

    pub fn frame(&self, parent: &Space) -> &Space {
        self.frame.get_or_init(|| Space::of(&self.element, &self.style, parent.to_screen))
    }

    pub fn is(&self, name: &str) -> bool {
        node::tag_name(&self.element) == name
    }

    pub fn rect(&self) -> Rect {
        Rect::of(&self.element)
    }

    /// An inline element around blocks, as most custom elements are, is laid out like a block.
    pub fn wraps_blocks(&self) -> bool {
        if self.display != "inline" || self.is("svg") {
            return false;
        }
        let mut inlines = vec![self.element.clone()];
        let mut searched = 0;
        while let Some(inline) = inlines.pop() {
            for child in child_elements(&inline).take(BLOCK_SEARCH - searched).map(Self::new) {
                searched += 1;
                match child.display.as_str() {
                    "none" => {}
                    "inline" | "contents" if !child.is("svg") => inlines.push(child.element),
                    _ if child.level == BoxLevel::Block => return true,
                    _ => {}
                }
            }
        }
        false
    }
}

impl Item {
    pub fn child(&self) -> Option<&Child> {
        if let Self::Element(child) = self { Some(child) } else { None }
    }

    pub fn is_block(&self) -> bool {
        self.child().is_some_and(|child| child.level == BoxLevel::Block)
    }

    /// Whether it makes a line, or is a pseudo-element that takes room as one would.
    pub fn takes_a_line(&self) -> bool {
        match self {
            Self::Text { is_blank, .. } => !is_blank,
            Self::Pseudo { level, .. } => *level != BoxLevel::OutOfFlow,
            Self::Element(child) => child.level == BoxLevel::Inline,
        }
    }

    /// Whether its place can be measured, or does not depend on its siblings.
    pub fn is_measurable(&self) -> bool {
        self.child().is_some() || !self.takes_a_line()
    }
}

pub fn level(style: &Computed, display: &str, position: &str) -> BoxLevel {
    if matches!(position, "absolute" | "fixed") {
        BoxLevel::OutOfFlow
    } else if display.contains("inline") || display.starts_with("ruby") || display == "math" {
        BoxLevel::Inline
    } else if style.get("float") != "none" {
        BoxLevel::Float
    } else {
        BoxLevel::Block
    }
}
