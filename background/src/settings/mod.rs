//! Loads and changes the policy. Only the extension's own pages, the browser's settings and `--launch`
//! change it, one change at a time.

mod apply;
mod launch;
mod reconcile;

use std::rc::Rc;

use webext::storage;
use wu_core::audit::USER_CALLER;
use wu_core::limits::ATTENTION_MS;
use wu_core::policy::{Change, Policy};
use wu_core::{Failure, Origin};

use self::apply::apply;
use crate::waiting::{self, now};
use crate::worker::Worker;

/// The policy, once no change is under way.
pub async fn current(worker: &'static Worker) -> Result<Rc<Policy>, Failure> {
    let policy = in_turn(worker, async || Ok(worker.policy.get())).await;
    policy.map_err(|error| {
        Failure::new(format!("The site policy cannot be read, so nothing is allowed: {error}"))
    })
}

/// A change that the user made in one of the extension's pages.
pub async fn change(worker: &'static Worker, change: Change) -> webext::Result<()> {
    in_turn(worker, async || {
        match &change {
            Change::SwitchOn { .. } => reconcile::await_grant(&change).await?,
            Change::SwitchOff { origin } => {
                apply(worker, change.clone(), USER_CALLER).await?;
                reconcile::release_grant(worker, origin).await;
            }
            Change::SetSending { .. } | Change::LoseAccess { .. } => {
                apply(worker, change.clone(), USER_CALLER).await?
            }
            Change::SetPermission { .. }
            | Change::SetAskFirst { .. }
            | Change::SetLetThrough { .. }
            | Change::Forget { .. }
            | Change::Remember { .. }
            | Change::SetPaused { .. } => {
                return apply(worker, change.clone(), USER_CALLER).await;
            }
        }
        reconcile::with_browser(worker).await
    })
    .await
}

pub async fn toggle_pause(worker: &'static Worker) -> webext::Result<()> {
    in_turn(worker, || apply(worker, Change::SetPaused { paused: !worker.policy.get().paused }, USER_CALLER))
        .await
}

/// The browser has granted a host, or taken one away.
pub async fn follow_grants(worker: &'static Worker) -> webext::Result<()> {
    in_turn(worker, || reconcile::with_browser(worker)).await
}

/// An agent is at work on a site, whose next pages then come with the content script, until it has been idle for a while.
pub fn note_use(worker: &'static Worker, site: Origin) {
    if worker.sites_in_use.borrow_mut().insert(site.clone(), now()).is_some() {
        return;
    }
    worker.spawn("load the content script ahead", async move {
        let register = || in_turn(worker, || reconcile::register_scripts(worker));
        let registered = register().await;
        let time_left =
            || worker.sites_in_use.borrow().get(&site).map_or(0.0, |used| used + ATTENTION_MS - now());
        while time_left() > 0.0 {
            waiting::sleep(time_left()).await;
        }
        worker.sites_in_use.borrow_mut().remove(&site);
        register().await.and(registered)
    });
}

/// The site's next pages come with the translated content script.
pub async fn give_up_wasm(worker: &'static Worker, site: Origin) -> webext::Result<()> {
    if !worker.sites_without_wasm.borrow_mut().insert(site) {
        return Ok(());
    }
    in_turn(worker, || reconcile::register_scripts(worker)).await
}

async fn in_turn<T>(
    worker: &'static Worker,
    work: impl AsyncFnOnce() -> webext::Result<T>,
) -> webext::Result<T> {
    let mut is_loaded = worker.policy.turn.lock().await;
    if !*is_loaded {
        load(worker).await?;
        *is_loaded = true;
    }
    work().await
}

async fn load(worker: &'static Worker) -> webext::Result<()> {
    worker.restore().await;
    // Older releases of Chromium cannot restrict this area. Pages are kept out of it either way.
    let _ = storage::local().close_to_content_scripts().await;
    worker.policy.load().await?;
    let launch = launch::take(worker).await?;
    if let Some(launch) = &launch {
        for change in launch::changes(launch).await? {
            apply(worker, change, "launch").await?;
        }
    }
    worker.news.announce();
    reconcile::with_browser(worker).await?;
    if let Some(launch) = &launch {
        worker.problems.check("open the pages of --launch", launch::open_pages(worker, launch).await);
    }
    Ok(())
}

/// Has the pages of these sites hold their writes from their start, in a tab where a rehearsal runs.
pub async fn prepare_rehearsal(worker: &'static Worker, sites: Vec<Origin>) -> webext::Result<()> {
    let is_news = sites.iter().any(|site| !worker.rehearsed_sites.borrow().contains(site));
    worker.rehearsed_sites.borrow_mut().extend(sites);
    if is_news { in_turn(worker, || reconcile::register_scripts(worker)).await } else { Ok(()) }
}
