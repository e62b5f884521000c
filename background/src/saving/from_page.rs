//! Saves the files that a page has offered through a link's `download`.

use wu_core::result::Effects;
use wu_core::tools::download::SavedFile;
use wu_core::wire::agent::FileStep;
use wu_core::wire::ask::{Ask, CaughtDownload, FileHead, FilePiece};
use wu_core::{Failure, Origin, text};

use crate::context::Context;
use crate::saving::by_browser::{self, Awaited};
use crate::saving::{answer, file};
use crate::state::documents::Document;
use crate::state::loads::StepLoads;

pub async fn save(
    context: &Context,
    document: &Document,
    caught: CaughtDownload,
    loads: &StepLoads,
    effects: &mut Effects,
) -> Result<(), Failure> {
    context.allow_long();
    match (caught.key, caught.is_late) {
        (None, true) => effects.doubt_late_file("it was left to the browser."),
        (None, false) => {
            let link = Awaited { loads, url: &caught.url, is_post: false };
            by_browser::follow_link(context, document, link, effects).await?
        }
        (Some(key), true) => {
            let saved = held_by_page(context, document, key, &caught).await;
            effects.doubt_late_file(&saved.map_or_else(|failure| failure.reason, |saved| saved.path));
        }
        (Some(key), false) => {
            let saved = held_by_page(context, document, key, &caught).await;
            effects.add_saved(&caught.url, saved.map_err(|failure| failure.and("No file was saved."))?);
        }
    }
    Ok(())
}

async fn held_by_page(
    context: &Context,
    document: &Document,
    key: u32,
    CaughtDownload { url, filename, .. }: &CaughtDownload,
) -> Result<SavedFile, Failure> {
    let head: Option<FileHead> = context.ask(document, Ask::FileHead { key }).await?;
    answer::begin(context, url, head.ok_or_else(|| unanswered(context, url))?, filename).await?;
    let mut next = Some(0.0);
    while let Some(offset) = next {
        let piece: FilePiece = context.ask(document, Ask::FilePiece { key, offset }).await?;
        file::ensure_within_limit(piece.size)?;
        file::order(context, FileStep::Append { base64: piece.base64 }).await?;
        next = piece.next;
    }
    file::conclude(context, FileStep::Finish).await
}

/// The browser does not tell a page why, and the link is not tried again, since it may have done something.
fn unanswered(context: &Context, url: &str) -> Failure {
    let failure = Failure::new(format!("{} cannot be fetched", text::brief(url)));
    if Origin::of(url).is_none() {
        return failure;
    }
    by_browser::offer_permission(context);
    failure.with_hint(
        "Its server may be down, or may send it on to another site, where only the browser can get it. For that, \
         ask the user to allow downloads in the wu-browser popup.",
    )
}
