//! What `--launch` says to the browser that it starts, through a file in its copy of the extension.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;
use webext::{js, runtime, storage, tabs};
use wu_core::Origin;
use wu_core::policy::Change;
use wu_core::wire::agent::{LAUNCH_FILE, Launch};

use crate::worker::Worker;

const APPLIED_KEY: &str = "launchApplied";
/// The sites of the last run in this profile. An `--allow` holds for its own run only.
const SITES_KEY: &str = "launchSites";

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

/// The first page takes the blank tab that the browser started with.
pub async fn open_pages(launch: &Launch) -> webext::Result<()> {
    let mut blank = tabs::active().await?.into_iter().next();
    for page in &launch.pages {
        match blank.take() {
            Some(tab) => tabs::load(tab.id, page).await?,
            None => drop(tabs::create(page, false).await?),
        }
    }
    Ok(())
}

async fn read_file() -> Result<JsValue, JsValue> {
    let response: Response = JsFuture::from(fetch(&runtime::url(LAUNCH_FILE))).await?.unchecked_into();
    JsFuture::from(response.json()?).await
}
