//! Fetches files for the copy: from the browser's cache where it can, and from the extension's
//! own world, whose requests the page does not see.

use js_sys::{JsString, Map, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, RequestCache, RequestInit, Response, Url};
use webext::js;

use crate::dom::blob::data_url;
use crate::waits;

const MAX_BYTES: f64 = 16_000_000.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    fn fetch(url: &str, options: &RequestInit) -> Result<Promise, JsValue>;
    #[wasm_bindgen(js_namespace = AbortSignal, js_name = timeout)]
    fn abort_after(ms: u32) -> JsValue;
}

/// Remembers each download, so that an address is fetched once.
#[derive(Default)]
pub struct Downloads(Map);

impl Downloads {
    /// A same-origin image as a `data:` URL, or why it cannot be had.
    pub async fn image(&self, address: &JsString) -> Result<JsString, &'static str> {
        if address.starts_with("data:", 0) {
            return Ok(address.clone());
        }
        let url = resolve(&String::from(address)).filter(is_same_origin).ok_or("it is cross-origin")?;
        // A fragment picks a view of an SVG file.
        let image = self.data_url(&url.href()).await.map_err(|_| "it could not be loaded")?;
        Ok(image.concat(&url.hash().into()))
    }

    pub async fn data_url(&self, url: &str) -> Result<JsString, JsValue> {
        data_url(&self.blob(url).await?).await
    }

    pub async fn blob(&self, url: &str) -> Result<Blob, JsValue> {
        let key = url.into();
        if !self.0.has(&key) {
            self.0.set(&key, &future_to_promise(download(url.to_owned())));
        }
        Ok(JsFuture::from(self.0.get(&key).unchecked_into::<Promise>()).await?.unchecked_into())
    }
}

pub fn resolve(address: &str) -> Option<Url> {
    Url::new_with_base(address, &gloo_utils::document().base_uri().ok()??).ok()
}

pub fn is_same_origin(url: &Url) -> bool {
    url.origin() == gloo_utils::window().origin()
}

async fn download(url: String) -> Result<JsValue, JsValue> {
    let options = RequestInit::new();
    options.set_cache(RequestCache::ForceCache);
    js::set(&options, "signal", &abort_after(waits::ASSET_MS));
    let response: Response = JsFuture::from(fetch(&url, &options)?).await?.unchecked_into();
    let blob: Blob = JsFuture::from(response.blob()?).await?.unchecked_into();
    if response.ok() && blob.size() <= MAX_BYTES { Ok(blob.into()) } else { Err(JsValue::NULL) }
}
