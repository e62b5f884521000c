//! Describes an element for a message, in the outline's notation.

use web_sys::Element;
use wu_core::outline::line::Line;
use wu_core::text;
use wu_core::text::{cut, squeeze};

use super::{name, role, seen, states, value};
use crate::dom::control::tag_and_id;
use crate::dom::facts::Facts;
use crate::dom::node::attribute_text;
use crate::dom::text::inner_text;
use crate::page::Page;

const BRIEF_CHARS: usize = 80;

/// Spells the element's outline line with its ref. An element with no name shows its text instead.
pub fn describe(page: &Page, element: &Element) -> String {
    let facts = Facts::of(element);
    let role = role::of(&facts);
    let mut line = line(&facts, role, name::of(&facts, role));
    if line.name.is_empty() && line.value.is_empty() {
        line.name = seen::opening_text(element);
    }
    for part in [&mut line.name, &mut line.value] {
        *part = text::cut(part, BRIEF_CHARS).into_owned();
    }
    Line { reference: Some(page.refs.of(element)), ..line }.spelled()
}

pub fn line(facts: &Facts, role: Option<&'static str>, name: String) -> Line {
    let value = value::of(facts, role).unwrap_or_default();
    Line { role: role.unwrap_or("generic"), name, states: states::of(facts), value, ..Line::default() }
}

pub fn caption(element: &Element) -> String {
    Some(name::of_element(element))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| squeeze(&inner_text(element)))
}

/// Names an element in a message, both as the outline does and as CSS would.
pub fn mention(page: &Page, element: &Element) -> String {
    let mut css = tag_and_id(element);
    if !css.contains('#') {
        let classes = attribute_text(element, "class");
        css.extend(classes.split_whitespace().take(2).map(|class| format!(".{}", cut(class, 40))));
    }
    format!("{} ({css})", cut(describe(page, element).trim(), 200))
}
