//! Tells which fields hold a secret. The loader remembers what each field has been since the document began,
//! so a password stays secret after a "show password" button.

use wasm_bindgen::prelude::*;
use web_sys::Element;
use wu_core::mask;

use super::names::Tag;
use super::node;

#[wasm_bindgen]
extern "C" {
    /// Every `type` and `autocomplete` that the field has had, joined by spaces.
    #[wasm_bindgen(js_namespace = wuLoader, js_name = hintsOf)]
    fn hints_of(field: &Element) -> String;
}

pub fn is_secret(element: &Element) -> bool {
    matches!(node::tag(element), Tag::Input | Tag::Textarea | Tag::Select)
        && hints_of(element).split_ascii_whitespace().any(|hint| mask::is_secret_field(hint, hint))
}
