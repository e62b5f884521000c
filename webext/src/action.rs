//! `chrome.action`: the toolbar icon.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::js;

#[wasm_bindgen(js_namespace = ["chrome", "action"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = setBadgeText)]
    fn raw_text(details: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = setBadgeBackgroundColor)]
    fn raw_color(details: &JsValue) -> std::result::Result<Promise, JsValue>;
}

/// An empty text removes the badge.
pub async fn set_badge(text: &str, color: &str) -> Result<()> {
    let colored = js::done(raw_color(&js::json(&json!({ "color": color }))));
    js::done(raw_text(&js::json(&json!({ "text": text })))).await.and(colored.await)
}
