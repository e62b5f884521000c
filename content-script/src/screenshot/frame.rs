//! Works out where a box is within its parent. The browser only says where it is on the screen, so transforms
//! are undone here.

use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::geometry::{Offset, Rect};
use super::style::{Computed, lengths};

#[wasm_bindgen]
extern "C" {
    type DOMMatrix;
    #[wasm_bindgen(constructor, catch)]
    fn new(transform: &str) -> Result<DOMMatrix, JsValue>;
    #[wasm_bindgen(method, js_name = toFloat64Array)]
    fn numbers(this: &DOMMatrix) -> js_sys::Float64Array;
}

/// The linear part of a 2D transform: CSS's `a`, `b`, `c` and `d`.
#[derive(Clone, Copy, PartialEq)]
pub struct Matrix(pub [f64; 4]);

impl Matrix {
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0]);

    fn apply(self, (x, y): Offset) -> Offset {
        let [a, b, c, d] = self.0;
        (a * x + c * y, b * x + d * y)
    }

    pub fn undo(self, (x, y): Offset) -> Offset {
        let [a, b, c, d] = self.0;
        let determinant = a * d - b * c;
        if determinant == 0.0 {
            (x, y)
        } else {
            ((d * x - c * y) / determinant, (a * y - b * x) / determinant)
        }
    }

    fn after(self, Self([a, b, c, d]): Self) -> Self {
        let ((a, b), (c, d)) = (self.apply((a, b)), self.apply((c, d)));
        Self([a, b, c, d])
    }
}

/// An element's border box as layout made it, before any transform.
#[derive(Clone, Copy)]
pub struct Space {
    /// The size is in the element's own pixels, which `zoom` makes larger than its parent's.
    pub width: f64,
    pub height: f64,
    pub zoom: f64,
    /// Maps the element's own pixels to the screen's.
    pub to_screen: Matrix,
    /// The centre on the screen, which under any transform is that of the bounding rectangle.
    centre: Offset,
    /// How far the element's own transform moves its centre.
    shift: Offset,
}

impl Space {
    pub fn plain(rect: Rect) -> Self {
        let Rect { width, height, .. } = rect;
        Self {
            width,
            height,
            zoom: 1.0,
            to_screen: Matrix::IDENTITY,
            centre: rect.centre(),
            shift: (0.0, 0.0),
        }
    }

    pub fn of(element: &Element, style: &Computed, outer: Matrix) -> Self {
        let mut frame = Self::plain(Rect::of(element));
        frame.zoom = Some(style.px("zoom")).filter(|&zoom| zoom > 0.0).unwrap_or(1.0);
        frame.to_screen = outer.after(Matrix([frame.zoom, 0.0, 0.0, frame.zoom]));
        // Transforms do not apply to inline boxes, whose computed width is `auto`.
        let transform = Transform::of(style).filter(|_| style.get("width") != "auto");
        if let Some(transform) = &transform {
            frame.to_screen = frame.to_screen.after(transform.linear);
        }
        if frame.to_screen != Matrix::IDENTITY {
            (frame.width, frame.height) =
                style.border_box().unwrap_or(frame.to_screen.undo((frame.width, frame.height)));
        }
        frame.shift =
            transform.map_or(frame.shift, |transform| transform.shift(style, (frame.width, frame.height)));
        frame
    }

    /// Gives the top left corner, measured from that of `parent` and in its pixels.
    pub fn offset_in(&self, parent: &Self) -> Offset {
        let (x, y) =
            parent.to_screen.undo((self.centre.0 - parent.centre.0, self.centre.1 - parent.centre.1));
        (
            x + parent.width / 2.0 - (self.shift.0 + self.width / 2.0) * self.zoom,
            y + parent.height / 2.0 - (self.shift.1 + self.height / 2.0) * self.zoom,
        )
    }
}

/// An element's `translate`, `rotate`, `scale` and `transform` together.
struct Transform {
    linear: Matrix,
    moved: Offset,
    translate: String,
}

impl Transform {
    fn of(style: &Computed) -> Option<Self> {
        if !style.is_transformed() {
            return None;
        }
        let set = |name| Some(style.get(name)).filter(|value| value != "none");
        let function = |name| set(name).map(|value| format!("{name}({}) ", value.replace(' ', ",")));
        let list =
            [function("rotate"), function("scale"), set("transform")].map(Option::unwrap_or_default).concat();
        let numbers = DOMMatrix::new(&list).or_else(|_| DOMMatrix::new("")).ok()?.numbers();
        let [a, b, c, d, x, y] = [0, 1, 4, 5, 12, 13].map(|index| numbers.get_index(index));
        Some(Self {
            linear: Matrix([a, b, c, d]),
            moved: (x, y),
            translate: set("translate").unwrap_or_default(),
        })
    }

    fn shift(&self, style: &Computed, (width, height): Offset) -> Offset {
        let origin = lengths(&style.get("transform-origin"), (width, height));
        let translate = lengths(&self.translate, (width, height));
        let arm = (width / 2.0 - origin.0, height / 2.0 - origin.1);
        let (x, y) = self.linear.apply(arm);
        (x - arm.0 + self.moved.0 + translate.0, y - arm.1 + self.moved.1 + translate.1)
    }
}
