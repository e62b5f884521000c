//! Finds the form that an element belongs to.

use wasm_bindgen::JsCast;
use web_sys::Element;
use webext::js;

use super::tree;

/// The form that a control is sent with.
pub fn form_owner(control: &Element) -> Option<Element> {
    js::get(control, "form").dyn_into().ok()
}

/// The same, or for a widget that a script draws, the form that it stands in.
pub fn form_of(element: &Element) -> Option<Element> {
    form_owner(element).or_else(|| tree::closest(element, "form"))
}
