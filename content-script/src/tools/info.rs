//! Gathers this document's part of `browser_info`.

use gloo_utils::window;
use wasm_bindgen::JsValue;
use webext::js;
use wu_core::text;
use wu_core::tools::info::Viewport;
use wu_core::wire::ask::DocumentInfo;
use wu_core::wire::json_text::JsonText;

use super::actions;
use crate::call::Call;
use crate::dom::node::attribute_text;
use crate::dom::root;

pub async fn run(call: &Call, store_path: Option<String>) -> DocumentInfo {
    let pixels = |side| js::get(&window(), side).as_f64().unwrap_or_default() as u32;
    let marked = root::document().into_iter().flat_map(|document| document.select("[data-wu-app]").iter());
    DocumentInfo {
        url: text::brief(&root::address()),
        title: root::title(),
        viewport: Viewport { width: pixels("innerWidth"), height: pixels("innerHeight") },
        marked_apps: marked.map(|app| attribute_text(&app, "data-wu-app")).collect(),
        summary: call.shim.ask_json("summary", &JsValue::NULL).ok(),
        store_value: store_path
            .map(|path| call.shim.ask_json("storeValue", &path.into()).unwrap_or(JsonText(String::new()))),
        note: root::pdf_note(),
        actions: actions::declarations(call, None, false).await.ok(),
    }
}
