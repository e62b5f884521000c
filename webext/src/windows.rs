//! `chrome.windows`: opening windows, and hearing which is in front.

use js_sys::Promise;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::event::Event;
use crate::{Result, js};

#[wasm_bindgen(js_namespace = ["chrome", "windows"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = create)]
    fn raw_create(properties: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = update)]
    fn raw_update(window: i32, properties: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = remove)]
    fn raw_remove(window: i32) -> std::result::Result<Promise, JsValue>;
}

/// Opens a small window with no toolbar, in front, and returns its id.
pub async fn open_popup(url: &str, width: u32, height: u32) -> Result<i32> {
    #[derive(Deserialize)]
    struct Window {
        id: i32,
    }
    let properties =
        json!({ "url": url, "type": "popup", "width": width, "height": height, "focused": true });
    js::resolved::<Window>(raw_create(&js::json(&properties))).await.map(|window| window.id)
}

pub async fn focus(window: i32) -> Result<()> {
    js::done(raw_update(window, &js::json(&json!({ "focused": true })))).await
}

pub async fn remove(window: i32) -> Result<()> {
    js::done(raw_remove(window)).await
}

pub fn on_removed(listener: impl Fn(i32) + 'static) {
    Event::of("windows", "onRemoved").listen(move |window| listener(window.unchecked_into_f64() as i32));
}

pub fn on_focused(listener: impl Fn() + 'static) {
    Event::of("windows", "onFocusChanged").listen(move |window| {
        // -1 stands for no window.
        if window.as_f64().is_some_and(|id| id >= 0.0) {
            listener();
        }
    });
}
