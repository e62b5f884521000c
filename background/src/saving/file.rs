//! A file that the caller's command writes, a piece at a time.

use base64::prelude::{BASE64_STANDARD, Engine};
use wu_core::tools::download::SavedFile;
use wu_core::wire::agent::{FileStep, NameSources, Order};
use wu_core::{Failure, limits};

use crate::context::Context;
use crate::orders;

pub async fn begin(context: &Context, name: NameSources) -> Result<(), Failure> {
    order(context, FileStep::Begin(name)).await.map(drop)
}

pub async fn append(context: &Context, bytes: &[u8]) -> Result<(), Failure> {
    order(context, FileStep::Append { base64: BASE64_STANDARD.encode(bytes) }).await.map(drop)
}

/// For a step that makes a file whole.
pub async fn conclude(context: &Context, step: FileStep) -> Result<SavedFile, Failure> {
    order(context, step).await?.ok_or_else(|| Failure::new("The command did not save the file"))
}

pub async fn order(context: &Context, step: FileStep) -> Result<Option<SavedFile>, Failure> {
    orders::give(context, Order::File(step)).await
}

pub fn ensure_within_limit(bytes: f64) -> Result<(), Failure> {
    if bytes > limits::DOWNLOAD_BYTES as f64 {
        Err(Failure::new("The file is over the limit of 500 MB a download"))
    } else {
        Ok(())
    }
}
