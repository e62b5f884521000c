//! Runs `browser_snapshot`, which lists the DOM's elements, a line each, to a depth.

use wasm_bindgen::JsCast;
use web_sys::Element;
use wu_core::outline::{prose, tokens};
use wu_core::text::{self, push_quoted};
use wu_core::tools::snapshot::{Snapshot, SnapshotText};
use wu_core::{Failure, limits};

use crate::aria::value;
use crate::call::Call;
use crate::dom::facts::Facts;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::{self, NodeKind};
use crate::dom::tree::Children;
use crate::dom::{root, secret, shadow};
use crate::find::locator;

const MOST_CHILDREN: usize = 50;
const TEXT_CHARS: usize = 80;
const ATTRIBUTES: [(Attr, &str, usize); 4] = [
    (Attr::Id, "id", 200),
    (Attr::Role, "role", 200),
    (Attr::AriaLabel, "aria-label", 200),
    (Attr::Class, "class", 60),
];
/// Room under the limit for the longest line and the note that follows it.
const MOST_TOKENS: usize = limits::RESULT_TOKENS - 100;

/// What is still to be written, last first.
enum Pending {
    Element(Element),
    Note(String),
}

pub fn run(call: &Call, params: Snapshot) -> Result<SnapshotText, Failure> {
    let root = locator::if_named(call, &params.query())?.map(|found| found.element).or_else(root::body);
    let mut pending = Vec::from_iter(root.map(|root| (0, Pending::Element(root))));
    let (mut snapshot, mut spent) = (String::new(), 0);
    while let Some((depth, next)) = pending.pop() {
        let mut line = "  ".repeat(depth);
        match next {
            Pending::Note(note) => line.push_str(&note),
            Pending::Element(element) => {
                let facts = Facts::new(element);
                let (own_text, mut children) = content(&facts);
                write_element(&mut line, &facts, &own_text);
                let (shown, why) =
                    if depth < params.depth as usize { (MOST_CHILDREN, "more") } else { (0, "deeper") };
                if let Some(left @ 1..) = children.len().checked_sub(shown) {
                    let noun = if left == 1 { "child" } else { "children" };
                    pending.push((depth + 1, Pending::Note(format!("… {left} {why} {noun}"))));
                }
                children.truncate(shown);
                pending.extend(children.into_iter().rev().map(|child| (depth + 1, Pending::Element(child))));
            }
        }
        spent += tokens::estimate(&line) + 1;
        if spent > MOST_TOKENS {
            snapshot.push_str("… cut at the limit of 20,000 tokens: give a selector or a smaller depth\n");
            break;
        }
        snapshot.extend([&line, "\n"]);
    }
    snapshot.pop();
    Ok(SnapshotText { snapshot })
}

/// The element's own text and its child elements, those of its shadow root first.
fn content(facts: &Facts) -> (String, Vec<Element>) {
    let (mut own_text, mut children) = (String::new(), Vec::new());
    if secret::is_secret(&facts.element) {
        return (value::of(facts, None).unwrap_or_default(), children);
    }
    let shadow = shadow::root(&facts.element).map_or(Children::NONE, |root| Children::light(&root));
    for child in shadow.chain(Children::light(&facts.element)) {
        match node::kind(&child) {
            NodeKind::Text if own_text.len() < prose::LINE_BYTES => {
                own_text.push_str(&node::text_content(&child))
            }
            NodeKind::Element if !is_code(node::tag(child.unchecked_ref())) => {
                children.push(child.unchecked_into())
            }
            _ => {}
        }
    }
    if is_code(facts.tag) {
        own_text.clear();
    }
    (own_text, children)
}

fn is_code(tag: Tag) -> bool {
    matches!(tag, Tag::Script | Tag::Style)
}

fn write_element(line: &mut String, facts: &Facts, own_text: &str) {
    let push_cut = |line: &mut String, text: &str, chars| push_quoted(line, &text::cut(text, chars));
    line.extend(["<", &text::cut(&node::tag_name(&facts.element), TEXT_CHARS)]);
    for (attribute, name, chars) in ATTRIBUTES {
        if let Some(value) = facts.text(attribute) {
            line.extend([" ", name, "="]);
            push_cut(line, &value, chars);
        }
    }
    line.push('>');
    if !own_text.trim().is_empty() {
        line.push(' ');
        push_cut(line, own_text.trim(), TEXT_CHARS);
    }
}
