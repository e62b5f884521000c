//! `chrome.tabs`. Without the `tabs` permission, a tab shows its address only on a granted host.

use js_sys::Promise;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::event::Event;
use crate::js::from_js;
use crate::{Result, js};

#[wasm_bindgen(js_namespace = ["chrome", "tabs"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = get)]
    fn raw_get(tab: i32) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = query)]
    fn raw_query(filter: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = create)]
    fn raw_create(properties: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = update)]
    fn raw_update(tab: i32, properties: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = reload)]
    fn raw_reload(tab: i32) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = remove)]
    fn raw_remove(tab: i32) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = sendMessage)]
    fn raw_send(tab: i32, message: &JsValue, options: &JsValue) -> std::result::Result<Promise, JsValue>;
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tab {
    pub id: i32,
    pub window_id: i32,
    pub active: bool,
    pub discarded: bool,
    pub frozen: bool,
    pub status: Option<String>,
    pub url: Option<String>,
    pub pending_url: Option<String>,
    pub title: Option<String>,
}

impl Tab {
    pub fn is_loading(&self) -> bool {
        self.status.as_deref() == Some("loading")
    }

    /// Whether the tab has crashed, or the browser has dropped its page to save memory.
    pub fn is_unloaded(&self) -> bool {
        !self.is_loading() && (self.discarded || self.status.as_deref() == Some("unloaded"))
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.url.as_deref(), Some("" | "about:blank"))
    }
}

pub async fn get(tab: i32) -> Result<Tab> {
    js::resolved(raw_get(tab)).await
}

pub async fn all() -> Result<Vec<Tab>> {
    js::resolved(raw_query(&js::json(&json!({})))).await
}

/// The active tab of each browser window, that of the window last in front first.
pub async fn active() -> Result<Vec<Tab>> {
    let query = |filter| js::resolved::<Vec<Tab>>(raw_query(&js::json(&filter)));
    let in_front = query(json!({ "active": true, "windowType": "normal", "lastFocusedWindow": true }));
    let everywhere = query(json!({ "active": true, "windowType": "normal" }));
    let (mut tabs, mut others) = (in_front.await?, everywhere.await?);
    others.retain(|other| tabs.iter().all(|tab| tab.id != other.id));
    tabs.append(&mut others);
    Ok(tabs)
}

pub async fn active_in_current_window() -> Result<Option<Tab>> {
    let filter = json!({ "active": true, "currentWindow": true });
    Ok(js::resolved::<Vec<Tab>>(raw_query(&js::json(&filter))).await?.pop())
}

pub async fn create(url: &str, active: bool) -> Result<Tab> {
    js::resolved(raw_create(&js::json(&json!({ "url": url, "active": active })))).await
}

pub async fn activate(tab: i32) -> Result<()> {
    js::done(raw_update(tab, &js::json(&json!({ "active": true })))).await
}

pub async fn load(tab: i32, url: &str) -> Result<()> {
    js::done(raw_update(tab, &js::json(&json!({ "url": url })))).await
}

pub async fn reload(tab: i32) -> Result<()> {
    js::done(raw_reload(tab)).await
}

pub async fn remove(tab: i32) -> Result<()> {
    js::done(raw_remove(tab)).await
}

pub async fn send_message<T: DeserializeOwned>(tab: i32, frame: i64, message: &str) -> Result<T> {
    js::resolved(raw_send(tab, &message.into(), &js::json(&json!({ "frameId": frame })))).await
}

/// Sends a message to every frame of a tab, and waits for no answer.
pub fn notify(tab: i32, message: &str) {
    let sent = js::done(raw_send(tab, &message.into(), &JsValue::UNDEFINED));
    wasm_bindgen_futures::spawn_local(async { drop(sent.await) });
}

pub fn on_created(listener: impl Fn(Result<Tab>) + 'static) {
    Event::of("tabs", "onCreated").listen(move |tab| listener(from_js(&tab)));
}

pub fn on_updated(listener: impl Fn(Result<Tab>) + 'static) {
    Event::of("tabs", "onUpdated").listen_with_three(move |_, _, tab| {
        listener(from_js(&tab));
        false
    });
}

/// The listener gets a tab's old id, then its new one. Firefox never changes an id.
pub fn on_replaced(listener: impl Fn(i32, i32) + 'static) {
    Event::of("tabs", "onReplaced").listen_with_three(move |new, old, _| {
        listener(old.unchecked_into_f64() as i32, new.unchecked_into_f64() as i32);
        false
    });
}

pub fn on_removed(listener: impl Fn(i32) + 'static) {
    Event::of("tabs", "onRemoved").listen(move |tab| listener(tab.unchecked_into_f64() as i32));
}
