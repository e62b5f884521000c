//! `chrome.permissions`. A host is given as a match pattern.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::event::Event;
use crate::js;

#[wasm_bindgen(js_namespace = ["chrome", "permissions"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = request)]
    fn raw_request(hosts: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = contains)]
    fn raw_contains(hosts: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = remove)]
    fn raw_remove(hosts: &JsValue) -> std::result::Result<Promise, JsValue>;
}

fn hosts(pattern: &str) -> JsValue {
    js::json(&json!({ "origins": [pattern] }))
}

/// Asks at once, without waiting to be polled, because the browser wants a user's gesture.
pub fn request(pattern: &str) -> impl Future<Output = Result<bool>> + use<> {
    js::resolved(raw_request(&hosts(pattern)))
}

pub async fn contains(pattern: &str) -> Result<bool> {
    js::resolved(raw_contains(&hosts(pattern))).await
}

/// Asks for an optional API, such as `downloads`, as `request` does for a host.
pub fn request_api(name: &str) -> impl Future<Output = Result<bool>> + use<> {
    js::resolved(raw_request(&js::json(&json!({ "permissions": [name] }))))
}

pub async fn has_api(name: &str) -> Result<bool> {
    js::resolved(raw_contains(&js::json(&json!({ "permissions": [name] })))).await
}

pub async fn remove(pattern: &str) -> Result<()> {
    js::done(raw_remove(&hosts(pattern))).await
}

pub fn on_changed(listener: impl Fn() + Copy + 'static) {
    for name in ["onAdded", "onRemoved"] {
        Event::of("permissions", name).listen(move |_| listener());
    }
}
