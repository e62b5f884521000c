//! Knows the controls that a click turns on and off. Another row may find one in the other state.

use web_sys::Element;

use crate::dom::control::CONTROL;
use crate::dom::node::is;
use crate::dom::tree;

/// These are boxes that a script draws.
pub const DRAWN_BOX: &str = ":is([role=checkbox],[role=switch]):not(input)";
const OTHER: &str = "[role=menuitemcheckbox],[aria-pressed],[aria-multiselectable=true] [role=option]";
const ON: &str =
    "[aria-checked=true],[aria-pressed=true],[aria-selected=true]:not([aria-checked],[aria-pressed])";
pub const MIXED: &str = "[aria-checked=mixed],[aria-pressed=mixed]";

pub fn is_on(control: &Element) -> bool {
    is(control, ON)
}

/// The toggle that a click on `element` goes to.
pub fn of(element: &Element) -> Option<Element> {
    tree::closest(element, CONTROL)
        .filter(|control| (is(control, DRAWN_BOX) || is(control, OTHER)) && !is(control, MIXED))
}

/// Some lists mark the option under the pointer as others mark a chosen one.
pub fn may_be_highlight(toggle: &Element) -> bool {
    is(toggle, "[role=option]:not([aria-checked])")
}

/// The state that a click on `element` leads to, if that is sure. A pressed button among others may well stay pressed.
pub fn turns(element: &Element) -> Option<bool> {
    let toggle = of(element)?;
    let is_in_group = is(&toggle, "[aria-pressed] ~ [aria-pressed],[aria-pressed]:has(~ [aria-pressed])");
    match is_on(&toggle) {
        true => (!is_in_group && !may_be_highlight(&toggle)).then_some(false),
        false => Some(true),
    }
}
