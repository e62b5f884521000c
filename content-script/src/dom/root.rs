//! Gives access to the document, its root element and its body.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;
use webext::js;
use wu_core::text;

use super::node;

const SEARCHED_CHARS: usize = 100_000;

pub fn document() -> Option<node::Scope> {
    web_sys::window()?.document().map(JsCast::unchecked_into)
}

pub fn root_element() -> Option<Element> {
    web_sys::window()?.document()?.document_element()
}

pub fn body() -> Option<Element> {
    web_sys::window()?.document()?.body().map(Element::from).or_else(root_element)
}

pub fn address() -> String {
    gloo_utils::document().url().unwrap_or_default()
}

pub fn title() -> String {
    text::brief(&gloo_utils::document().title())
}

/// The parts of the page's text from which a recipe can keep a value.
pub fn passages() -> Vec<String> {
    let shown = body().and_then(|body| js::get(&body, "innerText").as_string()).unwrap_or_default();
    wu_core::recipe::keep::passages(&text::cut(&shown, SEARCHED_CHARS))
}

/// The browser shows a PDF in a viewer that no script can enter.
pub fn pdf_note() -> Option<String> {
    (gloo_utils::document().content_type() == "application/pdf")
        .then(|| "This tab is a PDF, which cannot be read here. Save it with browser_download.".into())
}

pub fn is_top() -> bool {
    js::get(&gloo_utils::window(), "top") == JsValue::from(gloo_utils::window())
}
