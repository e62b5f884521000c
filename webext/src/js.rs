//! Moves values between Rust and JavaScript.

use gloo_utils::format::JsValueSerdeExt;
use js_sys::{Function, Object, Promise, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(json: &str) -> JsValue;
    #[wasm_bindgen(thread_local_v2, js_name = chrome)]
    static CHROME: JsValue;
}

pub(crate) fn api(name: &str) -> JsValue {
    CHROME.with(|chrome| get(chrome, name))
}

pub fn to_js(value: &impl Serialize) -> crate::Result<JsValue> {
    <JsValue as JsValueSerdeExt>::from_serde(value).map_err(|error| error.to_string())
}

/// Converts as `to_js` does, but cannot fail, since the value is JSON already.
pub fn json(value: &serde_json::Value) -> JsValue {
    parse(&value.to_string())
}

pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new().into();
    fields.iter().for_each(|(name, value)| set(&object, name, value));
    object
}

/// Calls a method that has no binding, or that not every browser has. Gives nothing if it failed.
pub fn invoke(object: &JsValue, method: &str, arguments: &[JsValue]) -> Option<JsValue> {
    let method: Function = get(object, method).dyn_into().ok()?;
    Reflect::apply(&method, object, &arguments.iter().collect()).ok()
}

pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> crate::Result<T> {
    JsValueSerdeExt::into_serde(value).map_err(|error| error.to_string())
}

/// A property, or undefined if it cannot be read.
pub fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn set(object: &JsValue, name: &str, value: &JsValue) {
    let _ = Reflect::set(object, &name.into(), value);
}

pub fn error_text(error: &JsValue) -> String {
    let message = get(error, "message").as_string().or_else(|| error.as_string());
    message.unwrap_or_else(|| "an error with no message".into())
}

/// Awaits an API call, which can also throw before it gives a promise.
pub(crate) async fn resolved<T: DeserializeOwned>(call: Result<Promise, JsValue>) -> crate::Result<T> {
    let promise = call.map_err(|error| error_text(&error))?;
    from_js(&JsFuture::from(promise).await.map_err(|error| error_text(&error))?)
}

pub(crate) async fn done(call: Result<Promise, JsValue>) -> crate::Result<()> {
    resolved::<serde::de::IgnoredAny>(call).await.map(drop)
}
