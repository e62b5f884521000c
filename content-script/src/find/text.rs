//! Finds an element by what a user sees on it, or a screen reader says of it.

use std::rc::Rc;

use js_sys::RegExp;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};
use webext::js;
use wu_core::Failure;
use wu_core::matching::{Fit, Phrase};
use wu_core::text::{cut, quote, squeeze};

use super::actionable;
use crate::aria::describe::describe;
use crate::aria::name;
use crate::dom::control::{CONTROL, labelled_control};
use crate::dom::field::{self, PUSHED};
use crate::dom::label_index::LabelIndex;
use crate::dom::layout::{self, is_visible};
use crate::dom::node::{self, is};
use crate::dom::text::{inner_text, phrase};
use crate::dom::tree::{self, closest, lineage};
use crate::dom::{query, secret, style};
use crate::page::Page;

const NAMING_ATTRIBUTES: [&str; 4] = ["aria-label", "title", "alt", "placeholder"];
const NAMED_FROM_ELSEWHERE: &str = "[aria-labelledby],input,select,textarea";
const RIVALS_LISTED: usize = 10;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = RegExp)]
    type Pattern;
    #[wasm_bindgen(method)]
    fn test(this: &Pattern, text: &JsValue) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Plain,
    Clickable,
    Control,
}

pub struct Match {
    pub element: Element,
    pub rank: (Fit, Standing),
}

pub struct Needle {
    phrase: Phrase,
    /// Finds the words in `textContent`, which lacks the spaces that layout puts between blocks.
    /// Big strings are searched where they are, and never copied into Rust.
    pattern: Pattern,
    labels: Rc<LabelIndex>,
}

/// A regular expression for the start of a text, with any space or none between its words.
pub fn pattern_source(text: &str) -> String {
    let escaped = |letter: char| match letter {
        ' ' => r"\s*".into(),
        _ if letter.is_ascii_punctuation() => format!(r"\x{:02x}", letter as u32),
        _ => String::from(letter),
    };
    // The start is enough to find candidates by, and an engine refuses a huge pattern.
    text.chars().take(200).map(escaped).collect()
}

impl Needle {
    pub fn new(text: &str) -> Self {
        let phrase = phrase(text);
        Self {
            pattern: RegExp::new(&pattern_source(&phrase.text), "i").unchecked_into(),
            phrase,
            labels: Rc::default(),
        }
    }

    pub fn fit(&self, candidate: &str) -> Option<Fit> {
        self.phrase.fit(&phrase(candidate))
    }

    fn may_be_in(&self, node: &Node) -> bool {
        self.pattern.test(&js::get(node, "textContent"))
    }

    /// How well the visible text fits. CSS may have changed its case, so the source counts too.
    fn fit_of_text(&self, element: &Element) -> Option<Fit> {
        let seen = self.fit(&inner_text(element))?;
        Some(seen).max(self.fit(&element.text_content().unwrap_or_default()))
    }

    fn fit_of_name(&self, element: &Element) -> Option<Fit> {
        let placeholder = element.get_attribute("placeholder").and_then(|hint| self.fit(&hint));
        let value = element.get_attribute("value").filter(|_| is(element, PUSHED));
        self.fit(&name::of_indexed(element, &self.labels))
            .max(placeholder)
            .max(value.and_then(|value| self.fit(&value)))
    }
}

pub fn is_shown(page: &Page, text: &str) -> bool {
    let is_found = || !matches(page, &Needle::new(text)).is_empty();
    is_found() || (page.shadow_roots.finds_more() && is_found())
}

pub fn is_shown_exactly(page: &Page, text: &str) -> bool {
    innermost_holders(page, &Needle::new(text)).iter().any(|(_, fit)| *fit > Fit::Part)
}

/// Finds the elements that best show the text as whole words, or have it as their label or value.
pub fn whole_holders(page: &Page, text: &str) -> Vec<Element> {
    let needle = Needle::new(text);
    let whole_fit = |shown: &str| needle.phrase.whole_fit(&phrase(shown));
    let shown = innermost_holders(page, &needle).into_iter().filter_map(|(holder, fit)| {
        Some((if fit > Fit::Part { fit } else { whole_fit(&inner_text(&holder))? }, holder))
    });
    let labelled = query::all(
        &page.shadow_roots,
        "[aria-label],iframe[title],img[alt],input:not([type=hidden],[type=search])",
    )
    .into_iter()
    .filter_map(|holder| {
        let value = (is(&holder, "input") && !secret::is_secret(&holder)).then(|| field::content(&holder));
        let names = ["aria-label", "title", "alt"]
            .into_iter()
            .filter_map(|name| node::attribute_named(&holder, name))
            .chain(value);
        Some((names.filter_map(|name| whole_fit(&name)).max().filter(|_| is_visible(&holder))?, holder))
    });
    let mut holders: Vec<_> = shown.chain(labelled).collect();
    if !holders.iter().all(|(_, holder)| actionable::is_set_aside(holder)) {
        holders.retain(|(_, holder)| !actionable::is_set_aside(holder));
    }
    let best = holders.iter().map(|(fit, _)| *fit).max();
    holders.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, holder)| holder).collect()
}

/// `is_thorough` searches on after an exact match, for a caller that may filter that match out.
pub fn all_matches(page: &Page, text: &str, is_thorough: bool) -> Vec<Match> {
    let needle = Needle::new(text);
    let mut found = matches(page, &needle);
    if is_thorough || !found.iter().any(|found| found.rank == (Fit::Exact, Standing::Control)) {
        if page.shadow_roots.finds_more() {
            found = matches(page, &needle);
        }
        // Computing every name is slow, but only that finds one pieced together from images and slots.
        found.extend(
            query::all(&page.shadow_roots, CONTROL).iter().filter_map(|control| by_name(&needle, control)),
        );
    }
    found
}

/// Reduces equally good matches to one element, or fails if they are different things.
pub fn only_one(page: &Page, text: &str, mut rivals: Vec<Element>) -> Result<Option<Element>, Failure> {
    if rivals.len() > 1 && !rivals.iter().all(actionable::is_set_aside) {
        rivals.retain(|rival| !actionable::is_set_aside(rival));
    }
    let mut distinct = distinct(rivals);
    if distinct.len() > 1 { Err(ambiguity(page, text, &distinct)) } else { Ok(distinct.pop()) }
}

fn matches(page: &Page, needle: &Needle) -> Vec<Match> {
    // CSS ignores the case of ASCII letters alone, and those are also safe to write into it.
    let words = needle.phrase.text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let longest = words.max_by_key(|word| word.len()).filter(|word| !word.is_empty());
    let test = longest.map(|word| format!("*='{word}' i")).unwrap_or_default();
    let by_attribute = NAMING_ATTRIBUTES.map(|name| format!("[{name}{test}]")).join(",");
    let named = query::all(&page.shadow_roots, &format!("{by_attribute},{NAMED_FROM_ELSEWHERE}"));
    let by_name = named.iter().filter_map(|element| by_name(needle, element));
    let by_text =
        innermost_holders(page, needle).into_iter().map(|(holder, fit)| promote(needle, holder, fit));
    by_text.chain(by_name).collect()
}

/// The visible elements that show the text, and have no child that does.
fn innermost_holders(page: &Page, needle: &Needle) -> Vec<(Element, Fit)> {
    let mut holders = Vec::new();
    let mut pending: Vec<Node> = page.shadow_roots.likely().into_iter().map(Node::from).collect();
    pending.extend(gloo_utils::document().document_element().map(Node::from));
    while let Some(node) = pending.pop() {
        let inner: Vec<_> = tree::children(&node).filter(|child| needle.may_be_in(child)).collect();
        if !inner.iter().any(layout::is_rendered) {
            holders.extend(shown_by(needle, &node));
        }
        pending
            .extend(inner.into_iter().rev().filter(|child| !is(child, "head,script,style")).map(Node::from));
    }
    holders
}

fn shown_by(needle: &Needle, node: &Node) -> Option<(Element, Fit)> {
    if let Some(root) = node.dyn_ref::<web_sys::ShadowRoot>() {
        let nodes = std::iter::successors(root.first_child(), Node::next_sibling);
        let bare_text: String =
            nodes.filter_map(|node| node.dyn_into::<web_sys::Text>().ok()).map(|text| text.data()).collect();
        return needle.fit(&bare_text).map(|fit| (root.host(), fit)).filter(|(host, _)| is_visible(host));
    }
    let holder = node.dyn_ref::<Element>().filter(|holder| needle.may_be_in(holder) && is_visible(holder))?;
    let laid_out = js::get(holder, "innerText");
    if laid_out.is_string() && !needle.pattern.test(&laid_out) {
        return None;
    }
    Some((holder.clone(), needle.fit_of_text(holder)?))
}

fn by_name(needle: &Needle, element: &Element) -> Option<Match> {
    let fit = needle.fit_of_name(element).filter(|_| is_visible(element))?;
    Some(promote(needle, element.clone(), fit))
}

/// Text on a control or on its label stands for that control.
fn promote(needle: &Needle, holder: Element, fit: Fit) -> Match {
    let control_or_label = format!("{CONTROL},label");
    // Text given to a component is drawn in its slot, which may be inside a control.
    let slot = holder.first_child().and_then(|text| tree::parent(&text));
    let owner = closest(slot.as_ref().filter(|slot| is(slot, "slot")).unwrap_or(&holder), &control_or_label);
    let control = owner
        .as_ref()
        .and_then(|owner| if is(owner, "label") { labelled_control(owner) } else { Some(owner.clone()) });
    match owner.zip(control) {
        Some((owner, control))
            if owner == holder
                || needle.fit_of_text(&owner).max(needle.fit_of_name(&control)) >= Some(fit) =>
        {
            let is_operable =
                is_visible(&control) || is(&control, "input:is([type=checkbox],[type=radio],[type=file])");
            Match { element: if is_operable { control } else { owner }, rank: (fit, Standing::Control) }
        }
        Some(_) => Match { element: holder, rank: (fit, Standing::Clickable) },
        None => {
            let is_clickable = closest(&holder, "[onclick]").is_some()
                || is(&holder, "[tabindex]")
                || style::property(&holder, "cursor") == "pointer";
            Match {
                element: holder,
                rank: (fit, if is_clickable { Standing::Clickable } else { Standing::Plain }),
            }
        }
    }
}

/// Keeps the first few that differ. Links to one address count as one, and so do nested elements.
fn distinct(rivals: Vec<Element>) -> Vec<Element> {
    let mut kept: Vec<Element> = Vec::new();
    for rival in rivals {
        let target = address(&rival);
        let is_same =
            |other: &Element| tree::contains(&rival, other) || (target.is_some() && address(other) == target);
        if let Some(outer) = kept.iter_mut().find(|outer| tree::contains(outer, &rival)) {
            *outer = rival;
        } else if !kept.iter().any(is_same) {
            kept.push(rival);
        }
        if kept.len() > RIVALS_LISTED {
            break;
        }
    }
    kept
}

/// Where a link leads, unless it only runs a script.
fn address(element: &Element) -> Option<String> {
    let link = closest(element, "a[href]:not([href=''],[href='#'],[href='#!'],[href^='javascript:' i])")?;
    js::get(&link, "href").as_string()
}

fn ambiguity(page: &Page, text: &str, rivals: &[Element]) -> Failure {
    let line = |rival: &Element| {
        let (line, reference) = (describe(page, rival), page.refs.of(rival));
        let reference = if line.contains(&reference) { String::new() } else { format!(" {reference}") };
        format!("\n{}{reference} in {}", cut(line.trim(), 200), quote(&cut(&text_around(rival), 100)))
    };
    let lines: String = rivals.iter().take(RIVALS_LISTED).map(line).collect();
    let more = if rivals.len() > RIVALS_LISTED { "\n… and more" } else { "" };
    Failure::ambiguous(format_args!(
        "{} fits several elements. Use one's ref:{lines}{more}",
        quote(&cut(text, 200))
    ))
}

fn text_around(element: &Element) -> String {
    let mut texts = lineage(element).take(8).map(|outer| squeeze(&inner_text(&outer)));
    let own = texts.next().unwrap_or_default();
    texts.find(|text| text.len() > own.len()).unwrap_or(own)
}
