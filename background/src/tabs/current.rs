//! Each client's current tab, and the tabs that are on.

use webext::tabs;
use webext::tabs::Tab;
use wu_core::current_tabs::Session;
use wu_core::wire::agent::{Order, SHARED_SESSION};
use wu_core::{Failure, Origin, Tool};

use crate::job::Job;
use crate::waiting::now;
use crate::worker::Worker;

/// A closing that has not come by then was refused.
const CLOSING_MS: f64 = 10_000.0;

/// What is known of the caller's tab. None for a page, and for a client that has had no tab yet.
pub fn session(job: &Job) -> Option<Session> {
    job.worker.current_tabs.get().session(job.session()?).cloned()
}

/// The client's current tab, or the active one if it has had none yet.
pub async fn tab(job: &Job) -> Result<i32, Failure> {
    match session(job) {
        Some(Session { has_lost_tab: true, .. }) => {
            Err(none_current("the browser or its extension has restarted"))
        }
        Some(session) => session.tab.ok_or_else(closed),
        None => tabs::active().await.map_err(Failure::new)?.first().map(|tab| tab.id).ok_or_else(closed),
    }
}

/// The tab that the client has settled on, if any.
pub fn settled(job: &Job) -> Option<i32> {
    session(job)?.tab
}

/// The address that the client's tab shows now.
pub async fn address(job: &Job) -> Option<String> {
    tabs::get(settled(job)?).await.ok()?.url
}

/// The same, unless the tab is on a site that is off.
pub async fn address_if_on(job: &Job) -> Option<String> {
    enabled_address(job.worker, &tabs::get(settled(job)?).await.ok()?)
}

/// It comes before each call, and notices a client that had a tab which this run of the browser does not know.
pub async fn check_session(job: &Job, has_called: bool) {
    let (worker, Some(session)) = (job.worker, job.session()) else { return };
    worker.restore().await;
    let had_tab = has_called || (session == SHARED_SESSION && *worker.has_call_chosen_tab.get());
    if had_tab && worker.current_tabs.get().session(session).is_none() {
        worker.current_tabs.update(|tabs| tabs.note_lost(session));
    }
}

/// The present id of a tab that the client has named.
pub fn named(job: &Job, id: i32) -> Result<i32, Failure> {
    let tabs = job.worker.current_tabs.get();
    if job.session().is_some_and(|session| tabs.may_be_old(session, id)) {
        return Err(Failure::invalid_params(format!(
            "tab {id} is not among those that this client has been given since the browser started"
        ))
        .with_hint("browser_tabs with op \"list\" gives the tabs."));
    }
    Ok(tabs.present_id(id))
}

/// Makes a tab that the client has opened or selected its current one. `address` stands in where that has moved on to a site
/// that is off.
pub async fn set(job: &Job, id: i32, address: Option<String>) {
    if job.session() == Some(SHARED_SESSION) {
        job.worker.has_call_chosen_tab.update(|has_chosen| *has_chosen = true);
        job.worker.host.order(&job.running, Order::KeepBrowser { has_chosen: true });
    }
    settle(job, id, address).await;
}

async fn settle(job: &Job, id: i32, address: Option<String>) {
    let now = tabs::get(id).await.ok().and_then(|tab| enabled_address(job.worker, &tab));
    if let Some(session) = job.session() {
        job.worker.current_tabs.update(|tabs| {
            tabs.set(session, id, now.or(address));
            tabs.forget_oldest(|other| other == SHARED_SESSION || job.worker.clients.has_session(other));
        });
    }
}

/// Settles a client that has no current tab yet on this one.
pub async fn adopt(job: &Job, tab: i32, address: Option<String>) {
    if job.session() == Some(SHARED_SESSION) {
        job.worker.host.order(&job.running, Order::KeepBrowser { has_chosen: false });
    }
    if !job.is_page() && session(job).is_none() {
        settle(job, tab, address).await;
    }
}

/// The tab's own page, or the client with this session, is about to close it. What follows is then meant for its opener.
pub fn expect_closing(worker: &Worker, tab: i32, session: Option<&str>) {
    worker.closing_tabs.borrow_mut().insert(tab, (now(), session.map(String::from)));
}

/// A job whose tab somebody else has closed is stopped, since its next step would land in the opener.
pub fn hear_closed(worker: &Worker, tab: i32) {
    let closing = worker.closing_tabs.borrow_mut().remove(&tab).filter(|(time, _)| now() < time + CLOSING_MS);
    let is_surprised = |session: &str| {
        let tabs = worker.current_tabs.get();
        tabs.session(session).is_some_and(|own| own.tab == Some(tab))
            && closing
                .as_ref()
                .is_none_or(|(_, closer)| closer.as_ref().is_some_and(|closer| closer != session))
    };
    // The others fail by themselves where no opener takes the tab's place, and say what they had sent.
    let has_opener = worker.current_tabs.get().has_opener(tab);
    let must_stop = |tool: Tool| has_opener || matches!(tool, Tool::Batch | Tool::Script);
    for client in worker.clients.0.borrow().values() {
        if client.hello.as_ref().is_some_and(|hello| is_surprised(&hello.session)) {
            let jobs = client.calls.values().filter(|call| call.job.get().is_some_and(must_stop));
            jobs.for_each(|call| call.stop(Failure::interrupted("its tab was closed")));
        }
    }
    worker.current_tabs.update(|tabs| tabs.forget(tab));
}

pub fn closed() -> Failure {
    none_current("it was closed")
}

fn none_current(why: &str) -> Failure {
    Failure::new(format!("No current tab: {why}")).with_hint("Use browser_tabs to open or select another.")
}

/// The tab's site, if it is on. The browser shows more addresses than the policy allows.
pub fn enabled_origin(worker: &Worker, tab: &Tab) -> Option<Origin> {
    worker.policy.enabled_origin(tab.url.as_deref())
}

pub fn enabled_address(worker: &Worker, tab: &Tab) -> Option<String> {
    enabled_origin(worker, tab).and(tab.url.clone())
}

/// The tabs on sites that are on.
pub async fn enabled(worker: &Worker) -> Result<Vec<Tab>, Failure> {
    let all = tabs::all().await.map_err(Failure::new)?;
    Ok(all.into_iter().filter(|tab| enabled_origin(worker, tab).is_some()).collect())
}
