//! What `--launch` says to the browser that it starts, through a file in its copy of the extension.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;
use webext::{js, runtime, storage, tabs};
use wu_core::Origin;
use wu_core::policy::Change;
use wu_core::wire::agent::{LAUNCH_FILE, Launch};

use crate::waiting;
use crate::worker::Worker;

const APPLIED_KEY: &str = "launchApplied";
/// The sites of the last run in this profile. An `--allow` holds for its own run only.
const SITES_KEY: &str = "launchSites";
const WINDOW_MS: f64 = 10_000.0;
const POLL_MS: f64 = 10.0;

#[wasm_bindgen]
extern "C" {
    fn fetch(url: &str) -> Promise;
}

/// It is given once for each run of the browser, so that a restart of the worker does not undo what the user has
/// changed since.
pub async fn take(worker: &Worker) -> webext::Result<Option<Launch>> {
    // Only a copy that `--launch` made has the file.
    let Ok(file) = read_file().await else { return Ok(None) };
    let launch = js::from_js(&file)?;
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
    let switched_on = launch
        .sites
        .iter()
        .cloned()
        .map(|(origin, permissions)| Change::SwitchOn { origin, permissions: Some(permissions) });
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

async fn read_file() -> Result<JsValue, JsValue> {
    let response: Response = JsFuture::from(fetch(&runtime::url(LAUNCH_FILE))).await?.unchecked_into();
    JsFuture::from(response.json()?).await
}
