//! Holds the files that a page has offered as downloads, until the worker has taken them.

use std::cell::{Cell, RefCell};
use std::rc::Weak;

use js_sys::{Map, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};
use webext::js;
use wu_core::limits;
use wu_core::wire::ask::{CaughtDownload, FileHead};

use crate::dom::blob;

const PIECE_BYTES: f64 = 1_048_576.0;

#[derive(Default)]
pub struct HeldFiles {
    /// The promise of each answer, and then that of its blob.
    files: Map,
    last_key: Cell<u32>,
    /// What the running action has caught. It is gone when that ends.
    pub caught: RefCell<Weak<RefCell<Vec<CaughtDownload>>>>,
    /// The loads that would have taken the files with their document, each as a method of `location` and an address.
    pub put_off: RefCell<Vec<(&'static str, String)>>,
}

impl HeldFiles {
    /// Asks for the file at once, since a page often revokes its address right after the click. A request from here
    /// has the page's `Referer` and cookies, which one from the worker lacks.
    pub fn hold(&self, url: &JsValue) -> u32 {
        self.last_key.update(|key| key.wrapping_add(1));
        let window = gloo_utils::window();
        // No call is left by then to take the file.
        let signal = js::invoke(&js::get(&window, "AbortSignal"), "timeout", &[limits::LONG_CALL_MS.into()]);
        let options = js::object(&[("cache", &"no-store".into()), ("signal", &signal.unwrap_or_default())]);
        let answer = js::invoke(&window, "fetch", &[url.clone(), options]).unwrap_or_default();
        self.files.set(&self.last_key.get().into(), &answer);
        self.last_key.get()
    }

    pub fn go_on(&self) {
        if let Some((method, url)) = self.put_off.take().pop() {
            drop(js::invoke(&gloo_utils::window().location(), method, &[url.into()]));
        }
    }

    pub async fn head(&self, key: u32) -> Option<FileHead> {
        let response: Response = self.held(key).await.ok().filter(JsValue::is_object)?.unchecked_into();
        let header = |name| response.headers().get(name).ok().flatten().unwrap_or_default();
        Some(FileHead {
            redirected_to: response.redirected().then(|| response.url()),
            status: response.status(),
            content_disposition: header("content-disposition"),
            content_type: header("content-type"),
            content_length: header("content-length"),
        })
    }

    async fn held(&self, key: u32) -> Result<JsValue, JsValue> {
        JsFuture::from(Promise::resolve(&self.files.get(&key.into()))).await
    }

    pub async fn piece(&self, key: u32, offset: f64) -> Result<JsValue, JsValue> {
        if offset == 0.0 {
            let response: Response = self.held(key).await?.unchecked_into();
            self.files.set(&key.into(), &response.blob()?.into());
        }
        let blob: Blob = self.held(key).await?.dyn_into()?;
        let next = Some(offset + PIECE_BYTES).filter(|next| *next < blob.size());
        if next.is_none() {
            self.files.delete(&key.into());
        }
        let url = blob::data_url(&blob.slice_with_f64_and_f64(offset, offset + PIECE_BYTES)?).await?;
        // The `FilePiece` is built by hand, so that its text is never copied into Rust.
        let base64 = url
            .slice(u32::try_from(url.index_of(",", 0)).map_or(url.length(), |comma| comma + 1), url.length());
        Ok(js::object(&[
            ("base64", &base64),
            ("next", &next.map_or(JsValue::NULL, Into::into)),
            ("size", &blob.size().into()),
        ]))
    }
}
