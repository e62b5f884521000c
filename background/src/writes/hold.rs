//! Begins and ends an agent's hold on a tab. While it lasts, the site's Sending setting rules on the tab's writes.

use std::rc::Rc;

use webext::tabs;
use wu_core::policy::Sending;
use wu_core::sending::WriteLimit;
use wu_core::wire::one_off::CHANGED_HANDS;
use wu_core::{Failure, Origin};

use super::rules;
use crate::job::Job;
use crate::state::writes::Actor;
use crate::waiting::now;
use crate::worker::Worker;

/// A tab that is created this near to a page's word that it opens one is taken for that one.
const OPENING_MS: f64 = 500.0;

/// The caller is about to act in a tab.
pub async fn begin(job: &Job, tab: i32) -> Result<(), Failure> {
    let Some(actor) = job.actor() else { return Ok(()) };
    take(job.worker, tab, actor).await.map_err(|error| {
        Failure::new(format!(
            "The browser did not take the rules of the Sending setting, so nothing was done: {error}"
        ))
    })
}

async fn take(worker: &Worker, tab: i32, actor: Actor) -> webext::Result<()> {
    if worker.writes.actors.update(|tabs| tabs.insert(tab, actor)).is_none() {
        tabs::notify(tab, CHANGED_HANDS);
    }
    rules::update(worker).await
}

/// The user has given input in the tab.
pub async fn end(worker: &Worker, tab: i32) -> webext::Result<()> {
    if worker.writes.actors.update(|tabs| tabs.remove(&tab)).is_some() {
        rules::update(worker).await?;
        tabs::notify(tab, CHANGED_HANDS);
    }
    Ok(())
}

pub async fn forget_tab(worker: &Worker, tab: i32) -> webext::Result<()> {
    worker.writes.tabs.borrow_mut().remove(&tab);
    end(worker, tab).await
}

/// The tab's page is being left, so its questions are about writes that can no longer go.
pub fn forget_page(worker: &Worker, tab: i32) {
    worker.writes.of_tab(tab, |writes| writes.waiting = 0);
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

/// Whether a document on these sites must hold its writes.
pub fn applies(worker: &Worker, tab: i32, origins: &[Origin]) -> bool {
    worker.policy.get().sending(origins) != Sending::Allow && actor(worker, tab).is_some()
}

/// With no limit, the page may send what it likes again.
pub fn set_limit(job: &Job, tab: i32, limit: Option<WriteLimit>) {
    job.worker
        .writes
        .of_tab(tab, |writes| writes.limit = limit.map(|limit| (limit, Rc::downgrade(&job.running))));
}

/// Why a write that the running step set off was stopped, if one was. Asking forgets it.
pub fn take_stopped(worker: &Worker, tab: i32) -> Option<Failure> {
    worker.writes.of_tab(tab, |writes| writes.stopped.take())
}

/// The browser does not say reliably which tab opened another, so a new one is judged by its time.
pub async fn expect_tab(worker: &Worker, opener: i32) -> webext::Result<()> {
    let Some(actor) = actor(worker, opener) else { return Ok(()) };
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
