//! Suggests near matches to a caller whose element was not found.

use std::rc::Rc;

use web_sys::Element;
use wu_core::matching::Phrase;
use wu_core::text::cut;

use crate::aria::describe::mention;
use crate::aria::{name, seen};
use crate::dom::control::CONTROL;
use crate::dom::layout::is_visible;
use crate::dom::node::attribute_text;
use crate::dom::query;
use crate::dom::text::phrase;
use crate::page::Page;

const CANDIDATES: usize = 3_000;
const LISTED: usize = 5;
const LEAST_LIKENESS: f64 = 0.35;

pub fn advice(page: &Page, selector: Option<&str>, text: Option<&str>) -> String {
    let wanted: Vec<_> = selector.map(last_name).into_iter().chain(text).map(opening).collect();
    let labels = Rc::default();
    let likeness_of = |element: &Element| {
        let names = [
            attribute_text(element, "id"),
            attribute_text(element, "name"),
            attribute_text(element, "class"),
            Some(name::of_indexed(element, &labels))
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| seen::opening_text(element)),
        ];
        let names = names.map(|name| opening(&name));
        names.iter().flat_map(|name| wanted.iter().map(|wanted| wanted.likeness(name))).fold(0.0, f64::max)
    };
    let candidates =
        query::all(&page.shadow_roots, &format!("{CONTROL},[onclick],[contenteditable],h1,h2,h3,form,table"));
    let mut scored: Vec<_> = candidates
        .into_iter()
        .take(CANDIDATES)
        .filter(is_visible)
        .map(|element| (likeness_of(&element), element))
        .collect();
    let mut near = Vec::new();
    while near.len() < LISTED {
        let best = scored
            .iter_mut()
            .filter(|(score, _)| *score >= LEAST_LIKENESS)
            .reduce(|best, next| if next.0 > best.0 { next } else { best });
        let Some((score, element)) = best else { break };
        near.push(mention(page, element));
        *score = 0.0;
    }
    let mut advice = if near.is_empty() {
        "Nothing is like it: look with browser_read.".into()
    } else {
        format!("Near matches:\n{}", near.join("\n"))
    };
    if query::all(&page.shadow_roots, "iframe").iter().any(is_visible) {
        advice.push_str("\nFrames on a site that is off were not searched.");
    }
    advice
}

/// The last id, class or attribute value in some CSS, which says most about what was meant.
fn last_name(css: &str) -> &str {
    css.rsplit(['#', '.', '=', '>']).next().unwrap_or(css)
}

fn opening(text: &str) -> Phrase {
    phrase(&cut(text, 200))
}
