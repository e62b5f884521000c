//! Gives elements lasting numbers, without keeping them alive.

use std::cell::Cell;

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = WeakMap)]
    type Numbers;
    #[wasm_bindgen(constructor, js_class = WeakMap)]
    fn new() -> Numbers;
    #[wasm_bindgen(method)]
    fn get(this: &Numbers, element: &Element) -> Option<u32>;
    #[wasm_bindgen(method)]
    fn set(this: &Numbers, element: &Element, number: u32);
}

pub struct ElementIds {
    numbers: Numbers,
    last: Cell<u32>,
}

impl Default for ElementIds {
    fn default() -> Self {
        Self { numbers: Numbers::new(), last: Cell::new(0) }
    }
}

impl ElementIds {
    pub fn known(&self, element: &Element) -> Option<u32> {
        self.numbers.get(element)
    }

    /// Returns the element's number, and assigns one if it has none. Numbers start at 1.
    pub fn of(&self, element: &Element) -> u32 {
        self.known(element).unwrap_or_else(|| {
            self.last.update(|last| last.wrapping_add(1));
            self.numbers.set(element, self.last.get());
            self.last.get()
        })
    }
}
