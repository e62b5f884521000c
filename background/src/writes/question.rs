//! Asks the user about a write that a page holds.

use std::rc::Rc;

use serde_json::Value;
use wu_core::edit::FormFields;
use wu_core::recipe::pattern;
use wu_core::sending::{HeldWrite, Hold, Ruling, ShownWrite};
use wu_core::step::{RowsLeft, Terms};
use wu_core::wire::agent::RunInput;
use wu_core::wire::ask::Ask;
use wu_core::wire::ui::{Question, UserAnswer};
use wu_core::write::Write;
use wu_core::{Failure, Origin, limits, mask};

use super::list;
use crate::audit::record::Record;
use crate::context::Context;
use crate::job::{Caller, Job};
use crate::questions;
use crate::state::calls::RunningCall;
use crate::state::documents::Document;
use crate::state::writes::{Actor, Covered, RunAllowance, TabWrites};
use crate::waiting::{self, now};
use crate::worker::Worker;

/// A page does not get to line up more questions than this.
const MOST_WAITING: usize = 20;
const MOST_ANSWERS: usize = 20;
/// A page that is slower to give its labels is shown without them.
const LABELS_MS: f64 = 1_500.0;

/// One write that waits for its ruling.
pub struct Case<'a> {
    pub worker: &'static Worker,
    pub tab: i32,
    pub document: Option<Document>,
    pub actor: Actor,
    /// The call that last acted in the tab, if it is still running.
    pub call: Option<Rc<RunningCall>>,
    /// The document's own site, then its top page's.
    pub origins: &'a [Origin],
    /// The one of them whose setting holds the write.
    pub site: Origin,
    pub held: &'a HeldWrite,
    pub write: Write,
}

impl Case<'_> {
    /// The ruling by the policy, and by the user's answers, as they stand now.
    pub fn ruling(&self) -> Ruling {
        let (covered, is_allowed) = (self.covered(), self.is_allowed_for_run());
        let hold = self.worker.writes.of_tab(self.tab, |writes| {
            let answer = writes.answers.iter().rfind(|(other, is_yes)| match (other, &covered) {
                // A no stands for the rest of the step, and a yes only until it fills another field.
                (Covered::Draft(step, operation, _), Some(Covered::Draft(own_step, own, _))) if !is_yes => {
                    (step, operation) == (own_step, own)
                }
                _ => Some(other) == covered.as_ref(),
            });
            Hold {
                has_user: self.actor.has_user,
                is_rehearsal: self.actor.is_rehearsal,
                is_suspect: writes.ledger.has_refused(&self.write.operation)
                    || (writes.ledger.has_untraceable_edit() && !self.held.has_user_edited),
                answer: answer.map(|(_, answer)| *answer).or(is_allowed.then_some(true)),
            }
        });
        self.write.ruling(&self.worker.policy.get(), self.origins, hold)
    }

    /// What an answer about this write covers besides.
    fn covered(&self) -> Option<Covered> {
        let cause = self.write.cause?;
        Some(if cause.commits {
            Covered::Press(cause.id)
        } else {
            let field = self.worker.writes.of_tab(self.tab, |writes| writes.step.target.clone());
            Covered::Draft(cause.at, self.write.operation.clone(), field)
        })
    }

    fn rows(&self) -> Option<RowsLeft> {
        self.call.as_ref().and(self.worker.writes.of_tab(self.tab, |writes| writes.step.rows.clone()))
    }

    fn operation(&self) -> (Option<Origin>, String) {
        (Origin::of(&self.write.url), pattern::of_like_writes(&self.write))
    }

    fn is_allowed_for_run(&self) -> bool {
        let Some(RowsLeft { run, .. }) = self.rows() else { return false };
        let covers = |allowed: &RunAllowance| {
            allowed.run == run && allowed.site == self.site && allowed.operation == self.operation()
        };
        self.worker.writes.run_allowances.borrow().iter().any(covers)
    }

    pub fn record(&self) -> Record {
        list::record(self.worker, self.tab, &self.actor, Some(&self.site), &self.write)
    }

    pub fn rule(&self) -> String {
        self.worker.secrets.borrow().all().take_out(&self.write.rule(&self.site)).into()
    }

    pub fn exemption(&self) -> String {
        self.worker.secrets.borrow().all().take_out(&self.write.exemption(&self.site)).into()
    }

    pub fn blocked(&self) -> Failure {
        Failure::sending_blocked(&mask::urls(&self.write.request_line()))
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
        let worker = self.worker;
        let lapse = || {
            let policy = worker.policy.get();
            let id = &self.write.id;
            if worker
                .writes
                .of_tab(self.tab, |writes| !writes.waiting.contains(id) || writes.abandoned.contains(id))
            {
                let failure =
                    self.blocked().and("The page gave it up, or was left, before the user had answered.");
                return Some(Failure { is_unanswered: true, ..failure });
            }
            let is_off = policy.paused || !policy.sites.contains_key(&self.site);
            let is_stopped = self.call.as_ref().is_some_and(|call| call.stopped().is_some());
            (is_off || is_stopped || matches!(self.ruling(), Ruling::Block | Ruling::Drop))
                .then(|| self.blocked())
        };
        let is_free = || worker.questions.is_free(Some(self.tab)).then_some(());
        let (mut shown, patience) = (None, now() + limits::READING_MS);
        while shown.is_none() || is_free().is_none() {
            worker.waiters.until(patience, is_free).await.ok_or_else(|| self.blocked().unanswered())?;
            lapse().map_or(Ok(()), Err)?;
            // The answer to an earlier question may have let this one through too.
            if self.ruling() == Ruling::Go {
                return Ok(());
            }
            shown = Some(self.shown().await.ok_or_else(|| self.blocked())?);
        }
        let question = Question {
            write: shown,
            rows: self.rows().and_then(|rows| rows.count).unwrap_or_default(),
            is_of_script: self.rows().is_some_and(|rows| rows.count.is_none()),
            ..Question::new(self.site.clone(), &self.actor.caller, now() + limits::CONFIRMATION_MS)
        };
        // The agent may fill in more while the question is open.
        let covered = self.covered();
        let note = |answer| self.note(answer, covered);
        match questions::ask(worker, question, Some(self.tab), self.call.as_deref(), lapse, note).await? {
            None => Err(self.blocked().unanswered()),
            Some(UserAnswer::Deny) => Err(self.blocked().and("The user said no.")),
            Some(_) => Ok(()),
        }
    }

    fn note(&self, answer: Option<UserAnswer>, covered: Option<Covered>) {
        let is_yes = answer.is_some_and(|answer| answer != UserAnswer::Deny);
        self.worker.writes.of_tab(self.tab, |writes| {
            // What is let through for good was taken for a search, so that is no yes to a save behind it.
            let covered = covered.filter(|_| answer != Some(UserAnswer::AllowAlways));
            writes.answers.extend(covered.map(|covered| (covered, is_yes)));
            if is_yes {
                writes.allowed = (self.write.operation.clone(), self.held.fields());
            }
            writes.answers.drain(..writes.answers.len().saturating_sub(MOST_ANSWERS));
        });
        if let Some(RowsLeft { run, .. }) = self.rows().filter(|_| answer == Some(UserAnswer::AllowRun)) {
            let allowance = RunAllowance { run, site: self.site.clone(), operation: self.operation() };
            self.worker.writes.run_allowances.borrow_mut().push(allowance);
        }
    }

    async fn shown(&self) -> Option<ShownWrite> {
        let noted =
            || list::with_ledger(self.worker, self.tab, |ledger| ledger.edits.open_to(&self.write.operation));
        let edited = noted().into_iter().map(|(edit, _)| edit.reference).collect();
        // The page tells of its latest edits before it answers.
        let (page, edits) = (self.page_fields(edited).await.unwrap_or_default(), noted());
        let shown = self.worker.writes.of_tab(self.tab, |TabWrites { step, allowed, .. }| {
            let earlier = if allowed.0 == self.write.operation { &allowed.1[..] } else { &[] };
            let shown = self.held.shown(&self.write, &self.site, &edits, &page, earlier);
            if self.write.cause.is_some_and(|cause| cause.commits && cause.at == step.began) {
                ShownWrite {
                    pressed: step.target.clone(),
                    tool: step.tool.map(|tool| tool.name().into()),
                    ..shown
                }
            } else {
                shown
            }
        });
        self.worker.secrets.borrow().all().hidden(&shown)
    }

    async fn page_fields(&self, edited: Vec<String>) -> Option<FormFields> {
        let job = Job::new(self.worker, Caller::User { session: String::new() }, RunInput::default());
        let names = self.held.fields().into_iter().map(|(name, _)| name).collect();
        let looking = Context::new(&job, Terms::default());
        waiting::at_most(LABELS_MS, looking.ask(self.document.as_ref()?, Ask::Fields { names, edited }))
            .await?
            .ok()
    }
}
