//! Keeps the browser's host grants and script registrations in step with the policy.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::spawn_local;
use webext::scripting::StartScript;
use webext::{browser, permissions, scripting, storage, tabs};
use wu_core::Origin;
use wu_core::audit::USER_CALLER;
use wu_core::policy::Change;
use wu_core::wire::one_off::CHECK;

use super::apply;
use crate::documents::inject::{self, CONTENT_SCRIPT, CONTENT_SCRIPT_AS_WASM, START_SCRIPTS};
use crate::waiting::now;
use crate::worker::Worker;
use crate::writes::hold;

const INTENT_KEY: &str = "awaitedGrant";
const EQUIPPED_KEY: &str = "equippedSites";
/// How long the browser's prompt may stay open. A grant made later was not made for this.
const INTENT_MS: f64 = 10.0 * 60_000.0;

/// A `SwitchOn` that waits for the browser's prompt. It is stored, as the worker may sleep meanwhile.
#[derive(Serialize, Deserialize)]
struct Intent {
    change: Change,
    expires: f64,
}

pub async fn await_grant(change: &Change) -> webext::Result<()> {
    storage::session().set(INTENT_KEY, &Intent { change: change.clone(), expires: now() + INTENT_MS }).await
}

pub async fn release_grant(worker: &Worker, origin: &Origin) {
    if !worker.policy.get().sites.keys().any(|other| pattern(other) == pattern(origin)) {
        // A grant from the manifest of `--launch` cannot be given back. The policy rules either way.
        let _ = permissions::remove(&pattern(origin)).await;
    }
}

pub async fn with_browser(worker: &'static Worker) -> webext::Result<()> {
    fulfil_intent(worker).await?;
    let policy = worker.policy.get();
    let origins: Vec<_> = policy.sites.keys().chain(&policy.awaiting_access).cloned().collect();
    let grants = join_all(origins.iter().map(is_granted)).await;
    for (origin, is_granted) in origins.into_iter().zip(grants) {
        match (is_granted?, policy.sites.contains_key(&origin)) {
            (false, true) => apply(worker, Change::LoseAccess { origin }, "browser").await?,
            (true, false) => apply(worker, Change::SwitchOn { origin, permissions: None }, "browser").await?,
            (true, true) | (false, false) => {}
        }
    }
    register_scripts(worker).await?;
    hold::follow_policy(worker).await?;
    update_open_tabs(worker).await
}

pub async fn register_scripts(worker: &Worker) -> webext::Result<()> {
    let (policy, is_recording) = (worker.policy.get(), worker.recipes.recorded_tab().is_some());
    let patterns = |origins: &mut dyn Iterator<Item = &Origin>| {
        Vec::from_iter(origins.map(pattern).collect::<BTreeSet<_>>())
    };
    let rehearsed = worker.rehearsed_sites.borrow().clone();
    let on = patterns(&mut policy.sites.keys());
    let holding = patterns(
        &mut policy.holding_sites().chain(rehearsed.iter().filter(|site| policy.sites.contains_key(site))),
    );
    let (takes_wasm, takes_javascript): (Vec<_>, Vec<_>) = policy
        .sites
        .keys()
        .filter(|site| worker.sites_in_use.borrow().contains_key(site))
        .partition(|site| !browser::is_firefox() && !worker.sites_without_wasm.borrow().contains(site));
    let [takes_wasm, takes_javascript] =
        [takes_wasm, takes_javascript].map(|sites| patterns(&mut sites.into_iter()));
    let [(loader, isolated), (shim, main)] = START_SCRIPTS;
    scripting::run_at_start(&[
        StartScript { files: &[loader], world: isolated, patterns: &on },
        StartScript { files: &[shim], world: main, patterns: &on },
        StartScript { files: &[loader, "holding.js"], world: isolated, patterns: &holding },
        // The browser hands a registered script to a page at no cost, while it reads and copies an injected one each time.
        StartScript { files: &[CONTENT_SCRIPT], world: isolated, patterns: &takes_javascript },
        StartScript { files: &[CONTENT_SCRIPT_AS_WASM], world: isolated, patterns: &takes_wasm },
        // While the user records, it must be running before their first click.
        StartScript {
            files: &[loader, CONTENT_SCRIPT, "recording.js"],
            world: isolated,
            patterns: if is_recording { &on } else { &[] },
        },
    ])
    .await
}

async fn fulfil_intent(worker: &'static Worker) -> webext::Result<()> {
    let stored = storage::session().get::<Intent>(INTENT_KEY).await?;
    let Some(Intent { change, .. }) = stored.filter(|intent| intent.expires > now()) else { return Ok(()) };
    if let Some(origin) = change.origin()
        && is_granted(origin).await?
    {
        storage::session().set(INTENT_KEY, &()).await?;
        apply(worker, change, USER_CALLER).await?;
    }
    Ok(())
}

/// A change of registrations only reaches documents that load later.
async fn update_open_tabs(worker: &'static Worker) -> webext::Result<()> {
    let policy = worker.policy.get();
    let equipped: Vec<Origin> = storage::session().get(EQUIPPED_KEY).await?.unwrap_or_default();
    if policy.sites.keys().any(|origin| !equipped.contains(origin)) {
        let is_on = |tab: &tabs::Tab| tab.url.as_deref().and_then(|url| policy.enabled_origin(url)).is_some();
        // Not awaited: a blocked page takes no script until it is free.
        tabs::all()
            .await?
            .into_iter()
            .filter(is_on)
            .for_each(|tab| spawn_local(inject::equip_tab(worker, tab.id)));
    }
    if equipped.iter().any(|origin| !policy.sites.contains_key(origin)) {
        // The browser no longer says which tabs those are, so each loader asks for itself.
        tabs::all().await?.iter().for_each(|tab| tabs::notify(tab.id, CHECK));
    }
    storage::session().set(EQUIPPED_KEY, &policy.sites.keys().collect::<Vec<_>>()).await
}

async fn is_granted(origin: &Origin) -> webext::Result<bool> {
    permissions::contains(&pattern(origin)).await
}

fn pattern(origin: &Origin) -> String {
    origin.match_pattern(browser::patterns_name_ports())
}
