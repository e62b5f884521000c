//! `chrome.alarms`: timers that wake a sleeping worker.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::event::Event;
use crate::js;

#[wasm_bindgen(js_namespace = ["chrome", "alarms"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = create)]
    fn raw_create(name: &str, schedule: &JsValue) -> std::result::Result<Promise, JsValue>;
}

pub async fn repeat(name: &str, minutes: f64) -> Result<()> {
    js::done(raw_create(name, &js::json(&json!({ "periodInMinutes": minutes })))).await
}

pub fn on_alarm(listener: impl Fn() + 'static) {
    Event::of("alarms", "onAlarm").listen(move |_| listener());
}
