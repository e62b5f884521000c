//! `chrome.runtime`: messages, ports and the extension's own life.

use js_sys::{Function, Promise};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::Result;
use crate::event::Event;
use crate::js::{self, error_text, from_js, to_js};
use crate::tabs::Tab;

#[wasm_bindgen(js_namespace = ["chrome", "runtime"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = getURL)]
    fn get_url(path: &str) -> std::result::Result<String, JsValue>;
    #[wasm_bindgen(catch, js_name = sendMessage)]
    fn raw_send(message: &JsValue) -> std::result::Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_name = connect)]
    fn raw_connect(info: &JsValue) -> std::result::Result<Port, JsValue>;
    #[wasm_bindgen(catch, js_name = connectNative)]
    fn raw_connect_native(host: &str) -> std::result::Result<Port, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Port;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Port) -> String;
    #[wasm_bindgen(method, catch, js_name = postMessage)]
    fn post_message(this: &Port, message: &JsValue) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = disconnect)]
    fn raw_disconnect(this: &Port) -> std::result::Result<(), JsValue>;
}

/// Who sent a message or opened a port, in the browser's words.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sender {
    pub origin: Option<String>,
    pub url: Option<String>,
    pub tab: Option<Tab>,
    pub frame_id: i64,
}

impl Sender {
    pub fn is_extension_page(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| format!("{origin}/") == url(""))
    }
}

impl Port {
    pub fn post(&self, message: &JsValue) -> Result<()> {
        self.post_message(message).map_err(|error| error_text(&error))
    }

    /// Closes the port. Only the other end gets `onDisconnect`.
    pub fn disconnect(&self) {
        let _ = self.raw_disconnect();
    }

    pub fn sender(&self) -> Result<Sender> {
        from_js(&js::get(self, "sender"))
    }

    pub fn on_message(&self, listener: impl Fn(JsValue) + 'static) {
        js::get(self, "onMessage").unchecked_into::<Event>().listen(listener);
    }

    /// The listener gets the browser's reason, if it gave one.
    pub fn on_disconnect(&self, listener: impl Fn(Option<String>) + 'static) {
        let event: Event = js::get(self, "onDisconnect").unchecked_into();
        event.listen(move |port| listener(disconnect_error(&port)));
    }
}

/// Why a port closed: Firefox puts it on the port, and Chromium in `runtime.lastError`, which it
/// also wants to see read.
fn disconnect_error(port: &JsValue) -> Option<String> {
    let errors = [js::get(port, "error"), js::get(&js::api("runtime"), "lastError")];
    errors.iter().find(|error| error.is_object()).map(js::error_text)
}

pub struct Responder(Function);

impl Responder {
    pub fn respond(self, answer: &JsValue) {
        // The sender may be gone.
        let _ = self.0.call1(&JsValue::NULL, answer);
    }
}

/// The address is empty in a content script whose extension has been unloaded.
pub fn url(path: &str) -> String {
    get_url(path).unwrap_or_default()
}

/// This is false in a content script whose extension has been unloaded.
pub fn is_alive() -> bool {
    js::get(&js::api("runtime"), "id").is_string()
}

pub fn send_message<T: DeserializeOwned, M: Serialize>(
    message: &M,
) -> impl Future<Output = Result<T>> + use<T, M> {
    js::resolved(to_js(message).map_err(JsValue::from).and_then(|message| raw_send(&message)))
}

/// Sends a message whose only purpose is to start the worker.
pub fn wake_worker(message: &str) {
    if let Ok(sent) = raw_send(&message.into()) {
        wasm_bindgen_futures::spawn_local(async { drop(wasm_bindgen_futures::JsFuture::from(sent).await) });
    }
}

pub fn connect(name: &str) -> Result<Port> {
    raw_connect(&js::object(&[("name", &name.into())])).map_err(|error| error_text(&error))
}

pub fn connect_native(host: &str) -> Result<Port> {
    raw_connect_native(host).map_err(|error| error_text(&error))
}

/// The listener returns whether it will respond.
pub fn on_message(listener: impl Fn(JsValue, Result<Sender>, Responder) -> bool + 'static) {
    Event::of("runtime", "onMessage").listen_with_three(move |message, sender, respond| {
        listener(message, from_js(&sender), Responder(respond.unchecked_into()))
    });
}

/// Listens as `on_message` does, for a listener that needs no sender.
pub fn on_any_message(listener: impl Fn(JsValue, Responder) + 'static) {
    Event::of("runtime", "onMessage").listen_with_three(move |message, _, respond| {
        listener(message, Responder(respond.unchecked_into()));
        false
    });
}

pub fn on_connect(listener: impl Fn(Port) + 'static) {
    Event::of("runtime", "onConnect").listen(move |port| listener(port.unchecked_into()));
}

/// The listener is told whether this is a first install, not an update.
pub fn on_installed(listener: impl Fn(bool) + 'static) {
    Event::of("runtime", "onInstalled")
        .listen(move |details| listener(js::get(&details, "reason") == "install"));
}

pub fn on_startup(listener: impl Fn() + 'static) {
    Event::of("runtime", "onStartup").listen(move |_| listener());
}

/// Reads one of the extension's own files. It is None if there is no such file.
pub async fn own_json<T: DeserializeOwned>(path: &str) -> Result<Option<T>> {
    let resolved = async |promise: Option<JsValue>| JsFuture::from(Promise::from(promise?)).await.ok();
    let Some(file) = resolved(js::invoke(&js_sys::global(), "fetch", &[url(path).into()])).await else {
        return Ok(None);
    };
    resolved(js::invoke(&file, "json", &[])).await.map(|json| from_js(&json)).transpose()
}
