//! Reads a list of like items as a table: each text of an item is a cell, known by its place in the item.

use wasm_bindgen::JsCast;
use web_sys::Element;
use wu_core::outline::prose;

use crate::aria::role::HEADING;
use crate::aria::seen;
use crate::dom::facts::Facts;
use crate::dom::layout;
use crate::dom::node::{self, NodeKind, attribute_text, is};
use crate::dom::tree::{self, Children};

const MOST_CELLS: usize = 60;
pub const LIST: &str = "ul,ol,[role=list]";

/// Finds the items of `root`. A list that is split under headings goes on in like lists, as far as those lie in `scope`.
pub fn of(root: &Element, scope: &[Element]) -> Vec<Element> {
    let items = most_numerous(root);
    let is_part = |part: &Element| is(part, LIST) || is(part, HEADING);
    let own_list = items.first().and_then(|item| tree::parent(item)).and_then(|holder| {
        let has_only_lists = || tree::children(&holder).all(|part| is_part(&part));
        match () {
            () if is(&holder, LIST) => Some(holder),
            () if has_only_lists() => tree::children(&holder).find(|part| is(part, LIST)),
            () => None,
        }
    });
    let Some(own) = own_list.filter(has_heading).map(|list| shape(&list)) else { return items };
    let lists = scope
        .iter()
        .flat_map(|outer| std::iter::once(outer.clone()).chain(node::select_in(outer, LIST).iter()));
    let seen = js_sys::Set::default();
    let is_alike = |list: &Element| {
        is(list, LIST) && has_heading(list) && layout::is_rendered(list) && shape(list) == own
    };
    let alike: Vec<_> =
        lists.filter(is_alike).filter(|list| !seen.has(list) && seen.add(list).is_object()).collect();
    if alike.len() > 1 {
        alike.iter().flat_map(|list| tree::children(list)).filter(layout::is_rendered).collect()
    } else {
        items
    }
}

fn has_heading(list: &Element) -> bool {
    let before = tree::lineage(list).take(3).find_map(|outer| outer.previous_element_sibling());
    before.is_some_and(|before| is(&before, HEADING))
}

/// A list's kind and its depth.
fn shape(list: &Element) -> (String, usize) {
    (kind(list), tree::ancestors(list).count())
}

/// The most numerous like children on the way down from `root`.
fn most_numerous(root: &Element) -> Vec<Element> {
    let fullest = |parent: &Element| {
        tree::children(parent).take(50).max_by_key(|child| node::by_tag(child, "*").count())
    };
    let mut best = Vec::new();
    for parent in std::iter::successors(Some(root.clone()), fullest).take(8) {
        let children: Vec<_> = tree::children(&parent).filter(layout::is_rendered).collect();
        let is_whole = children
            .iter()
            .all(|child| is(child, "li,[role=listitem],[role=option],[role=treeitem],article"));
        let kinds: Vec<_> =
            children.iter().map(|child| if is_whole { String::new() } else { kind(child) }).collect();
        let commonest =
            kinds.iter().take(10).max_by_key(|kind| kinds.iter().filter(|other| other == kind).count());
        let alike: Vec<_> = children
            .iter()
            .zip(&kinds)
            .filter(|(_, kind)| Some(*kind) == commonest)
            .map(|(child, _)| child.clone())
            .collect();
        if alike.len() > best.len() {
            best = alike;
        }
        // Further down are the parts of one item.
        if (is_whole && !children.is_empty()) || (best.len() > 2 && 2 * best.len() > children.len()) {
            break;
        }
    }
    best
}

fn kind(element: &Element) -> String {
    let class = attribute_text(element, "class");
    let class = class.split_ascii_whitespace().find(|class| !matches!(*class, "odd" | "even"));
    format!("{}.{}", node::tag_name(element), class.unwrap_or_default())
}

pub fn cells(item: &Element) -> Vec<(String, String)> {
    let (mut cells, mut pending) = (Vec::<(String, String)>::new(), vec![(item.clone(), String::from("/"))]);
    while let Some((element, place)) = pending.pop() {
        let children: Vec<_> = Children::of(&Facts::of(&element)).collect();
        let has_own_text = children
            .iter()
            .any(|child| node::kind(child) == NodeKind::Text && !node::text_content(child).trim().is_empty());
        let inner: Vec<Element> = children
            .into_iter()
            .filter(|child| node::kind(child) == NodeKind::Element)
            .map(JsCast::unchecked_into)
            .collect();
        if has_own_text
            || inner.is_empty()
            || is(&element, "svg")
            || cells.len() + pending.len() + inner.len() > MOST_CELLS
        {
            let text = prose::collapse(seen::shown_text(&element).trim());
            let copies = cells.iter().filter(|(other, _)| other.split('#').next() == Some(&place)).count();
            cells.extend((!text.is_empty()).then(|| (format!("{place}#{copies}"), text)));
        } else {
            pending.extend(
                inner
                    .into_iter()
                    .rev()
                    .filter(layout::is_rendered)
                    .map(|child| (child.clone(), format!("{place}{}/", kind(&child).replace('#', "")))),
            );
        }
    }
    cells
}
