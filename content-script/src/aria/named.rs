//! Names an element as a person would, with the row or section that it is in.

use web_sys::{Element, Node};
use wu_core::named::{NamedElement, Part};
use wu_core::text::{cut, squeeze};

use super::{hint, name, role, seen};
use crate::dom::facts::Facts;
use crate::dom::node::{self, is};
use crate::dom::tree;

const NAME_CHARS: usize = 100;
pub const ROW: &str = "tr,[role=row]";
pub const ITEM: &str = "li,article,[role=listitem],[role=article]";
const DIALOG: &str = "dialog,[role=dialog],[role=alertdialog]";
const SECTION: &str = "fieldset,section,form,[role=group],[role=region]";
const HEADING: &str = "h1,h2,h3,h4,h5,h6,[role=heading],:scope > legend";
/// A field's text is no name: it may be secret, and the call itself may change it.
const FIELD: &str = "input,select,textarea,[contenteditable],[role=textbox],[role=combobox]";
const WORDLESS: &str = "script,style,template,svg,[hidden],[aria-hidden=true],button,[role=button]";
/// A row is identified by at most this many of its first texts.
const MOST_PIECES: usize = 3;
const MOST_PIECES_AROUND: usize = 8;
const AROUND_CHARS: usize = 400;
const MOST_LOOKED_AT: usize = 60;

pub fn of(element: &Element) -> NamedElement {
    let (part, within) = tree::ancestors(element).find_map(|outer| as_part(&outer, element)).unzip();
    let role = role::of_element(element).unwrap_or("generic").into();
    NamedElement {
        role,
        name: name_of(element),
        within: within.as_deref().map(brief),
        part: part.unwrap_or_default(),
    }
}

/// What a person reads in the dialog or the row that the element is in.
pub fn text_around(element: &Element) -> Option<String> {
    let outer = tree::ancestors(element).find(|outer| is(outer, ROW) || is(outer, DIALOG))?;
    Some(cut(&pieces(&outer, element, MOST_PIECES_AROUND).join(" · "), AROUND_CHARS).into())
        .filter(|words: &String| !words.is_empty())
}

pub fn name_of(element: &Element) -> String {
    let filled = |name: String| Some(name).filter(|name| !name.is_empty());
    let text = || {
        (!is(element, &format!("{FIELD},table,[role=grid],ul,ol")))
            .then(|| seen::opening_text(element))
            .and_then(filled)
    };
    let hint = || hint::of(element, role::of_element(element).unwrap_or("generic"));
    brief(&filled(name::of_element(element)).or_else(text).or_else(hint).unwrap_or_default())
}

fn brief(words: &str) -> String {
    cut(words, NAME_CHARS).into()
}

fn as_part(outer: &Element, element: &Element) -> Option<(Part, String)> {
    let title = || {
        let heading =
            || node::select_in(outer, HEADING).first(1).next().map(|heading| seen::opening_text(&heading));
        Some(name::given(&Facts::of(outer))).filter(|given| !given.is_empty()).or_else(heading)
    };
    let (part, words) = match () {
        () if is(outer, ROW) => (Part::Row, leading_words(outer, element)),
        () if is(outer, DIALOG) => (Part::Dialog, title().unwrap_or_else(|| leading_words(outer, element))),
        () if is(outer, ITEM) || is_one_of_several(outer) => (Part::Item, leading_words(outer, element)),
        () if is(outer, SECTION) => (Part::Section, title()?),
        () => return None,
    };
    (!words.is_empty()).then_some((part, words))
}

/// Whether the element looks like its neighbours, as a card does. A form's labelled lines do not count.
pub fn is_one_of_several(element: &Element) -> bool {
    let shape = |element: &Element| {
        let inner: Vec<_> = tree::children(element).take(2).map(|child| node::tag_name(&child)).collect();
        (
            node::tag_name(element),
            node::attribute_text(element, "class").split_ascii_whitespace().next().map(String::from),
            inner,
        )
    };
    is(element, "div:not(:has(label))")
        && element.child_element_count() > 1
        && neighbours(element).any(|other| shape(&other) == shape(element))
}

fn neighbours(element: &Element) -> impl Iterator<Item = Element> + use<> {
    [element.previous_element_sibling(), element.next_element_sibling()].into_iter().flatten()
}

/// Takes as many of the part's first texts as it needs to have a word and to differ from its neighbours.
fn leading_words(part: &Element, without: &Element) -> String {
    let own = pieces(part, without, MOST_PIECES);
    let others: Vec<_> = neighbours(part).map(|other| pieces(&other, without, MOST_PIECES)).collect();
    let has_word =
        |piece: &String| piece.chars().any(|letter| letter.is_ascii_alphabetic() || !letter.is_ascii());
    let is_enough = |&count: &usize| {
        own[..count].iter().any(has_word) && others.iter().all(|other| !other.starts_with(&own[..count]))
    };
    own[..(1..own.len()).find(is_enough).unwrap_or(own.len())].join(" ")
}

/// The texts of a part's cells or blocks, in order, without those of its controls.
pub fn pieces(part: &Element, without: &Element, most: usize) -> Vec<String> {
    placed_pieces(part, without, most).into_iter().map(|(words, _)| words).collect()
}

/// The same, each with the node that holds it.
pub fn placed_pieces(part: &Element, without: &Element, most: usize) -> Vec<(String, Node)> {
    let (mut found, mut pending) = (Vec::new(), vec![node::first_child(part)]);
    for _ in 0..MOST_LOOKED_AT {
        let Some(next) = pending.pop().filter(|_| found.len() < most) else { break };
        let Some(next) = next else { continue };
        pending.push(node::next_sibling(&next));
        let words = match wasm_bindgen::JsCast::dyn_ref::<Element>(&next) {
            None if next.node_type() == web_sys::Node::TEXT_NODE => node::text_content(&next),
            None => continue,
            Some(inner) if inner == without || is(inner, FIELD) || is(inner, WORDLESS) => continue,
            Some(inner) if is_one_phrase(inner) && !tree::contains(inner, without) => {
                node::text_content(inner)
            }
            Some(inner) => {
                pending.push(node::first_child(inner));
                continue;
            }
        };
        let words = squeeze(&cut(words.trim(), 4 * NAME_CHARS));
        found.extend((!words.is_empty()).then_some((words, next)));
    }
    found
}

fn is_one_phrase(element: &Element) -> bool {
    is(element, "td,th,p,a,h1,h2,h3,h4,h5,h6") && !is(element, ":has(:not(a,b,i,em,strong,span,mark,code))")
}
