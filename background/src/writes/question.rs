//! Asks the user about a write that a page holds.

use serde_json::Value;
use wu_core::sending::{Hold, Ruling, ShownWrite};
use wu_core::wire::ui::{Question, UserAnswer};
use wu_core::write::Write;
use wu_core::{Failure, Origin, limits};

use super::list;
use crate::audit::record::Record;
use crate::questions;
use crate::state::writes::Actor;
use crate::waiting::now;
use crate::worker::Worker;

/// A page does not get to line up more questions than this.
const MOST_WAITING: usize = 20;

/// One write that waits for its ruling.
pub struct Case<'a> {
    pub worker: &'static Worker,
    pub tab: i32,
    pub actor: Actor,
    /// The document's own site, then its top page's.
    pub origins: &'a [Origin],
    /// The one of them whose setting holds the write.
    pub site: Origin,
    pub write: Write,
    pub shown: ShownWrite,
}

impl Case<'_> {
    /// The ruling by the policy, and by the user's answers, as they stand now.
    pub fn ruling(&self) -> Ruling {
        let hold = self.worker.writes.of_tab(self.tab, |writes| Hold {
            has_user: self.actor.has_user,
            was_refused: writes.ledger.has_refused(&self.write.operation),
            answer: writes
                .answered
                .zip(self.write.cause)
                .filter(|((id, _), cause)| *id == cause.id)
                .map(|((_, answer), _)| answer),
        });
        self.write.ruling(&self.worker.policy.get(), self.origins, hold)
    }

    pub fn record(&self) -> Record {
        list::record(self.worker, self.tab, &self.actor, Some(&self.site), &self.write)
    }

    pub fn blocked(&self) -> Failure {
        Failure::sending_blocked(&self.shown.line)
    }

    /// Succeeds on a yes, which is in the log by then.
    pub async fn ask(&self) -> Result<(), Failure> {
        let (writes, mut record) = (&self.worker.writes, self.record());
        if writes.of_tab(self.tab, |writes| writes.waiting.len()) >= MOST_WAITING {
            return Err(self.blocked().and("Too many writes wait for the user."));
        }
        writes.of_tab(self.tab, |writes| writes.waiting.push(self.write.id));
        let mut outcome = self.answer().await;
        writes.of_tab(self.tab, |writes| {
            writes
                .waiting
                .iter()
                .position(|id| *id == self.write.id)
                .map(|place| writes.waiting.remove(place))
        });
        if outcome.is_ok() {
            outcome = record.open().await;
        }
        record.close(outcome.as_ref().err(), &Value::Null, self.worker.hear_logged()).await;
        outcome
    }

    async fn answer(&self) -> Result<(), Failure> {
        let (worker, expires) = (self.worker, now() + limits::CONFIRMATION_MS);
        let lapse = || {
            let policy = worker.policy.get();
            if !worker.writes.of_tab(self.tab, |writes| writes.waiting.contains(&self.write.id)) {
                return Some(
                    self.blocked().and("The page gave it up, or was left, before the user had answered."),
                );
            }
            let is_off = policy.paused || !policy.sites.contains_key(&self.site);
            (is_off || matches!(self.ruling(), Ruling::Block | Ruling::Drop)).then(|| self.blocked())
        };
        let is_free = || worker.questions.is_free(Some(self.tab)).then_some(());
        worker.waiters.until(expires, is_free).await.ok_or_else(|| self.blocked().unanswered())?;
        lapse().map_or(Ok(()), Err)?;
        // The answer to an earlier question may have let this one through too.
        if self.ruling() == Ruling::Go {
            return Ok(());
        }
        let question = Question {
            write: Some(self.shown.clone()),
            ..Question::new(self.site.clone(), &self.actor.caller, expires)
        };
        let note_answer = |answer| {
            let answered = self.write.cause.map(|cause| (cause.id, answer != UserAnswer::Deny));
            worker.writes.of_tab(self.tab, |writes| writes.answered = answered.or(writes.answered));
        };
        match questions::ask(worker, question, Some(self.tab), lapse, note_answer).await? {
            None => Err(self.blocked().unanswered()),
            Some(UserAnswer::Deny) => Err(self.blocked().and("The user said no.")),
            Some(UserAnswer::Allow | UserAnswer::AllowTenMinutes | UserAnswer::AllowAlways) => Ok(()),
        }
    }
}
