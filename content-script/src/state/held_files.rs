//! Holds the files that a page has made and offered as downloads, until the worker has taken them.

use std::cell::Cell;

use js_sys::{Map, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, Response};
use webext::js;

use crate::dom::blob;

const PIECE_BYTES: f64 = 1_048_576.0;

#[derive(Default)]
pub struct HeldFiles {
    blobs: Map,
    last_key: Cell<u32>,
}

impl HeldFiles {
    /// Asks for the file at once, since a page often revokes its address right after the click.
    pub fn hold(&self, url: &JsValue) -> u32 {
        self.last_key.update(|key| key.wrapping_add(1));
        let response =
            js::invoke(&gloo_utils::window(), "fetch", std::slice::from_ref(url)).unwrap_or_default();
        let blob = future_to_promise(async move {
            let response: Response = JsFuture::from(Promise::resolve(&response)).await?.unchecked_into();
            JsFuture::from(response.blob()?).await
        });
        self.blobs.set(&self.last_key.get().into(), &blob);
        self.last_key.get()
    }

    pub async fn piece(&self, key: u32, offset: f64) -> Result<JsValue, JsValue> {
        let blob: Blob = JsFuture::from(Promise::resolve(&self.blobs.get(&key.into()))).await?.dyn_into()?;
        let next = Some(offset + PIECE_BYTES).filter(|next| *next < blob.size());
        if next.is_none() {
            self.blobs.delete(&key.into());
        }
        let url = blob::data_url(&blob.slice_with_f64_and_f64(offset, offset + PIECE_BYTES)?).await?;
        // The `FilePiece` is built by hand, so that its text is never copied into Rust.
        let base64 = url
            .slice(u32::try_from(url.index_of(",", 0)).map_or(url.length(), |comma| comma + 1), url.length());
        Ok(js::object(&[
            ("base64", &base64),
            ("next", &next.map_or(JsValue::NULL, Into::into)),
            ("size", &blob.size().into()),
            ("mime", &blob.type_().into()),
        ]))
    }
}
