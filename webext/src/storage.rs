//! `chrome.storage`: the values that outlive the worker.

use js_sys::Promise;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::js;
use crate::{Result, browser};

#[wasm_bindgen]
extern "C" {
    pub type Area;

    #[wasm_bindgen(method, catch, js_name = get)]
    fn raw_get(this: &Area, key: &str) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = set)]
    fn raw_set(this: &Area, items: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = remove)]
    fn raw_remove(this: &Area, key: &str) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = setAccessLevel)]
    fn raw_set_access_level(this: &Area, level: &JsValue) -> std::result::Result<Promise, JsValue>;
}

/// This area is kept for good.
pub fn local() -> Area {
    area("local")
}

/// This area is kept until the browser closes or the extension is reloaded.
pub fn session() -> Area {
    area("session")
}

fn area(name: &str) -> Area {
    js::get(&js::api("storage"), name).unchecked_into()
}

impl Area {
    pub async fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let mut items: serde_json::Map<_, _> = js::resolved(self.raw_get(key)).await?;
        serde_json::from_value(items.remove(key).unwrap_or_default())
            .map_err(|error| format!("{key} is damaged: {error}"))
    }

    /// Starts at once, so writes land in the order of the calls.
    pub fn set<T: Serialize>(&self, key: &str, value: &T) -> impl Future<Output = Result<()>> + use<T> {
        js::done(self.raw_set(&js::json(&json!({ key: value }))))
    }

    /// Stores each member of an object under its name, all or none.
    pub async fn set_all(&self, items: &serde_json::Value) -> Result<()> {
        js::done(self.raw_set(&js::json(items))).await
    }

    pub async fn remove(&self, key: &str) -> Result<()> {
        js::done(self.raw_remove(key)).await
    }

    pub async fn close_to_content_scripts(&self) -> Result<()> {
        if !browser::can_restrict(self) {
            return Ok(());
        }
        js::done(self.raw_set_access_level(&js::json(&json!({ "accessLevel": "TRUSTED_CONTEXTS" })))).await
    }
}
