//! Loads and changes the policy. Only the extension's own pages, the browser's settings and `--launch`
//! change it, one change at a time.

mod apply;
mod launch;
mod reconcile;

use std::rc::Rc;

use webext::storage;
use wu_core::Failure;
use wu_core::policy::{Change, Policy};

use self::apply::apply;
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
                apply(worker, change.clone(), "user").await?;
                reconcile::release_grant(worker, origin).await;
            }
            Change::SetSending { .. } | Change::LoseAccess { .. } => {
                apply(worker, change.clone(), "user").await?
            }
            Change::SetPermission { .. }
            | Change::SetAskFirst { .. }
            | Change::SetLetThrough { .. }
            | Change::Forget { .. }
            | Change::Remember { .. }
            | Change::SetPaused { .. } => {
                return apply(worker, change.clone(), "user").await;
            }
        }
        reconcile::with_browser(worker).await
    })
    .await
}

pub async fn toggle_pause(worker: &'static Worker) -> webext::Result<()> {
    in_turn(worker, || apply(worker, Change::SetPaused { paused: !worker.policy.get().paused }, "user")).await
}

/// The browser has granted a host, or taken one away.
pub async fn follow_grants(worker: &'static Worker) -> webext::Result<()> {
    in_turn(worker, || reconcile::with_browser(worker)).await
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
    for change in launch::changes(worker).await? {
        apply(worker, change, "launch").await?;
    }
    worker.news.announce();
    reconcile::with_browser(worker).await
}
