//! What `--launch` says to the browser that it starts, through a file in its copy of the extension.

use webext::{runtime, storage, tabs};
use wu_core::policy::Change;
use wu_core::wire::agent::{LAUNCH_FILE, Launch};
use wu_core::{Origin, Permissions};

use crate::waiting;
use crate::worker::Worker;

const APPLIED_KEY: &str = "launchApplied";
/// The sites of the last run in this profile. An `--allow` holds for its own run only.
const SITES_KEY: &str = "launchSites";
/// Those sites with the permissions that they were given.
const GIVEN_KEY: &str = "launchPermissions";
const WINDOW_MS: f64 = 10_000.0;
const POLL_MS: f64 = 10.0;

/// It is given once for each run of the browser, so that a restart of the worker does not undo what the user has
/// changed since.
pub async fn take(worker: &Worker) -> webext::Result<Option<Launch>> {
    // Only a copy that `--launch` made has the file.
    let Some(launch) = runtime::own_json(LAUNCH_FILE).await? else { return Ok(None) };
    worker.policy.is_launched.set(true);
    if storage::session().get(APPLIED_KEY).await? == Some(true) {
        return Ok(None);
    }
    storage::session().set(APPLIED_KEY, &true).await?;
    Ok(Some(launch))
}

/// What `--allow` and `--sending` change.
pub async fn changes(launch: &Launch) -> webext::Result<Vec<Change>> {
    let allowed: Vec<_> = launch.sites.iter().map(|(origin, _)| origin.clone()).collect();
    let earlier: Vec<Origin> = storage::local().get(SITES_KEY).await?.unwrap_or_default();
    storage::local().set(SITES_KEY, &allowed).await?;
    let dropped = earlier.into_iter().filter(|origin| !allowed.contains(origin));
    let given: Vec<(Origin, Permissions)> = storage::local().get(GIVEN_KEY).await?.unwrap_or_default();
    storage::local().set(GIVEN_KEY, &launch.sites).await?;
    // The same `--allow` as last time keeps what the user has since changed in the popup.
    let switched_on = launch.sites.iter().map(|site| Change::SwitchOn {
        origin: site.0.clone(),
        permissions: (!given.contains(site)).then_some(site.1),
    });
    let sending = allowed
        .iter()
        .filter_map(|origin| Some(Change::SetSending { origin: origin.clone(), sending: launch.sending? }));
    Ok(dropped.map(|origin| Change::SwitchOff { origin }).chain(switched_on).chain(sending).collect())
}

/// Each gets a new tab. In the tab that the browser starts with, a page could lose its pending address to that tab's
/// own load, and be taken for a site that is off.
pub async fn open_pages(worker: &Worker, launch: &Launch) -> webext::Result<()> {
    if launch.pages.is_empty() {
        return Ok(());
    }
    let first = waiting::at_most(WINDOW_MS, first_tab()).await.ok_or("the browser opened no window")??;
    for (index, page) in launch.pages.iter().enumerate() {
        worker.created_tabs.create(page, index == 0).await?;
    }
    if launch.starts_blank { tabs::remove(first).await } else { Ok(()) }
}

async fn first_tab() -> webext::Result<i32> {
    loop {
        if let Some(tab) = tabs::active().await?.first() {
            return Ok(tab.id);
        }
        waiting::sleep(POLL_MS).await;
    }
}
