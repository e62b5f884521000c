//! `chrome.scripting`.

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
    fn raw_unregister() -> std::result::Result<Promise, JsValue>;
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
    /// All that the extension has a host grant for.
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

/// Makes these files the only ones that run at the start of each document that `patterns` match,
/// with no moment in between at which none do.
pub async fn run_at_start(files: &[(&str, World)], patterns: &[String]) -> Result<()> {
    if patterns.is_empty() {
        return js::done(raw_unregister()).await;
    }
    let script = |(file, world): &(&str, World)| {
        json!({
            "id": file, "js": [file], "world": world, "matches": patterns,
            "runAt": "document_start", "allFrames": true, "matchOriginAsFallback": true,
        })
    };
    let scripts = js::json(&files.iter().map(script).collect());
    if js::done(raw_update(&scripts)).await.is_ok() {
        return Ok(());
    }
    // There was nothing to update, or another release registered other files.
    js::done(raw_unregister()).await?;
    js::done(raw_register(&scripts)).await
}
