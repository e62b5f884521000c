//! `chrome.declarativeNetRequest`: rules that block or allow requests.

use js_sys::Promise;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{Result, js};

#[wasm_bindgen(js_namespace = ["chrome", "declarativeNetRequest"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = getSessionRules)]
    fn raw_get() -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = updateSessionRules)]
    fn raw_update(options: &JsValue) -> std::result::Result<Promise, JsValue>;
}

/// Makes these the only rules, in one step. They last until the browser closes.
pub async fn replace(rules: &[Value]) -> Result<()> {
    let earlier: Vec<Value> = js::resolved(raw_get()).await?;
    let ids: Vec<_> = earlier.iter().map(|rule| &rule["id"]).collect();
    js::done(raw_update(&js::json(&json!({ "removeRuleIds": ids, "addRules": rules })))).await
}
