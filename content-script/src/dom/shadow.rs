//! Finds an element's shadow root, open or closed.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ShadowRoot};

use super::node;
use crate::dom::names::Tag;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "dom"], js_name = openOrClosedShadowRoot)]
    fn chromium_root(element: &Element) -> Result<Option<ShadowRoot>, JsValue>;
    type FirefoxElement;
    #[wasm_bindgen(method, getter, js_name = openOrClosedShadowRoot)]
    fn any_root(this: &FirefoxElement) -> Option<ShadowRoot>;
}

thread_local!(static HAS_DOM_API: bool = !webext::browser::is_firefox());

pub fn root(element: &Element) -> Option<ShadowRoot> {
    root_of(element, node::tag(element))
}

pub fn root_of(element: &Element, tag: Tag) -> Option<ShadowRoot> {
    use Tag::*;
    // https://dom.spec.whatwg.org/#valid-shadow-host-name
    let can_host = match tag {
        Div | Span | P | H1 | H2 | H3 | H4 | H5 | H6 | Section | Article | Aside | Blockquote | Body
        | Footer | Header | Main | Nav => true,
        __Invalid => node::tag_name(element).contains('-'),
        _ => false,
    };
    can_host.then(|| node::open_shadow_root(element).or_else(|| closed_root(element)))?
}

fn closed_root(element: &Element) -> Option<ShadowRoot> {
    if HAS_DOM_API.with(|has| *has) {
        chromium_root(element).ok().flatten()
    } else {
        element.unchecked_ref::<FirefoxElement>().any_root()
    }
}
