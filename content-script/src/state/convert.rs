//! Converts between Rust's types and JavaScript's values with no JSON text in between, because this script
//! may run as translated JavaScript, where parsing and formatting are slow.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;
use webext::js;
use wu_core::Failure;

pub fn to_js(value: &impl Serialize) -> Result<JsValue, Failure> {
    value.serialize(&Serializer::json_compatible()).map_err(failure)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Failure> {
    serde_wasm_bindgen::from_value(value).map_err(failure)
}

fn failure(error: serde_wasm_bindgen::Error) -> Failure {
    Failure::new(js::error_text(&error.into()))
}
