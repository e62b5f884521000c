//! Collects the states that an outline line shows in brackets.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlOptionElement};

use crate::dom::facts::Facts;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::is;
use crate::dom::{secret, tree};

/// ARIA states that show when they are `true`.
const FLAGS: [(Attr, &str); 6] = [
    (Attr::AriaSelected, "selected"),
    (Attr::AriaDisabled, "disabled"),
    (Attr::AriaRequired, "required"),
    (Attr::AriaReadonly, "readonly"),
    (Attr::AriaMultiselectable, "multiple"),
    (Attr::AriaBusy, "busy"),
];

/// These input types are shown as a state, because the role does not say what they take.
const KINDS: [&str; 7] = ["file", "date", "time", "datetime-local", "month", "week", "color"];

pub fn of(facts: &Facts) -> Vec<&'static str> {
    let mut states = Vec::new();
    let mut add = |state: &'static str| {
        if !states.contains(&state) {
            states.push(state);
        }
    };
    let is_natively_checkable = native(facts, &mut add);
    if !facts.has_aria() {
        return states;
    }
    let keyword = |name| facts.text(name).map(|value| value.trim_ascii().to_ascii_lowercase());
    for (name, state) in [(Attr::AriaChecked, "checked"), (Attr::AriaPressed, "pressed")] {
        match keyword(name).as_deref() {
            _ if is_natively_checkable => {}
            Some("true") => add(state),
            Some("mixed") => add("mixed"),
            _ => {}
        }
    }
    match keyword(Attr::AriaExpanded).as_deref() {
        Some("true") => add("expanded"),
        Some("false") => add("collapsed"),
        _ => {}
    }
    match keyword(Attr::AriaSort).as_deref() {
        Some("ascending") => add("ascending"),
        Some("descending") => add("descending"),
        _ => {}
    }
    for (name, state) in FLAGS {
        if facts.is(name, "true") {
            add(state);
        }
    }
    for (name, state) in [(Attr::AriaInvalid, "invalid"), (Attr::AriaCurrent, "current")] {
        if keyword(name).is_some_and(|value| value != "false") {
            add(state);
        }
    }
    states
}

/// Adds the states that HTML gives, and returns whether the element is a native box that can be ticked.
fn native(facts: &Facts, add: &mut dyn FnMut(&'static str)) -> bool {
    let element = &facts.element;
    let mut is_checkable = false;
    match facts.tag {
        Tag::Summary => {
            let is_open = tree::parent(element).is_some_and(|details| Facts::new(details).has(Attr::Open));
            add(if is_open { "expanded" } else { "collapsed" });
            return false;
        }
        Tag::Option => {
            let is_secret = || tree::ancestors(element).take(2).any(|select| secret::is_secret(&select));
            if facts.html(Tag::Option).is_some_and(HtmlOptionElement::selected) && !is_secret() {
                add("selected");
            }
        }
        Tag::Input => {
            let Some(input) = facts.input() else { return false };
            let kind = input.type_();
            is_checkable = kind == "checkbox" || kind == "radio";
            if kind == "checkbox" && input.indeterminate() {
                add("mixed");
            } else if is_checkable && input.checked() {
                add("checked");
            }
            KINDS.into_iter().filter(|known| *known == kind).for_each(&mut *add);
        }
        Tag::Button | Tag::Select | Tag::Textarea | Tag::Optgroup | Tag::Fieldset => {}
        _ if facts.has(Attr::Disabled) => {}
        _ => return false,
    }
    if is(element, ":disabled") {
        add("disabled");
    }
    if matches!(facts.tag, Tag::Input | Tag::Select | Tag::Textarea) {
        for (name, state) in
            [(Attr::Required, "required"), (Attr::Readonly, "readonly"), (Attr::Multiple, "multiple")]
        {
            if facts.has(name) {
                add(state);
            }
        }
        if is_invalid(element) {
            add("invalid");
        }
    }
    is_checkable
}

/// A required field that is still empty is not wrong until the user has tried to send it.
fn is_invalid(field: &Element) -> bool {
    is(field, ":invalid")
        && (!field.unchecked_ref::<web_sys::HtmlInputElement>().validity().value_missing()
            || is(field, ":user-invalid"))
}
