//! Knows the controls that a click turns on and off. Another row may find one in the other state.

use web_sys::Element;
use wu_core::recipe::toggled::Toggled;

use crate::dom::control::CONTROL;
use crate::dom::node::{self, Scope, is};
use crate::dom::tree;

/// These are boxes that a script draws.
pub const DRAWN_BOX: &str = ":is([role=checkbox],[role=switch]):not(input)";
const BUTTON: &str = "[aria-pressed]";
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
pub fn turns(element: &Element) -> Option<Toggled> {
    let toggle = of(element)?;
    let is_one_of_several = is(&toggle, BUTTON) && node::root(&toggle).select(BUTTON).count() > 1;
    match is_on(&toggle) {
        true => (!is_one_of_several && !may_be_highlight(&toggle)).then_some(Toggled::Off),
        false => Some(Toggled::On),
    }
}

/// A toggle as it stands just before a press, after which the page shows whether the press turns it.
pub struct Turning {
    toggle: Element,
    was_on: bool,
    chosen_beside: Vec<Element>,
    /// The toggle buttons of its page, among which one that is drawn anew keeps its place.
    buttons: Vec<Element>,
    scope: Scope,
}

impl Turning {
    pub fn before_press(element: &Element) -> Option<Self> {
        let toggle = of(element).filter(|toggle| !(is_on(toggle) && may_be_highlight(toggle)))?;
        let scope = node::root(&toggle);
        Some(Self {
            was_on: is_on(&toggle),
            chosen_beside: chosen_beside(&toggle),
            buttons: scope.select(BUTTON).iter().collect(),
            scope,
            toggle,
        })
    }

    pub fn has_turned(&self) -> bool {
        let redrawn = || {
            let now: Vec<_> = self.scope.select(BUTTON).iter().collect();
            let place = self.buttons.iter().position(|button| *button == self.toggle)?;
            now.get(place).filter(|_| now.len() == self.buttons.len()).cloned()
        };
        let current = (!node::is_connected(&self.toggle)).then(redrawn).flatten();
        is_on(current.as_ref().unwrap_or(&self.toggle)) != self.was_on
    }

    /// For one that has turned.
    pub fn outcome(&self) -> Toggled {
        match self.was_on {
            true => Toggled::Off,
            false if self.chosen_beside.iter().all(is_on) => Toggled::On,
            false => Toggled::Alone,
        }
    }
}

/// The other chosen options of an option's multiple list.
pub fn chosen_beside(option: &Element) -> Vec<Element> {
    let list = tree::closest(option, "[aria-multiselectable=true]").filter(|_| is(option, "[role=option]"));
    let options = list.map(|list| tree::inside(&list, "[role=option]")).unwrap_or_default();
    options.into_iter().filter(|other| other != option && is_on(other)).collect()
}
