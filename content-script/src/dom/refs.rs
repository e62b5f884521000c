//! Gives elements their refs. A ref keeps no element alive, and is never given out twice.

use std::cell::{Cell, RefCell};

use js_sys::Map;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use wu_core::{Failure, reference, text};

use super::ids::ElementIds;

/// Entries of collected elements are swept out when the table has doubled, from this size on.
const FIRST_SWEEP: u32 = 1024;

#[wasm_bindgen]
extern "C" {
    type WeakRef;
    #[wasm_bindgen(constructor)]
    fn new(element: &Element) -> WeakRef;
    #[wasm_bindgen(method, js_name = deref)]
    fn element(this: &WeakRef) -> Option<Element>;
}

#[derive(Default)]
pub struct Refs {
    prefix: RefCell<Option<String>>,
    numbers: ElementIds,
    elements: Map,
    next_sweep: Cell<u32>,
}

impl Refs {
    pub fn prefix(&self) -> Option<String> {
        self.prefix.borrow().clone()
    }

    pub fn set_prefix(&self, prefix: String) {
        self.prefix.replace(Some(prefix));
    }

    /// Returns the element's ref, and assigns one if it has none.
    pub fn of(&self, element: &Element) -> String {
        let number = self.numbers.known(element).unwrap_or_else(|| self.add(element));
        format!("@{}{number}", self.prefix.borrow().as_deref().unwrap_or_default())
    }

    pub fn resolve(&self, selector: &str) -> Result<Element, Failure> {
        let Some((letters, number)) = reference::parse(selector) else {
            let selector = text::quote(&text::cut(selector, 100));
            return Err(Failure::invalid_params(format!("{selector} is not a ref such as @e12")));
        };
        let entry = self.elements.get(&number.into());
        let is_ours = self.prefix() == Some(letters) && !entry.is_undefined();
        let element = is_ours.then(|| entry.unchecked_into::<WeakRef>().element()).flatten();
        element.filter(is_in_this_document).ok_or_else(|| Failure::stale_ref(selector.trim()))
    }

    fn add(&self, element: &Element) -> u32 {
        let number = self.numbers.of(element);
        self.elements.set(&number.into(), &WeakRef::new(element));
        if number >= self.next_sweep.get().max(FIRST_SWEEP) {
            self.sweep();
            self.next_sweep.set(number + self.elements.size().max(FIRST_SWEEP));
        }
        number
    }

    fn sweep(&self) {
        self.elements.for_each(&mut |entry, number| {
            if entry.unchecked_into::<WeakRef>().element().is_none() {
                self.elements.delete(&number);
            }
        });
    }
}

/// A form's fields can shadow its properties, but never with `false` or another document.
fn is_in_this_document(element: &Element) -> bool {
    let is_ours = |owner: web_sys::Document| {
        owner == gloo_utils::document() || owner.node_type() != web_sys::Node::DOCUMENT_NODE
    };
    element.is_connected() && element.owner_document().is_some_and(is_ours)
}
