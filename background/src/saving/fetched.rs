//! Fetches a file from a site that is on, with the user's login.

use js_sys::{Promise, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Response};
use webext::js;
use wu_core::tools::download::SavedFile;
use wu_core::wire::agent::{FileStep, NameSources};
use wu_core::{Failure, text};

use crate::context::Context;
use crate::saving::file;

const PIECE_BYTES: usize = 512 << 10;

const FILE_TO_ARRIVE: &str = "the file to arrive";

#[wasm_bindgen]
extern "C" {
    fn fetch(url: &str, options: &JsValue) -> Promise;
}

/// Dropping it closes its connection.
pub struct Fetched {
    response: Response,
    _abort: AbortOnDrop,
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub async fn save(context: &Context, url: &str, proposed: &str) -> Result<SavedFile, Failure> {
    Fetched::request(context, "GET", url).await?.save(context, proposed).await
}

impl Fetched {
    pub async fn request(context: &Context, method: &str, url: &str) -> Result<Self, Failure> {
        context.allow_long();
        let is_on =
            |url: &str| context.worker.policy.enabled_origin(Some(url)).ok_or_else(Failure::site_not_enabled);
        context.running.enter(&[is_on(url)?]);
        let unreachable = |error: JsValue| {
            Failure::new(format!("{} cannot be fetched: {}", text::brief(url), js::error_text(&error)))
                .with_hint("Its server may be down, or may send it on to a site that is off.")
        };
        let abort = AbortOnDrop(AbortController::new().map_err(unreachable)?);
        let options = js::json(&json!({ "method": method, "credentials": "include", "cache": "no-store" }));
        js::set(&options, "signal", &js::get(&abort.0, "signal"));
        let response: Response = context
            .within(FILE_TO_ARRIVE, JsFuture::from(fetch(url, &options)))
            .await?
            .map_err(unreachable)?
            .unchecked_into();
        is_on(&response.url())?;
        Ok(Self { response, _abort: abort })
    }

    pub fn has_no_content(&self) -> bool {
        matches!(self.response.status(), 204 | 205)
    }

    pub async fn save(self, context: &Context, proposed: &str) -> Result<SavedFile, Failure> {
        self.stream(context, proposed).await.map_err(|failure| failure.and("No file was saved."))
    }

    async fn stream(&self, context: &Context, proposed: &str) -> Result<SavedFile, Failure> {
        let (response, url) = (&self.response, self.response.url());
        let header = |name| response.headers().get(name).ok().flatten().unwrap_or_default();
        let (content_disposition, content_type) = (header("content-disposition"), header("content-type"));
        if !response.ok() {
            return Err(Failure::new(format!("{} answered {}", text::brief(&url), response.status())));
        }
        if response.redirected() && content_type.starts_with("text/html") && content_disposition.is_empty() {
            return Err(Failure::new(format!(
                "The address leads to the page {}, as it does when the user must sign in",
                text::brief(&url)
            )));
        }
        file::ensure_within_limit(js_sys::parse_float(&header("content-length")))?;
        file::begin(
            context,
            NameSources { content_disposition, proposed: proposed.into(), url, content_type },
        )
        .await?;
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
