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

/// The first of a form's submit buttons that shows.
pub fn default_button(form: &Element) -> Option<Element> {
    let buttons = super::node::root(form)
        .select("button:not([type=button],[type=reset]),input:is([type=submit],[type=image])");
    buttons.iter().filter(|button| form_owner(button).as_ref() == Some(form)).find(super::layout::is_visible)
}
