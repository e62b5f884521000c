//! Saves the files that a page has offered through a link's `download`.

use wu_core::result::Download;
use wu_core::result::Effects;
use wu_core::tools::download::SavedFile;
use wu_core::wire::agent::{FileStep, NameSources};
use wu_core::wire::ask::{Ask, CaughtDownload, FilePiece};
use wu_core::{Failure, text};

use crate::context::Context;
use crate::saving::fetched::Fetched;
use crate::saving::{by_browser, file};
use crate::state::documents::Document;

pub async fn save(
    context: &Context,
    document: &Document,
    caught: CaughtDownload,
    effects: &mut Effects,
) -> Result<(), Failure> {
    context.allow_long();
    let saved = match caught.key {
        Some(key) => held_by_page(context, document, key, &caught.filename).await?,
        None => match Fetched::request(context, "GET", &caught.url).await {
            Ok(fetched) => fetched.save(context, &caught.filename).await?,
            // It may lead on to a site that is off, where only the browser may go.
            Err(failure) => {
                return by_browser::in_new_tab(context, &caught.url, effects)
                    .await?
                    .then_some(())
                    .ok_or(failure);
            }
        },
    };
    effects.add_download(Download::of(text::brief(&caught.url)).saved_as(saved));
    Ok(())
}

async fn held_by_page(
    context: &Context,
    document: &Document,
    key: u32,
    proposed: &str,
) -> Result<SavedFile, Failure> {
    let mut next = Some(0.0);
    while let Some(offset) = next {
        let piece: FilePiece = context.ask(document, Ask::FilePiece { key, offset }).await?;
        if offset == 0.0 {
            file::ensure_within_limit(piece.size)?;
            file::begin(
                context,
                NameSources { proposed: proposed.into(), content_type: piece.mime, ..NameSources::default() },
            )
            .await?;
        }
        file::order(context, FileStep::Append { base64: piece.base64 }).await?;
        next = piece.next;
    }
    file::conclude(context, FileStep::Finish).await
}
