//! `chrome.scripting`: running the extension's scripts in pages.

use js_sys::Promise;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::js;

#[wasm_bindgen(js_namespace = ["chrome", "scripting"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = executeScript)]
    fn raw_execute(injection: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = registerContentScripts)]
    fn raw_register(scripts: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = updateContentScripts)]
    fn raw_update(scripts: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = unregisterContentScripts)]
    fn raw_unregister(filter: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = getRegisteredContentScripts)]
    fn raw_registered() -> std::result::Result<Promise, JsValue>;
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum World {
    Main,
    Isolated,
}

#[derive(Clone, Copy, Debug)]
pub enum Frames {
    One(i64),
    /// Every frame that the extension has a host grant for.
    All,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Injected {
    pub frame_id: i64,
    /// The value of the file's last statement.
    #[serde(default)]
    pub result: serde_json::Value,
}

/// Runs a file now, even in a document that is still loading.
pub async fn execute(tab: i32, frames: Frames, world: World, file: &str) -> Result<Vec<Injected>> {
    let target = match frames {
        Frames::One(frame) => json!({ "tabId": tab, "frameIds": [frame] }),
        Frames::All => json!({ "tabId": tab, "allFrames": true }),
    };
    let injection = json!({ "target": target, "world": world, "files": [file], "injectImmediately": true });
    let injected: Vec<Option<Injected>> = js::resolved(raw_execute(&js::json(&injection))).await?;
    Ok(injected.into_iter().flatten().collect())
}

/// Files that run, in this order, at the start of each document that `patterns` match.
pub struct StartScript<'a> {
    pub files: &'a [&'a str],
    pub world: World,
    pub patterns: &'a [String],
}

/// Makes these the only start scripts. One that stays is updated in place, so no page misses it.
pub async fn run_at_start(scripts: &[StartScript<'_>]) -> Result<()> {
    let described = |script: &StartScript| {
        json!({
            "id": script.files.last(), "js": script.files, "world": script.world, "matches": script.patterns,
            "runAt": "document_start", "allFrames": true, "matchOriginAsFallback": true,
        })
    };
    let wanted: Vec<_> = scripts.iter().filter(|script| !script.patterns.is_empty()).map(described).collect();
    let registered: Vec<serde_json::Value> = js::resolved(raw_registered()).await?;
    let is_among = |script: &serde_json::Value, others: &[serde_json::Value]| {
        others.iter().any(|other| other["id"] == script["id"])
    };
    let gone: Vec<_> =
        registered.iter().filter(|script| !is_among(script, &wanted)).map(|script| &script["id"]).collect();
    let (kept, new): (Vec<_>, Vec<_>) = wanted.iter().partition(|script| is_among(script, &registered));
    // An empty list of ids would stand for all.
    if !gone.is_empty() {
        js::done(raw_unregister(&js::json(&json!({ "ids": gone })))).await?;
    }
    if !kept.is_empty() {
        js::done(raw_update(&js::json(&json!(kept)))).await?;
    }
    if new.is_empty() { Ok(()) } else { js::done(raw_register(&js::json(&json!(new)))).await }
}
