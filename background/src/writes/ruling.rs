//! Rules on a write that a page has held back, and asks the user where the site's setting says so.

use serde_json::{Value, json};
use wu_core::audit::SEND_ACTION;
use wu_core::notices::BlockedWrite;
use wu_core::sending::{HeldWrite, Ruling, ShownWrite};
use wu_core::wire::ui::{Question, UserAnswer};
use wu_core::write::{Channel, Write};
use wu_core::{Failure, Origin, limits};

use super::{hold, rules};
use crate::audit::record::Record;
use crate::questions;
use crate::state::writes::Actor;
use crate::waiting::now;
use crate::worker::Worker;

/// A page does not get to line up more questions than this.
const MOST_WAITING: usize = 20;

struct Case {
    worker: &'static Worker,
    tab: i32,
    actor: Actor,
    /// The site whose setting holds the write.
    site: Origin,
    shown: ShownWrite,
}

/// Whether the write may go. `origins` are the document's own site, then its top page's.
pub async fn rule(
    worker: &'static Worker,
    tab: i32,
    origins: &[Origin],
    held: HeldWrite,
) -> webext::Result<bool> {
    let (policy, write) = (worker.policy.get(), &held.write);
    if held.is_limited && is_past_limit(worker, tab, origins, write) {
        return Ok(false);
    }
    let site = origins.iter().rev().max_by_key(|origin| policy.sites.get(origin).map(|site| site.sending));
    let Some((actor, site)) =
        hold::actor(worker, tab).zip(site.cloned()).filter(|_| hold::applies(worker, tab, origins))
    else {
        // The user may have taken the tab just now, and the browser's rules go first.
        return rules::update(worker).await.map(|()| true);
    };
    let case = Case { worker, tab, actor, shown: held.shown(&site), site };
    let outcome = match write.ruling(&policy, origins) {
        Ruling::Go => Ok(write.url.split(['?', '#']).next().unwrap_or_default().to_owned()),
        Ruling::Drop => return Ok(false),
        Ruling::Block => Err(case.block(write).await),
        // It may be redirected within its site.
        Ruling::Ask => case
            .ask(write, origins)
            .await
            .map(|()| Origin::of(&write.url).map_or(write.url.clone(), |to| format!("{to}/"))),
    };
    match outcome {
        Ok(start) if start.is_ascii() => rules::let_pass(worker, start).await.map(|()| true),
        Ok(_) => Ok(false),
        Err(failure) => {
            if write.is_caused {
                worker.writes.of_tab(tab, |writes| _ = writes.stopped.get_or_insert(failure));
            }
            Ok(false)
        }
    }
}

/// Stops a recipe's run at a write that it was not recorded with.
fn is_past_limit(worker: &Worker, tab: i32, origins: &[Origin], write: &Write) -> bool {
    let limit = worker.writes.of_tab(tab, |writes| writes.limit.clone());
    let Some((_, run)) = limit.filter(|(limit, _)| {
        hold::actor(worker, tab).is_some() && limit.forbids(write, &worker.policy.get(), origins)
    }) else {
        return false;
    };
    let failure = Failure::held_back(&write.request_line());
    match run.upgrade() {
        Some(run) if !write.is_caused => run.stop(failure),
        Some(_) => worker.writes.of_tab(tab, |writes| _ = writes.stopped.get_or_insert(failure)),
        // The run has said why it stopped, and the next call is not to blame.
        None => {}
    }
    true
}

impl Case {
    async fn block(&self, write: &Write) -> Failure {
        let failure = Failure::sending_blocked(&self.shown.line);
        if write.channel == Channel::Synchronous {
            return failure.with_hint("It is a synchronous request, which cannot wait for the Sending setting. Ask the user to do this step.");
        }
        let blocked = BlockedWrite { origin: self.site.clone(), rule: self.shown.rule.clone() };
        // A call's own entry tells of its write, and a page that polls would fill the log.
        if self.worker.notices.update(|notices| notices.add_blocked(blocked)) && !write.is_caused {
            self.close(self.record(), Some(&failure)).await;
        }
        self.worker.news.announce();
        failure.with_hint("Nothing left the browser. The user has set Sending to never for this site, in the wu-browser popup. Tell them what is left to save.")
    }

    async fn ask(&self, write: &Write, origins: &[Origin]) -> Result<(), Failure> {
        let (writes, mut record) = (&self.worker.writes, self.record());
        if writes.of_tab(self.tab, |writes| writes.waiting) >= MOST_WAITING {
            return Err(Failure::sending_blocked(&self.shown.line).and("Too many writes wait for the user."));
        }
        writes.of_tab(self.tab, |writes| writes.waiting += 1);
        let mut outcome = self.answer(write, origins).await;
        writes.of_tab(self.tab, |writes| writes.waiting = writes.waiting.saturating_sub(1));
        if outcome.is_ok() {
            outcome = record.open().await;
        }
        self.close(record, outcome.as_ref().err()).await;
        outcome
    }

    async fn answer(&self, write: &Write, origins: &[Origin]) -> Result<(), Failure> {
        let (worker, expires) = (self.worker, now() + limits::CONFIRMATION_MS);
        let blocked = || Failure::sending_blocked(&self.shown.line);
        let is_free = || worker.questions.is_free(Some(self.tab)).then_some(());
        worker.waiters.until(expires, is_free).await.ok_or_else(|| blocked().unanswered())?;
        // The answer to an earlier question may have let this one through too.
        if write.ruling(&worker.policy.get(), origins) == Ruling::Go {
            return Ok(());
        }
        let question = Question {
            write: Some(self.shown.clone()),
            ..Question::new(self.site.clone(), &self.actor.caller, expires)
        };
        let lapse = || {
            let policy = worker.policy.get();
            let is_off = policy.paused
                || !policy.sites.contains_key(&self.site)
                || write.ruling(&policy, origins) == Ruling::Block;
            (is_off || worker.writes.of_tab(self.tab, |writes| writes.waiting == 0)).then(blocked)
        };
        match questions::ask(worker, question, Some(self.tab), lapse).await? {
            None => Err(blocked().unanswered()),
            Some(UserAnswer::Deny) => Err(blocked().and("The user said no.")),
            Some(UserAnswer::Allow | UserAnswer::AllowTenMinutes | UserAnswer::AllowAlways) => Ok(()),
        }
    }

    fn record(&self) -> Record {
        let mut record = Record::new(
            &self.worker.log,
            &self.actor.caller,
            SEND_ACTION,
            json!({ "write": self.shown.line }),
        );
        (record.entry.origin, record.entry.tab, record.entry.run) =
            (Some(self.site.to_string()), Some(self.tab), Some(self.actor.run.clone()));
        record
    }

    async fn close(&self, record: Record, failure: Option<&Failure>) {
        record.close(failure, &Value::Null, self.worker.hear_logged()).await;
    }
}
