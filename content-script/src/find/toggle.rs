//! Knows the controls that a click turns on and off. Another row may find one in the other state.

use web_sys::Element;

use crate::dom::control::CONTROL;
use crate::dom::node::{self, is};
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

/// The state that a click on `element` leads to, if that is sure. A pressed button that is not the only one may stay pressed.
pub fn turns(element: &Element) -> Option<bool> {
    let toggle = of(element)?;
    let is_one_of_several =
        is(&toggle, "[aria-pressed]") && node::root(&toggle).select("[aria-pressed]").count() > 1;
    match is_on(&toggle) {
        true => (!is_one_of_several && !may_be_highlight(&toggle)).then_some(false),
        false => Some(true),
    }
}

/// A toggle as it stands just before a press, after which the page shows what the press meant.
pub struct Turning {
    toggle: Element,
    was_on: bool,
    chosen_beside: Vec<Element>,
}

impl Turning {
    pub fn before_press(element: &Element) -> Option<Self> {
        let toggle = of(element).filter(|toggle| !(is_on(toggle) && may_be_highlight(toggle)))?;
        let list = tree::closest(&toggle, "[aria-multiselectable=true]");
        let options = list.map(|list| tree::inside(&list, "[role=option]")).unwrap_or_default();
        let chosen_beside = options.into_iter().filter(|other| *other != toggle && is_on(other)).collect();
        Some(Self { was_on: is_on(&toggle), toggle, chosen_beside })
    }

    pub fn has_turned(&self) -> bool {
        is_on(&self.toggle) != self.was_on
    }

    /// Its new state, unless the press has done more, and taken the choice from another option.
    pub fn outcome(&self) -> Option<bool> {
        self.chosen_beside.iter().all(is_on).then_some(!self.was_on)
    }
}
