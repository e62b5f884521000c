//! Files that the user picks, and files that a page gives them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, File, HtmlAnchorElement, HtmlInputElement, Url};
use wu_core::limits;
use wu_core::wire::agent::UploadedFile;
use wu_core::wire::ui::RunRequest;

use crate::problem::{self, Fallible};
use crate::{dom, worker};

/// The browser does not say when it has read the file.
const KEEP_FILE_MS: u32 = 60_000;

/// Its name, and one byte more than `limit` of it at most, which is enough to refuse it by.
pub async fn picked(input: &HtmlInputElement, limit: usize) -> Fallible<Option<(String, Vec<u8>)>> {
    let Some(file) = input.files().and_then(|files| files.get(0)) else { return Ok(None) };
    Ok(Some((file.name(), bytes(&file, limit).await?)))
}

async fn bytes(file: &File, limit: usize) -> Fallible<Vec<u8>> {
    let bytes = JsFuture::from(file.slice_with_f64_and_f64(0.0, limit as f64 + 1.0)?.array_buffer()).await?;
    Ok(Uint8Array::new(&bytes).to_vec())
}

/// The files of a folder that the user has picked, by their paths within it.
#[derive(Default)]
pub struct Folder(BTreeMap<String, File>);

impl Folder {
    pub fn picked(input: &HtmlInputElement) -> Self {
        let files = input
            .files()
            .into_iter()
            .flat_map(|files| (0..files.length()).filter_map(move |place| files.get(place)));
        let with_path = |file: File| {
            let path = webext::js::get(&file, "webkitRelativePath").as_string().unwrap_or_default();
            (path.split_once('/').map_or_else(|| file.name(), |(_, within)| within.into()), file)
        };
        Self(files.filter(|file| file.size() <= limits::UPLOAD_BYTES as f64).map(with_path).collect())
    }

    pub fn find(&self, path: &str) -> Option<&File> {
        self.0.get(path.replace('\\', "/").trim_start_matches("./"))
    }

    /// Gives a run the files that its rows upload, so that it needs neither this page nor the folder afterwards.
    pub async fn send_to(&self, run: u64) -> Fallible {
        for path in worker::about_runs::<Vec<String>>(RunRequest::WantedFiles { run }).await? {
            let Some(file) = self.find(&path) else { continue };
            let base64 = BASE64_STANDARD.encode(bytes(file, limits::UPLOAD_BYTES as usize).await?);
            let file = UploadedFile { path, name: file.name(), mime: file.type_(), base64 };
            worker::about_runs::<()>(RunRequest::AddFile { run, file }).await?;
        }
        Ok(())
    }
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
