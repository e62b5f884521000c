//! Measures rectangles on the screen, and writes lengths as CSS.

use wasm_bindgen::prelude::*;
use web_sys::{DomRect, DomRectList, Element, Node};

use crate::dom::layout;

#[wasm_bindgen]
extern "C" {
    // This goes through the prototype, which a form's fields cannot shadow.
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "getClientRects"], js_name = call)]
    fn client_rects(element: &Element) -> DomRectList;
}

pub type Offset = (f64, f64);

/// A CSS length. It is rounded up, since layout rounds down and a box 1/64 px too narrow wraps its text.
pub fn px(length: f64) -> String {
    number(length + 0.001) + "px"
}

/// Writes four decimals by hand, because Rust's float formatting is large, and slow as JavaScript.
pub fn number(value: f64) -> String {
    let sign = if value < 0.0 { "-" } else { "" };
    format!("{sign}{}.{:04}", value.abs() as u32, (value.abs().fract() * 10_000.0) as u32)
}

pub fn is_in_pieces(element: &Element) -> bool {
    client_rects(element).length() > 1
}

/// A rectangle in the viewport's CSS pixels.
#[derive(Clone, Copy, Default)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn of(element: &Element) -> Self {
        layout::bounds(element).into()
    }

    pub fn of_contents(node: &Node) -> Option<Self> {
        let range = gloo_utils::document().create_range().ok()?;
        range.select_node_contents(node).ok()?;
        Some(range.get_bounding_client_rect().into())
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Offset {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0.0 || self.height <= 0.0
    }

    pub fn grown(self, by: f64) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            width: self.width + 2.0 * by,
            height: self.height + 2.0 * by,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.top <= other.bottom()
            && other.top <= self.bottom()
            && self.left <= other.right()
            && other.left <= self.right()
    }

    pub fn css(self) -> String {
        let [left, top, width, height] = [self.left, self.top, self.width, self.height].map(px);
        format!(
            "position:absolute;box-sizing:border-box;left:{left};top:{top};width:{width};height:{height};"
        )
    }
}

impl From<DomRect> for Rect {
    fn from(rect: DomRect) -> Self {
        Self { left: rect.x(), top: rect.y(), width: rect.width(), height: rect.height() }
    }
}
