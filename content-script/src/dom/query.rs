//! Matches CSS in the document, and then inside each shadow root.

use wasm_bindgen::JsCast;
use web_sys::Element;
use wu_core::Failure;
use wu_core::text::{cut, quote};

use super::node::{Elements, Scope};
use super::shadow_roots::ShadowRoots;
use crate::dom::layout;

pub struct Matches(Vec<Elements>);

impl Matches {
    pub fn of(roots: &ShadowRoots, css: &str) -> Result<Self, Failure> {
        let in_document = gloo_utils::document().query_selector_all(css).map_err(|_| {
            let css = quote(&cut(css, 200));
            Failure::invalid_params(format_args!("{css} is neither valid CSS nor a ref such as @e12"))
        })?;
        let in_shadows = roots.likely().into_iter().map(|root| root.unchecked_into::<Scope>().select(css));
        Ok(Self(std::iter::once(in_document.unchecked_into()).chain(in_shadows).collect()))
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|list| list.count() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Element> {
        self.0.iter().cloned().flat_map(Elements::iter)
    }
}

/// Finds every match of one of our own selectors, and none if the browser does not know it.
pub fn all(roots: &ShadowRoots, css: &str) -> Vec<Element> {
    Matches::of(roots, css).map(|matches| matches.iter().collect()).unwrap_or_default()
}

pub fn visible_frames(roots: &ShadowRoots) -> Vec<Element> {
    all(roots, "iframe,frame").into_iter().filter(layout::is_visible).collect()
}
