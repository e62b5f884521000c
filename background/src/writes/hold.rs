//! Begins and ends an agent's hold on a tab. While it lasts, the site's Sending setting rules on the tab's writes.

use std::collections::BTreeSet;
use std::rc::Rc;

use webext::tabs;
use wu_core::policy::Sending;
use wu_core::sending::WriteLimit;
use wu_core::wire::one_off::CHANGED_HANDS;
use wu_core::write::Channel;
use wu_core::{Failure, Origin, Tool, limits};

use super::rules;
use crate::job::Job;
use crate::state::writes::Actor;
use crate::waiting::{self, now};
use crate::worker::Worker;

/// A tab that is created this near to a page's word that it opens one is taken for that one.
const OPENING_MS: f64 = 500.0;
/// The shim traces a write to an action for a little less than this after its call.
const LATE_WRITE_MS: f64 = 6_000.0;

/// The caller is about to act in a tab, on these sites.
pub async fn begin(job: &Job, tab: i32, sites: Vec<Origin>) -> Result<(), Failure> {
    let Some(actor) = job.actor() else { return Ok(()) };
    take(job.worker, tab, Actor { sites, ..actor }).await.map_err(|error| {
        Failure::new(format!(
            "The browser did not take the rules of the Sending setting, so nothing was done: {error}"
        ))
    })
}

async fn take(worker: &Worker, tab: i32, mut actor: Actor) -> webext::Result<()> {
    let earlier = self::actor(worker, tab).filter(|earlier| !earlier.has_user);
    let known = earlier.iter().flat_map(|earlier| earlier.sites.clone());
    actor.sites = known.chain(actor.sites).collect::<BTreeSet<_>>().into_iter().collect();
    let is_news = earlier
        .is_none_or(|earlier| earlier.sites != actor.sites || earlier.is_rehearsal != actor.is_rehearsal);
    worker.writes.actors.update(|tabs| tabs.insert(tab, actor));
    if is_news {
        tell_pages(worker, tab).await?;
    }
    rules::update(worker).await
}

/// The rules for a site's service worker reach the user's own tabs on that site too, so those must hear as well.
async fn tell_pages(worker: &Worker, tab: i32) -> webext::Result<()> {
    tabs::notify(tab, CHANGED_HANDS);
    let policy = worker.policy.get();
    if policy.holding_sites().next().is_some() {
        let holds = |other: &tabs::Tab| {
            policy.sending(other.url.as_deref().and_then(Origin::of).as_slice()) != Sending::Allow
        };
        tabs::all()
            .await?
            .iter()
            .filter(|other| other.id != tab && holds(other))
            .for_each(|other| tabs::notify(other.id, CHANGED_HANDS));
    }
    Ok(())
}

/// The user has given input in the tab. That frees nothing of a running call's, and nothing that an agent has entered.
pub async fn hear_user(worker: &Worker, tab: i32) -> webext::Result<()> {
    if worker.writes.of_tab(tab, |writes| writes.acting > 0) {
        // The loader tells only of the first input after each such word.
        tabs::notify(tab, CHANGED_HANDS);
        return Ok(());
    }
    worker.writes.actors.update(|tabs| tabs.get_mut(&tab).map(|actor| actor.has_user = true));
    rules::update(worker).await?;
    end_if_done(worker, tab).await
}

/// Ends the hold on a tab that the user has taken back, once its page has nothing of the agent's left to send.
pub async fn end_if_done(worker: &Worker, tab: i32) -> webext::Result<()> {
    let has_more = worker
        .writes
        .of_tab(tab, |writes| writes.ledger.has_unsaved() || now() < writes.last_acted + LATE_WRITE_MS);
    let is_sealed = worker.writes.of_tab(tab, |writes| matches!(writes.limit, Some((WriteLimit::Sealed, _))));
    let holds = is_sealed
        || actor(worker, tab).is_some_and(|actor| actor.is_rehearsal)
        || worker.policy.get().holding_sites().next().is_some();
    if actor(worker, tab).is_some_and(|actor| actor.has_user) && !(holds && has_more) {
        end(worker, tab).await
    } else {
        Ok(())
    }
}

async fn end(worker: &Worker, tab: i32) -> webext::Result<()> {
    if worker.writes.actors.update(|tabs| tabs.remove(&tab)).is_some() {
        rules::update(worker).await?;
        tell_pages(worker, tab).await?;
    }
    Ok(())
}

/// The tab's page is being left, so its questions are about writes that can no longer go.
pub async fn forget_page(worker: &Worker, tab: i32) -> webext::Result<()> {
    worker.writes.of_tab(tab, |writes| {
        writes.ledger.leave_page();
        writes.dropped.retain(|dropped| dropped.told.iter().all(|(_, known)| *known < dropped.at));
        writes.dropped.iter_mut().for_each(|dropped| dropped.is_of_left_page = true);
        writes.is_page_sealed = false;
        (writes.waiting, writes.last_acted, writes.allowed) = Default::default();
    });
    worker.waiters.wake_all();
    let is_load = |id| {
        worker
            .writes
            .of_tab(tab, |writes| writes.ledger.get(id).is_some_and(|write| write.channel == Channel::Load))
    };
    rules::end_passes(worker, tab, is_load).await?;
    end_if_done(worker, tab).await
}

/// A window that saves and then closes itself has writes that a running row must still be judged by.
pub async fn forget_tab(worker: &Worker, tab: i32) -> webext::Result<()> {
    forget_page(worker, tab).await?;
    end(worker, tab).await?;
    // A script has no limit on its time, and hears of its other tabs only at its end.
    let scripts: Vec<_> = {
        let clients = worker.clients.0.borrow();
        let calls = clients.values().flat_map(|client| client.calls.values());
        calls.filter(|call| call.job.get() == Some(Tool::Script)).map(Rc::downgrade).collect()
    };
    while scripts.iter().any(|script| script.strong_count() > 0) {
        waiting::sleep(limits::LONG_CALL_MS).await;
    }
    waiting::sleep(limits::LONG_CALL_MS).await;
    worker.writes.tabs.borrow_mut().remove(&tab);
    Ok(())
}

/// Brings the browser's rules and the pages in step with a policy that has changed.
pub async fn follow_policy(worker: &Worker) -> webext::Result<()> {
    rules::update(worker).await?;
    worker.writes.actors.get().keys().for_each(|tab| tabs::notify(*tab, CHANGED_HANDS));
    Ok(())
}

pub fn actor(worker: &Worker, tab: i32) -> Option<Actor> {
    worker.writes.actors.get().get(&tab).cloned()
}

/// Whether the browser's rules stand against the service worker of one of these sites.
pub fn blocks_service_worker(worker: &Worker, origins: &[Origin]) -> bool {
    let is_there = |actor: &Actor| !actor.has_user && actor.sites.iter().any(|site| origins.contains(site));
    worker.policy.get().sending(origins) != Sending::Allow
        && worker.writes.actors.get().values().any(is_there)
}

/// Whether a document on these sites must hold its writes.
pub fn applies(worker: &Worker, tab: i32, origins: &[Origin]) -> bool {
    actor(worker, tab)
        .is_some_and(|actor| actor.is_rehearsal || worker.policy.get().sending(origins) != Sending::Allow)
}

/// With no limit, the page may send what it likes again.
pub fn set_limit(job: &Job, tab: i32, limit: Option<WriteLimit>) {
    job.worker.writes.of_tab(tab, |writes| {
        writes.is_page_sealed = matches!(limit, Some(WriteLimit::Sealed));
        writes.limit = limit.map(|limit| (limit, Rc::downgrade(&job.running)));
    });
}

pub fn is_page_sealed(worker: &Worker, tab: i32) -> bool {
    worker.writes.of_tab(tab, |writes| writes.is_page_sealed && writes.limit.is_some())
}

/// The browser does not say reliably which tab opened another, so a new one is judged by its time.
pub async fn expect_tab(worker: &Worker, opener: i32) -> webext::Result<()> {
    let Some(actor) = actor(worker, opener).filter(|actor| !actor.has_user) else { return Ok(()) };
    worker.writes.opening.replace(Some((actor.clone(), now() + OPENING_MS)));
    for tab in worker.created_tabs.since(now() - OPENING_MS) {
        take(worker, tab.id, actor.clone()).await?;
    }
    Ok(())
}

pub async fn follow_new_tab(worker: &Worker, tab: i32) -> webext::Result<()> {
    let opener = worker.writes.opening.borrow().clone().filter(|(_, until)| now() < *until);
    let Some((actor, _)) = opener else { return Ok(()) };
    take(worker, tab, actor).await
}

/// Takes back what the user allowed for a run that has ended, or with a session's name for all of its runs.
pub fn end_run(worker: &Worker, run: &str) {
    worker
        .writes
        .run_allowances
        .borrow_mut()
        .retain(|allowed| allowed.run != run && allowed.run.split(' ').next() != Some(run));
}
