//! Fetches a file from a site that is on, with the user's login.

use js_sys::{Promise, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Response};
use webext::js;
use wu_core::result::Effects;
use wu_core::tools::download::SavedFile;
use wu_core::wire::agent::FileStep;
use wu_core::wire::ask::FileHead;
use wu_core::{Failure, text};

use crate::context::Context;
use crate::saving::{answer, file};

const PIECE_BYTES: usize = 512 << 10;

const FILE_TO_ARRIVE: &str = "the file to arrive";

#[wasm_bindgen]
extern "C" {
    fn fetch(url: &str, options: &JsValue) -> Promise;
}

/// Dropping it closes its connection.
struct Fetched {
    response: Response,
    _abort: AbortOnDrop,
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub async fn save(context: &Context, url: &str) -> Result<(SavedFile, Effects), Failure> {
    let saved = Fetched::request(context, url).await?.stream(context, url).await;
    let mut effects = Effects::default();
    Ok((effects.doubt_web_page(url, saved.map_err(|failure| failure.and("No file was saved."))?), effects))
}

impl Fetched {
    async fn request(context: &Context, url: &str) -> Result<Self, Failure> {
        context.allow_long();
        let is_on =
            |url: &str| context.worker.policy.enabled_origin(Some(url)).ok_or_else(Failure::site_not_enabled);
        context.running.enter(&[is_on(url)?]);
        let unreachable = |error: JsValue| {
            Failure::new(format!("{} cannot be fetched: {}", text::brief(url), js::error_text(&error)))
                .with_hint("Its server may be down, or may send it on to a site that is off.")
        };
        let abort = AbortOnDrop(AbortController::new().map_err(unreachable)?);
        let options = js::json(&json!({ "credentials": "include", "cache": "no-store" }));
        js::set(&options, "signal", &js::get(&abort.0, "signal"));
        let response: Response = context
            .within(FILE_TO_ARRIVE, JsFuture::from(fetch(url, &options)))
            .await?
            .map_err(unreachable)?
            .unchecked_into();
        is_on(&response.url())?;
        Ok(Self { response, _abort: abort })
    }

    async fn stream(&self, context: &Context, url: &str) -> Result<SavedFile, Failure> {
        let response = &self.response;
        let header = |name| response.headers().get(name).ok().flatten().unwrap_or_default();
        let head = FileHead {
            redirected_to: response.redirected().then(|| response.url()),
            status: response.status(),
            content_disposition: header("content-disposition"),
            content_type: header("content-type"),
            content_length: header("content-length"),
        };
        answer::begin(context, url, head, "").await?;
        let reader = js::invoke(&js::get(response, "body"), "getReader", &[]).unwrap_or_default();
        let (mut piece, mut total) = (Vec::new(), 0.0);
        while let Some(reading) = js::invoke(&reader, "read", &[]) {
            let read =
                context.within(FILE_TO_ARRIVE, JsFuture::from(reading.unchecked_into::<Promise>())).await?;
            let read = read.map_err(|error| {
                Failure::new(format!("The download was cut off: {}", js::error_text(&error)))
            })?;
            let Ok(bytes) = js::get(&read, "value").dyn_into::<Uint8Array>() else { break };
            total += f64::from(bytes.length());
            file::ensure_within_limit(total)?;
            piece.append(&mut bytes.to_vec());
            if piece.len() >= PIECE_BYTES {
                file::append(context, &std::mem::take(&mut piece)).await?;
            }
        }
        file::append(context, &piece).await?;
        file::conclude(context, FileStep::Finish).await
    }
}
