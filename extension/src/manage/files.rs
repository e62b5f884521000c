//! Files that the user picks, and files that a page gives them.

use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, HtmlInputElement, Url};

use crate::dom;
use crate::problem::{self, Fallible};

/// The browser does not say when it has read the file.
const KEEP_FILE_MS: u32 = 60_000;

/// Its name, and one byte more than `limit` of it at most, which is enough to refuse it by.
pub async fn picked(input: &HtmlInputElement, limit: usize) -> Fallible<Option<(String, Vec<u8>)>> {
    let Some(file) = input.files().and_then(|files| files.get(0)) else { return Ok(None) };
    let bytes = JsFuture::from(file.slice_with_f64_and_f64(0.0, limit as f64 + 1.0)?.array_buffer()).await?;
    Ok(Some((file.name(), Uint8Array::new(&bytes).to_vec())))
}

pub fn save(name: &str, media_type: &str, parts: &Array) -> Fallible {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(parts, &options)?)?;
    let link: HtmlAnchorElement = dom::element("a", "", &[])?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(KEEP_FILE_MS, move || problem::report(Url::revoke_object_url(&url))).forget();
    Ok(())
}
