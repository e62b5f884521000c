//! A load that has turned out to be a download. The browser has the answer by then, and tells where it saved it only
//! with the optional `downloads` permission.

use webext::downloads::{self, DownloadItem, DownloadState};
use webext::{permissions, tabs};
use wu_core::result::{Download, Effects};
use wu_core::wire::agent::FileStep;
use wu_core::{Failure, Origin, text};

use crate::context::Context;
use crate::saving::fetched::{self, Fetched};
use crate::saving::file;
use crate::waiting::{self, now};

/// The load has ended, so a download that is not listed by then has been held back.
const LISTING_MS: f64 = 700.0;
const OPENING_MS: f64 = 5_000.0;
const POLL_MS: f64 = 25.0;
/// Kept for the answer to a download that takes the whole call.
const SPARE_MS: f64 = 2_000.0;

pub struct EndedLoad<'a> {
    /// Empty where the browser does not tell it.
    pub url: &'a str,
    pub site: Option<&'a Origin>,
    pub since: f64,
    /// A form's post must not be sent again.
    pub may_repeat: bool,
}

pub async fn follow(context: &Context, load: EndedLoad<'_>, effects: &mut Effects) -> Result<(), Failure> {
    let download = Download::of(text::brief(load.url));
    if context.is_page() {
        effects.add_download(download);
        return Ok(());
    }
    context.allow_long();
    let may_ask = permissions::has_api(downloads::PERMISSION).await.map_err(Failure::new)?;
    if may_ask && let Some(id) = listed(context, &load, LISTING_MS).await? {
        return take_over(context, id, &load, effects).await;
    }
    if load.may_repeat && context.worker.policy.enabled_origin(Some(load.url)).is_some() {
        // An answer with no content ends a load in just the same way, and may have done something.
        match Fetched::request(context, "HEAD", load.url).await {
            Ok(head) if head.has_no_content() => return Ok(()),
            Ok(_) => {
                effects.add_download(download.saved_as(fetched::save(context, load.url, "").await?));
                return Ok(());
            }
            Err(_) => {}
        }
    }
    effects.add_download(download);
    effects.add_note(if may_ask {
        "No file is on disk: the answer was empty, or the browser held it back. Ask the user to allow multiple downloads for this site, in the address bar."
    } else {
        "Only the browser can save this file, in its own download folder, and it may have held it back. For its path, ask the user to allow downloads in the wu-browser popup."
    });
    if !may_ask {
        context.worker.wants_downloads.set(true);
        context.worker.news.announce();
    }
    Ok(())
}

/// Has the browser fetch an address that the extension may not. Returns whether that gave a file.
pub async fn in_new_tab(context: &Context, url: &str, effects: &mut Effects) -> Result<bool, Failure> {
    let since = now();
    let tab = context.worker.created_tabs.create(url, false).await.map_err(Failure::new)?.id;
    // The browser closes a new tab whose address is a download.
    while tabs::get(tab).await.is_ok() {
        if now() > since + OPENING_MS {
            return tabs::remove(tab).await.map(|()| false).map_err(Failure::new);
        }
        waiting::sleep(POLL_MS).await;
    }
    follow(context, EndedLoad { url, site: None, since, may_repeat: false }, effects).await.map(|()| true)
}

async fn listed(context: &Context, load: &EndedLoad<'_>, patience_ms: f64) -> Result<Option<u32>, Failure> {
    let (deadline, claimed) = (now() + patience_ms, &context.worker.claimed_downloads);
    let is_it = |item: &&DownloadItem| match load.url.split('#').next() {
        _ if claimed.borrow().contains(&item.id) => false,
        Some("") | None => load.site.is_some() && Origin::of(&item.url).as_ref() == load.site,
        url => item.url.split('#').next() == url,
    };
    loop {
        let found = downloads::started_after(load.since - 1.0)
            .await
            .map_err(Failure::new)?
            .iter()
            .find(is_it)
            .map(|item| item.id);
        if found.is_some() || now() > deadline {
            claimed.borrow_mut().extend(found);
            return Ok(found);
        }
        waiting::sleep(POLL_MS).await;
    }
}

async fn take_over(
    context: &Context,
    id: u32,
    load: &EndedLoad<'_>,
    effects: &mut Effects,
) -> Result<(), Failure> {
    loop {
        context.ensure_live("the download")?;
        let item = downloads::started_after(load.since - 1.0)
            .await
            .map_err(Failure::new)?
            .into_iter()
            .find(|item| item.id == id);
        let item = item.ok_or_else(|| Failure::new("The user removed the download"))?;
        let download = Download::of(text::brief(if load.url.is_empty() { &item.url } else { load.url }));
        match item.state {
            DownloadState::Interrupted => {
                return Err(Failure::new(format!(
                    "The download was cut off ({}). No file was saved.",
                    item.error.unwrap_or_default()
                )));
            }
            DownloadState::Complete => {
                let saved = file::conclude(context, FileStep::Adopt { path: item.filename.clone() }).await?;
                if saved.path != item.filename {
                    context
                        .worker
                        .problems
                        .check("take a moved file off the browser's list", downloads::erase(id).await);
                }
                effects.add_download(download.saved_as(saved));
                return Ok(());
            }
            DownloadState::InProgress if now() > context.deadline() - SPARE_MS => {
                effects.add_download(download);
                effects.add_note("The browser is still saving the file, in its own download folder, or is asking the user about it.");
                return Ok(());
            }
            DownloadState::InProgress => waiting::sleep(POLL_MS).await,
        }
    }
}
