//! A download that the browser makes itself. It tells where it saved the file only with the optional `downloads`
//! permission. The address is never asked for again: that could do something twice, or get another answer.

use webext::downloads::{self, DownloadItem, DownloadState};
use webext::permissions;
use webext::tabs::Tab;
use wu_core::result::{Download, Effects};
use wu_core::wire::agent::{FileStep, ToHost};
use wu_core::{Failure, Origin, limits, text};

use crate::context::Context;
use crate::saving::file;
use crate::state::documents::{Document, TOP_FRAME};
use crate::waiting::{self, now};
use crate::writes::list;

/// The load has ended, so a download that is not listed by then has been held back.
const LISTING_MS: f64 = 700.0;
/// Until its server answers, a link's download looks just like one that is held back.
const ANSWER_MS: f64 = 15_000.0;
/// A download begins as its load ends, and one of another tab that began with it is listed this much later at most.
const NEAR_END_MS: f64 = 1_000.0;
const RIVAL_MS: f64 = 300.0;
const POLL_MS: f64 = 25.0;
/// Kept for the answer to a download that takes the whole call.
const SPARE_MS: f64 = 2_000.0;

const NOT_SEEN: &str = "No file was seen: the answer was empty or is late, or the browser held it back. If a file was expected, ask the user to allow multiple downloads for this site, in the address bar.";
const NOT_KNOWN: &str = "A file came from that address, but it may be another tab's, so it was left in the browser's own download folder.";
const NOT_TOLD: &str = "No page came, so the answer was a file or was empty. Only the browser can tell, and may have saved it in its own download folder. For the paths of such files, ask the user to allow downloads in the wu-browser popup.";

pub struct EndedLoad<'a> {
    /// Empty where the browser does not tell it.
    pub url: &'a str,
    pub site: Option<&'a Origin>,
    pub since: f64,
    /// The document that began it. Another tab may ask the same address, and get another file.
    pub from: Option<&'a Document>,
    pub is_post: bool,
}

/// After a load that brought no page. An answer with no content ends one just as a file does.
pub async fn follow(context: &Context, load: EndedLoad<'_>, effects: &mut Effects) -> Result<(), Failure> {
    if context.is_page() {
        effects.add_download(Download::of(text::brief(load.url)));
        return Ok(());
    }
    context.allow_long();
    let deadline = now() + LISTING_MS;
    look_for(context, &load, || now() > deadline, effects).await
}

/// After a click on a link that has `download`. One that leads to another site's page replaces `document`.
pub async fn follow_link(
    context: &Context,
    document: &Document,
    url: &str,
    since: f64,
    effects: &mut Effects,
) -> Result<(), Failure> {
    // A launched browser holds nothing back.
    let patience = if context.worker.policy.is_launched.get() { f64::INFINITY } else { ANSWER_MS };
    let mut deadline = (since + patience).min(context.deadline() - SPARE_MS).max(now() + LISTING_MS);
    let gives_up = || {
        if !document.is_open() {
            deadline = deadline.min(now() + LISTING_MS);
        }
        now() > deadline
    };
    look_for(
        context,
        &EndedLoad { url, site: None, since, from: Some(document), is_post: false },
        gives_up,
        effects,
    )
    .await
}

pub fn offer_permission(context: &Context) {
    context.worker.wants_downloads.set(true);
    context.worker.news.announce();
}

async fn look_for(
    context: &Context,
    load: &EndedLoad<'_>,
    gives_up: impl FnMut() -> bool,
    effects: &mut Effects,
) -> Result<(), Failure> {
    if !permissions::has_api(downloads::PERMISSION).await.map_err(Failure::new)? {
        effects.add_download(Download::of(text::brief(load.url)));
        effects.add_note(NOT_TOLD);
        offer_permission(context);
    } else {
        match listed(context, load, gives_up).await? {
            Ok(id) => take_over(context, id, load, effects).await?,
            Err(note) => {
                effects.unverified = true;
                effects.add_note(note);
            }
        }
    }
    Ok(())
}

/// The load's download, or the note that says why it has none. The browser does not tell which tab made a download.
async fn listed(
    context: &Context,
    load: &EndedLoad<'_>,
    mut gives_up: impl FnMut() -> bool,
) -> Result<Result<u32, &'static str>, Failure> {
    let (ended, claimed, others) = (now(), &context.worker.claimed_downloads, other_pages(load).await?);
    let may_be_it = |item: &DownloadItem| match load.url.split('#').next() {
        _ if claimed.borrow().contains(&item.id) => false,
        Some("") | None => load.site.is_some() && Origin::of(&item.url).as_ref() == load.site,
        url => item.url.split('#').next() == url,
    };
    let fitting = async |since: f64| {
        let started = downloads::started_after(since - 1.0).await.map_err(Failure::new)?;
        Ok::<Vec<_>, Failure>(started.into_iter().filter(may_be_it).collect())
    };
    let is_from_here = |item: &DownloadItem| item.referrer.as_ref().is_none_or(|page| !others.contains(page));
    let candidates = async |since: f64| {
        Ok::<Vec<_>, Failure>(fitting(since).await?.into_iter().filter(is_from_here).collect())
    };
    let item = loop {
        let all = fitting(load.since).await?;
        let note = if all.is_empty() { NOT_SEEN } else { NOT_KNOWN };
        match all.into_iter().find(is_from_here) {
            Some(item) => break item,
            None if gives_up() => return Ok(Err(note)),
            None => context.ensure_live("the download")?,
        }
        waiting::sleep(POLL_MS).await;
    };
    waiting::sleep(RIVAL_MS).await;
    // Only a post's end is known closely enough to go by.
    for since in [load.since].into_iter().chain(load.is_post.then(|| load.since.max(ended - NEAR_END_MS))) {
        if !matches!(&candidates(since).await?[..], [only] if only.id == item.id) {
            return Ok(Err(NOT_KNOWN));
        }
    }
    if !load.is_post && has_rival_post(context, load, &item).await? {
        return Ok(Err(NOT_KNOWN));
    }
    claimed.borrow_mut().extend([item.id]);
    Ok(Ok(item.id))
}

/// A link's answer may still be on its way, so the file that has come may be that of another client's post.
async fn has_rival_post(
    context: &Context,
    load: &EndedLoad<'_>,
    item: &DownloadItem,
) -> Result<bool, Failure> {
    let tabs = webext::tabs::all().await.map_err(Failure::new)?.into_iter().map(|tab| tab.id);
    let others: Vec<_> = tabs.filter(|tab| load.from.is_none_or(|own| own.tab != *tab)).collect();
    let writes = list::of_actions(context.worker, &others, load.since - limits::LONG_CALL_MS);
    Ok(writes.iter().any(|write| write.url == item.url))
}

/// The addresses that, as a download's referrer, prove it to be another tab's. A frame's own address is not known here.
async fn other_pages(load: &EndedLoad<'_>) -> Result<Vec<String>, Failure> {
    let Some(own) = load.from.filter(|document| document.frame == TOP_FRAME) else {
        return Ok(Vec::new());
    };
    let address = |tab: &Tab| Some(tab.url.as_deref()?.split('#').next()?.to_owned());
    let tabs = webext::tabs::all().await.map_err(Failure::new)?;
    let own = tabs.iter().find(|tab| tab.id == own.tab).and_then(address);
    // A site may cut every referrer down to its front page.
    let is_front = |page: &String| Origin::of(page).is_some_and(|site| format!("{site}/") == *page);
    Ok(tabs.iter().filter_map(address).filter(|page| Some(page) != own.as_ref() && !is_front(page)).collect())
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
        let url = if load.url.is_empty() { &item.url } else { load.url };
        match item.state {
            DownloadState::Interrupted => {
                return Err(Failure::new(format!(
                    "The download was refused or cut off ({}). No file was saved.",
                    item.error.unwrap_or_default()
                )));
            }
            DownloadState::Complete => {
                context.worker.host.send(&ToHost::Offer { path: item.filename.clone() });
                let saved =
                    file::conclude(context, FileStep::Adopt { path: item.filename.clone() }).await.map_err(
                        |failure| failure.and(format_args!("The browser has it at {}.", item.filename)),
                    )?;
                if saved.path != item.filename {
                    context
                        .worker
                        .problems
                        .check("take a moved file off the browser's list", downloads::erase(id).await);
                }
                effects.add_saved(url, saved);
                return Ok(());
            }
            DownloadState::InProgress if now() > context.deadline() - SPARE_MS => {
                effects.add_download(Download::of(text::brief(url)));
                effects.add_note("The browser is still saving the file, in its own download folder, or is asking the user about it.");
                return Ok(());
            }
            DownloadState::InProgress => waiting::sleep(POLL_MS).await,
        }
    }
}
