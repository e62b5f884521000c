//! Reads a blob as a `data:` URL.

use js_sys::{JsString, Promise};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReader};

pub async fn data_url(blob: &Blob) -> Result<JsString, JsValue> {
    let reader = FileReader::new()?;
    let read = Promise::new(&mut |resolve, reject| {
        reader.set_onload(Some(&resolve));
        reader.set_onerror(Some(&reject));
    });
    reader.read_as_data_url(blob)?;
    JsFuture::from(read).await?;
    Ok(reader.result()?.into())
}
