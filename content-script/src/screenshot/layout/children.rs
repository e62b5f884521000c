//! Turns a container's children into items to lay out.

use js_sys::{JsString, RegExp};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};
use webext::js;

use super::container::Container;
use super::items::{BoxLevel, Child, Item, level};
use crate::dom::node;
use crate::dom::node::NodeKind;
use crate::screenshot::style::Computed;
use crate::screenshot::survey;

thread_local! {
    static INK: RegExp = RegExp::new(r"[^ \t\n\r\f]", "");
}

enum Source {
    Pseudo(Element, &'static str),
    Node(Node, Option<Computed>),
}

/// Elements with `display: contents` give way to what they hold.
pub fn of(container: &Container) -> Vec<Item> {
    if container.style.get("content-visibility") == "hidden" {
        return Vec::new();
    }
    let collapses = container.style.get("white-space-collapse") == "collapse"
        || container.display.ends_with("flex")
        || container.display.ends_with("grid");

    let mut items = Vec::new();
    let mut pending = Vec::new();
    expand(container.element, None, &mut pending);
    while let Some(source) = pending.pop() {
        match source {
            Source::Pseudo(element, name) => items.extend(pseudo(&element, name)),
            Source::Node(node, _) if node::kind(&node) == NodeKind::Element => {
                let mut child = Child::new(node.unchecked_into());
                if child.display == "contents" {
                    expand(&child.element, Some(&child.style), &mut pending);
                } else if survey::has_box(&child.element) {
                    if child.level == BoxLevel::Inline && child.wraps_blocks() {
                        child.level = BoxLevel::Block;
                    }
                    items.push(Item::Element(Box::new(child)));
                }
            }
            Source::Node(node, host) if node::kind(&node) == NodeKind::Text => {
                let text: JsString = js::get(&node, "data").into();
                let is_blank = collapses && INK.with(|ink| text.search(ink)) < 0;
                items.push(Item::Text { text, host, is_blank });
            }
            Source::Node(..) => {}
        }
    }
    if container.is("ol") {
        number(container.element, &mut items);
    }
    items
}

fn expand(element: &Element, host: Option<&Computed>, pending: &mut Vec<Source>) {
    pending.push(Source::Pseudo(element.clone(), "::after"));
    let children: Vec<_> = survey::children(element).collect();
    pending.extend(children.into_iter().rev().map(|node| Source::Node(node, host.cloned())));
    pending.push(Source::Pseudo(element.clone(), "::before"));
}

fn pseudo(element: &Element, name: &str) -> Option<Item> {
    let style = Computed::of_pseudo(element, name);
    let content = style.js("content");
    if content == "none" || content == "normal" {
        return None;
    }
    let display = style.get("display");
    let level = level(&style, &display, &style.get("position"));
    (display != "none").then_some(Item::Pseudo { style, level, is_first: name == "::before" })
}

/// Numbers a list's items, because the copy lacks those that do not show and so cannot count them.
fn number(list: &Element, items: &mut [Item]) {
    let integer = |element: &Element, name| element.get_attribute(name)?.trim().parse::<i32>().ok();
    let mut entries: Vec<_> = items
        .iter_mut()
        .filter_map(|item| if let Item::Element(child) = item { Some(child) } else { None })
        .filter(|child| child.display == "list-item")
        .collect();
    let (first, step) = if list.has_attribute("reversed") { (entries.len() as i32, -1) } else { (1, 1) };
    let mut next = integer(list, "start").unwrap_or(first);
    for entry in &mut entries {
        let ordinal = integer(&entry.element, "value").unwrap_or(next);
        entry.ordinal = Some(ordinal);
        next = ordinal.saturating_add(step);
    }
}
