//! Finds where on the screen some words of an element's text are.

use js_sys::{JsString, RegExp};
use wasm_bindgen::JsCast;
use web_sys::{Element, Range, ScrollLogicalPosition};
use webext::js;
use wu_core::text::squeeze;

use super::aim;
use super::text::pattern_source;
use crate::dom::layout::{self, Point};
use crate::dom::text::inner_text;

const MOST_TEXTS: usize = 5_000;

/// Aims at the first of these words, if the element has other text too. Whole words are preferred.
pub fn point_of(element: &Element, words: &str) -> Option<Point> {
    let word = words
        .split_whitespace()
        .next()
        .filter(|_| squeeze(&inner_text(element)).len() > words.trim().len())?;
    let spelled = [words.trim(), word].map(pattern_source);
    let whole = |source: &String| format!(r"(?<![\p{{L}}\p{{N}}_]){source}(?![\p{{L}}\p{{N}}_])");
    let tries = spelled
        .iter()
        .flat_map(|source| [(whole(source), "u"), (whole(source), "iu"), (source.clone(), "iu")]);
    let range = tries
        .into_iter()
        .find_map(|(source, flags)| first_match(element, &RegExp::new(&source, flags), word))?;
    let point = || {
        range
            .get_client_rects()?
            .item(0)
            .map(|rect| Point { x: rect.left() + rect.width() / 4.0, ..layout::centre(&rect) })
    };
    let is_on_it = |point: &Point| layout::element_at(*point).is_some_and(|hit| aim::reaches(&hit, element));
    point().filter(is_on_it).or_else(|| {
        layout::scroll_into_view(
            &range.start_container().ok()?.parent_element()?,
            ScrollLogicalPosition::Center,
        );
        point().filter(is_on_it)
    })
}

fn first_match(element: &Element, pattern: &RegExp, word: &str) -> Option<Range> {
    const SHOW_TEXT: u32 = 4;
    let walker = gloo_utils::document().create_tree_walker_with_what_to_show(element, SHOW_TEXT).ok()?;
    std::iter::from_fn(|| walker.next_node().ok()?).take(MOST_TEXTS).find_map(|text| {
        let start =
            u32::try_from(js::get(&text, "data").unchecked_into::<JsString>().search(pattern)).ok()?;
        let range = Range::new().ok()?;
        range.set_start(&text, start).ok()?;
        range.set_end(&text, start + word.encode_utf16().count() as u32).ok()?;
        Some(range).filter(|range| range.get_bounding_client_rect().width() > 0.0)
    })
}
