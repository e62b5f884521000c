//! Reads an element's text, and prepares texts to be compared.

use js_sys::JsString;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use webext::js;
use wu_core::matching::Phrase;
use wu_core::text::squeeze;

/// The text as it is laid out, with its line ends.
pub fn inner_text(element: &Element) -> String {
    let laid_out = element.dyn_ref::<HtmlElement>().and_then(|html| js::get(html, "innerText").as_string());
    laid_out.or_else(|| element.text_content()).unwrap_or_default()
}

/// The browser has the Unicode tables, so that this script need not carry them.
pub fn lower_case(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { JsString::from(text).to_lower_case().into() }
}

pub fn phrase(text: &str) -> Phrase {
    let text = squeeze(text);
    Phrase { lower_case: lower_case(&text), text }
}
