//! Reads the viewport's size and colour scheme, and which element lends it a background and overflow.

use gloo_utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::Element;
use webext::js;

use super::geometry::Rect;
use super::style::Computed;

pub fn rect() -> Rect {
    let size = |name| js::get(&window(), name).as_f64().unwrap_or_default();
    Rect { left: 0.0, top: 0.0, width: size("innerWidth"), height: size("innerHeight") }
}

pub fn colour_scheme(root: &Element) -> &'static str {
    let mut supported = Computed::of(root).get("color-scheme");
    if supported == "normal" {
        let meta = document().query_selector("meta[name=color-scheme]").ok().flatten();
        supported = meta.and_then(|meta| meta.get_attribute("content")).unwrap_or_default();
    }
    let query = js::get(&window(), "matchMedia").unchecked_into::<js_sys::Function>();
    let prefers_dark = query.call1(&window(), &"(prefers-color-scheme: dark)".into());
    let prefers_dark = prefers_dark.is_ok_and(|media| js::get(&media, "matches").is_truthy());
    if supported.contains("dark") && (prefers_dark || !supported.contains("light")) {
        "dark"
    } else {
        "light"
    }
}

/// The element whose background covers the whole canvas: `html`, or `body` if that has none.
pub fn background_lender() -> Option<Element> {
    let root = document().document_element()?;
    let style = Computed::of(&root);
    let is_bare =
        style.get("background-color") == "rgba(0, 0, 0, 0)" && style.get("background-image") == "none";
    if is_bare { document().body().map(Into::into) } else { Some(root) }
}

pub fn lends_background(element: &Element, name: &str) -> bool {
    matches!(name, "html" | "body") && background_lender().as_ref() == Some(element)
}

/// Whether the element's `overflow` applies to the viewport instead.
pub fn lends_overflow(element: &Element, name: &str) -> bool {
    let is_root_visible =
        || element.parent_element().is_some_and(|root| Computed::of(&root).get("overflow") == "visible");
    name == "html" || (name == "body" && is_root_visible())
}
