//! `chrome.i18n`: the extension's translated messages.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = ["chrome", "i18n"])]
extern "C" {
    #[wasm_bindgen(js_name = getMessage)]
    fn get_message(name: &str, substitutions: &JsValue) -> String;
}

/// The text is empty if there is no such message.
pub fn message(name: &str, substitutions: &[&str]) -> String {
    get_message(name, &crate::js::json(&substitutions.into()))
}
