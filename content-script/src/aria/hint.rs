//! Guesses what a control with no name is for, from its tooltip, its icon or the label beside it.

use wasm_bindgen::JsCast;
use web_sys::{Element, Node};
use webext::js;
use wu_core::outline::hint;

use crate::dom::control::{CONTROL, labelled_control};
use crate::dom::node::{self, NodeKind, attribute_text, is};
use crate::dom::text::inner_text;
use crate::dom::{editor, layout, tree};

const TOOLTIPS: [&str; 7] = [
    "title",
    "data-tooltip",
    "data-tip",
    "data-title",
    "data-original-title",
    "data-tippy-content",
    "aria-description",
];
const LONGEST_LABEL: usize = 60;

pub fn of(control: &Element, role: &str) -> Option<String> {
    let is_field = !matches!(role, "button" | "link" | "clickable" | "tab" | "menuitem");
    let inner = node::by_tag(control, "*").first(if is_field { 0 } else { 5 });
    let parts: Vec<_> = inner.chain([control.clone()]).collect();
    let tooltip = |part: &Element| {
        TOOLTIPS.iter().find_map(|name| hint::from_text(&node::attribute_named(part, name)?))
    };
    let may_follow = matches!(role, "checkbox" | "radio" | "switch");
    (parts.iter().find_map(tooltip))
        .or_else(|| parts.iter().filter(|_| !is_field).find_map(|part| icon(part, part == control)))
        .or_else(|| may_follow.then(|| label_beside(control, node::next_sibling)).flatten())
        .or_else(|| is_field.then(|| column_heading(control)).flatten())
        .or_else(|| label_beside(control, node::previous_sibling))
}

pub fn column_heading(field: &Element) -> Option<String> {
    let column = js::get(&tree::closest(field, "td")?.into(), "cellIndex").as_f64()?;
    let head = js::get(&tree::closest(field, "table")?.into(), "tHead").dyn_into::<Element>().ok()?;
    // A cell that spans rows or columns moves the cells after it.
    let cells = tree::closest(field, "tr")?.child_element_count();
    let row = head
        .first_element_child()
        .filter(|row| !is(row, ":has([colspan])") && row.child_element_count() == cells)?;
    hint::from_text(&node::text_content(&tree::children(&row).nth(column as usize)?.into()))
}

fn icon(part: &Element, is_control: bool) -> Option<String> {
    let last_name = |address: String| {
        let name = address.rsplit(['/', '#']).next().filter(|_| !address.starts_with("data:"))?;
        hint::from_identifier(name.split(['.', '?']).next()?)
    };
    let sources: &[&str] = if is_control {
        &["data-icon"]
    } else {
        &["data-icon", "icon", "href", "xlink:href", "src", "data-testid"]
    };
    let classes = attribute_text(part, "class");
    // A control's own classes are mostly about its looks.
    let is_icon = !is_control || classes.to_ascii_lowercase().contains("icon") || classes.contains("fa-");
    let named = sources.iter().find_map(|name| last_name(node::attribute_named(part, name)?));
    named.or_else(|| hint::from_classes(&classes).filter(|_| is_icon))
}

/// Finds the short text next to the control, or next to a wrapper that holds nothing else.
fn label_beside(control: &Element, step: fn(&Node) -> Option<Node>) -> Option<String> {
    let is_something = |sibling: &Node| match node::kind(sibling) {
        NodeKind::Text => !node::text_content(sibling).trim().is_empty(),
        NodeKind::Element => {
            !is(sibling.unchecked_ref(), "br") && layout::is_rendered(sibling.unchecked_ref())
        }
        NodeKind::Fragment | NodeKind::Other => false,
    };
    let wrappers = tree::lineage(control).take(4).take_while(|wrapper| !is(wrapper, "tr,li,form,body"));
    let beside = wrappers
        .into_iter()
        .find_map(|wrapper| std::iter::successors(step(&wrapper), step).take(6).find(is_something))?;
    let text = match beside.dyn_ref::<Element>() {
        Some(element)
            if !node::has_at_most(element, 6)
                || is(element, CONTROL)
                || (is(element, "[aria-hidden=true]") && editor::is_margin(element))
                || node::select_in(element, CONTROL).count() > 0 =>
        {
            return None;
        }
        Some(element)
            if is(element, "h1,h2,p:not(:has(label))")
                || labelled_control(element)
                    .is_some_and(|other| other != *control && layout::is_visible(&other)) =>
        {
            return None;
        }
        Some(element) => inner_text(element),
        None => node::text_content(&beside),
    };
    hint::from_text(&text).filter(|_| text.trim().len() <= LONGEST_LABEL)
}
