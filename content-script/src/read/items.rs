//! Reads a list of like items as a table: each text of an item is a cell, known by its place in the item.

use wasm_bindgen::JsCast;
use web_sys::Element;
use wu_core::outline::prose;

use crate::aria::seen;
use crate::dom::facts::Facts;
use crate::dom::layout;
use crate::dom::node::{self, NodeKind, attribute_text, is};
use crate::dom::tree::{self, Children};

const MOST_CELLS: usize = 60;
const LIST: &str = "ul,ol,[role=list]";

/// Finds the items of `root`. A list that is split under headings goes on in like lists, as far as those lie in `scope`.
pub fn of(root: &Element, scope: &[Element]) -> Vec<Element> {
    let items = most_numerous(root);
    let Some(holder) = items.first().and_then(|item| tree::parent(item)) else { return items };
    let shown = |parent: &Element| tree::children(parent).filter(layout::is_rendered).collect::<Vec<_>>();
    let lists = if is(&holder, LIST) {
        let is_in_scope = |list: &Element| scope.iter().any(|outer| node::contains(outer, list));
        let groups = tree::parent(&holder).iter().flat_map(with_like_siblings).collect::<Vec<_>>();
        groups
            .iter()
            .flat_map(shown)
            .filter(|list| kind(list) == kind(&holder) && is_in_scope(list))
            .collect()
    } else if shown(&holder).iter().all(|part| is(part, LIST) || is(part, "h1,h2,h3,h4,h5,h6")) {
        shown(&holder).into_iter().filter(|part| is(part, LIST)).collect()
    } else {
        Vec::new()
    };
    if lists.len() > 1 { lists.iter().flat_map(shown).collect() } else { items }
}

fn with_like_siblings(element: &Element) -> Vec<Element> {
    let siblings = tree::parent(element).into_iter().flat_map(|parent| tree::children(&parent));
    siblings.filter(|other| kind(other) == kind(element)).collect()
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
