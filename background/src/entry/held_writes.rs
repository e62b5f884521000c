//! Rules on a write that a page has held back, and asks the user where the site's setting says so.

use serde_json::{Value, json};
use wu_core::audit::SEND_ACTION;
use wu_core::notices::BlockedWrite;
use wu_core::policy::Change;
use wu_core::sending::{HeldWrite, Ruling, ShownWrite, WriteKind};
use wu_core::wire::ui::{Question, UserAnswer};
use wu_core::{Failure, Origin, limits};

use crate::audit::record::Record;
use crate::confirm::window;
use crate::settings;
use crate::state::governed::Actor;
use crate::tabs::governed;
use crate::waiting::now;
use crate::worker::Worker;

/// A page does not get to line up more questions than this.
const MOST_WAITING: usize = 20;
/// A shorter value would be found in writes that have nothing to do with it.
const SHORTEST_SOUGHT: usize = 4;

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
    write: HeldWrite,
) -> webext::Result<bool> {
    let policy = worker.policy.get();
    if write.is_checked && is_held_back(worker, tab, origins, &write) {
        return Ok(false);
    }
    let site = origins.iter().rev().max_by_key(|origin| policy.sites.get(origin).map(|site| site.sending));
    let Some((actor, site)) =
        governed::actor(worker, tab).zip(site.cloned()).filter(|_| governed::guards(worker, tab, origins))
    else {
        // The user may have taken the tab just now, and the browser's rules go first.
        return governed::update_rules(worker).await.map(|()| true);
    };
    let case = Case { worker, tab, actor, shown: write.shown(&site), site };
    let outcome = match write.ruling(&policy, origins) {
        Ruling::Go => Ok(write.url.split(['?', '#']).next().unwrap_or_default().to_owned()),
        Ruling::Drop => return Ok(false),
        Ruling::Block => Err(case.block(&write).await),
        // It may be redirected within its site.
        Ruling::Ask => case
            .ask(&write, origins)
            .await
            .map(|()| Origin::of(&write.url).map_or(write.url.clone(), |to| format!("{to}/"))),
    };
    match outcome {
        Ok(start) if start.is_ascii() => governed::let_pass(worker, start).await.map(|()| true),
        Ok(_) => Ok(false),
        Err(failure) => {
            if write.is_caused {
                worker.governed.stopped.borrow_mut().entry(tab).or_insert(failure);
            }
            Ok(false)
        }
    }
}

/// Stops a recipe's run at a write that it was not recorded with.
fn is_held_back(worker: &Worker, tab: i32, origins: &[Origin], write: &HeldWrite) -> bool {
    let (policy, checked) = (worker.policy.get(), worker.recipes.checked.borrow());
    let Some((check, site)) =
        checked.get(&tab).zip(origins.first()).filter(|_| governed::actor(worker, tab).is_some())
    else {
        return false;
    };
    let is_the_rows = write.is_caused
        || write
            .carries(check.values.iter().map(String::as_str).filter(|value| value.len() >= SHORTEST_SOUGHT));
    if !is_the_rows
        || check.expect.allows(&write.method, &write.url)
        || write.is_harmless(&policy, origins)
        || write.is_aside(&policy, origins)
    {
        return false;
    }
    let failure = Failure::held_back(&write.shown(site).line);
    match check.run.upgrade() {
        Some(run) if !write.is_caused => run.stop(failure),
        Some(_) => _ = worker.governed.stopped.borrow_mut().entry(tab).or_insert(failure),
        // The run has said why it stopped, and the next call is not to blame.
        None => {}
    }
    true
}

impl Case {
    async fn block(&self, write: &HeldWrite) -> Failure {
        let failure = Failure::sending_blocked(&self.shown.line);
        if write.kind == WriteKind::Refused {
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

    async fn ask(&self, write: &HeldWrite, origins: &[Origin]) -> Result<(), Failure> {
        let (waiting, mut record) = (&self.worker.governed.waiting, self.record());
        let count = waiting.borrow().get(&self.tab).copied().unwrap_or_default();
        if count >= MOST_WAITING {
            return Err(Failure::sending_blocked(&self.shown.line).and("Too many writes wait for the user."));
        }
        waiting.borrow_mut().insert(self.tab, count + 1);
        let mut outcome = self.answer(write, origins).await;
        waiting.borrow_mut().retain(|tab, count| {
            *count -= usize::from(*tab == self.tab);
            *count > 0
        });
        if outcome.is_ok() {
            outcome = record.open().await;
        }
        self.close(record, outcome.as_ref().err()).await;
        outcome
    }

    async fn answer(&self, write: &HeldWrite, origins: &[Origin]) -> Result<(), Failure> {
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
            (is_off || !worker.governed.waiting.borrow().contains_key(&self.tab)).then(blocked)
        };
        match window::ask(worker, question, Some(self.tab), lapse).await? {
            None => Err(blocked().unanswered()),
            Some(UserAnswer::Deny) => Err(blocked().and("The user said no.")),
            Some(UserAnswer::AllowAlways) => {
                let change = Change::SetLetThrough {
                    origin: self.site.clone(),
                    rule: self.shown.rule.clone(),
                    on: true,
                };
                settings::change(worker, change).await.map_err(|error| blocked().and(error))
            }
            Some(UserAnswer::Allow | UserAnswer::AllowTenMinutes) => Ok(()),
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
