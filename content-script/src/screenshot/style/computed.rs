//! Reads an element's computed style, property by property.

use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::screenshot::geometry::Offset;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Computed;

    #[wasm_bindgen(js_namespace = window, js_name = getComputedStyle)]
    fn computed(element: &Element) -> Computed;
    #[wasm_bindgen(js_namespace = window, js_name = getComputedStyle)]
    fn computed_pseudo(element: &Element, pseudo: &str) -> Computed;

    #[wasm_bindgen(method, js_name = getPropertyValue)]
    pub fn get(this: &Computed, name: &str) -> String;
    #[wasm_bindgen(method, js_name = getPropertyValue)]
    pub fn js(this: &Computed, name: &str) -> JsString;
    #[wasm_bindgen(method, js_name = getPropertyValue)]
    pub fn by_key(this: &Computed, name: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = parseFloat)]
    fn leading_number(text: &JsString) -> f64;
}

impl Computed {
    pub fn of(element: &Element) -> Self {
        computed(element)
    }

    pub fn of_pseudo(element: &Element, pseudo: &str) -> Self {
        computed_pseudo(element, pseudo)
    }

    /// Reads a length in pixels. A keyword gives zero.
    pub fn px(&self, name: &str) -> f64 {
        Some(leading_number(&self.js(name))).filter(|number| number.is_finite()).unwrap_or_default()
    }

    pub fn border(&self, side: &str) -> f64 {
        self.px(&format!("border-{side}-width"))
    }

    pub fn padding(&self, side: &str) -> f64 {
        self.px(&format!("padding-{side}"))
    }

    /// Gives None for an inline box, which has no size of its own.
    pub fn border_box(&self) -> Option<Offset> {
        let is_content_box = self.get("box-sizing") == "content-box";
        let edge = |side| if is_content_box { self.border(side) + self.padding(side) } else { 0.0 };
        let size = (
            self.px("width") + edge("left") + edge("right"),
            self.px("height") + edge("top") + edge("bottom"),
        );
        (self.get("width") != "auto").then_some(size)
    }
}

/// The first two lengths of a value such as `10px 50%`, in a box of the given size.
pub fn lengths(value: &str, (width, height): Offset) -> Offset {
    let mut parts = value.split(' ');
    let mut next = |whole: f64| {
        let part = parts.next().unwrap_or_default();
        let number = Some(js_sys::parse_float(part)).filter(|number| number.is_finite()).unwrap_or_default();
        if part.ends_with('%') { number * whole / 100.0 } else { number }
    };
    (next(width), next(height))
}
