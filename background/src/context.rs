//! What one step works with. It is made for that step and ends with it, so no step can leave anything behind for the next.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::pin::pin;

use futures_util::future::{Either, select};
use wu_core::Failure;
use wu_core::secrets::Secrets;
use wu_core::step::{Observed, Terms};
use wu_core::wire::ask::Aim;

use crate::job::{Caller, Job};
use crate::waiting::now;

pub struct Context {
    job: Job,
    pub terms: Terms,
    /// When the step got its turn. The writes of its actions are marked with this time.
    pub began: f64,
    /// The gate sets this and `holds_writes` before the tool runs.
    pub aim: Aim,
    pub holds_writes: bool,
    /// This becomes part of the step's report.
    pub observed: RefCell<Observed>,
    /// Whether the step has already looked for the tab's frames.
    pub has_linked_frames: Cell<bool>,
    deadline: Cell<f64>,
}

impl Deref for Context {
    type Target = Job;

    fn deref(&self) -> &Job {
        &self.job
    }
}

impl Context {
    pub fn new(job: &Job, terms: Terms) -> Self {
        Self {
            job: job.clone(),
            terms,
            began: now(),
            aim: Aim::default(),
            holds_writes: false,
            observed: RefCell::default(),
            has_linked_frames: Cell::new(false),
            deadline: Cell::new(job.deadline),
        }
    }

    /// The terms of a step that is a part of this one, such as a fill's field in another frame.
    pub fn terms_of_part(&self) -> Terms {
        Terms { has_turn: true, ..self.terms.clone() }
    }

    pub fn deadline(&self) -> f64 {
        self.deadline.get() + self.running.reading_time.get()
    }

    /// All that must not leave with this step. A page is kept only from its own site's, which it could not guess at.
    pub fn secrets(&self) -> Secrets {
        let known = self.worker.secrets.borrow();
        let known = if let Caller::Page(own) = &self.caller {
            known.of_site(own.origin.as_ref())
        } else {
            known.all()
        };
        known.and(&self.terms.secrets)
    }

    /// Gives the step the time of one that has waits or a question.
    pub fn allow_long(&self) {
        self.deadline.set(self.job.long().deadline);
    }

    /// Fails if the call was stopped or is out of time. `awaited` names what it was waiting for.
    pub fn ensure_live(&self, awaited: &str) -> Result<(), Failure> {
        match self.running.stopped() {
            Some(failure) => Err(failure),
            None if now() >= self.deadline() => Err(timed_out(awaited)),
            None => Ok(()),
        }
    }

    pub async fn until<T>(&self, awaited: &str, mut look: impl FnMut() -> Option<T>) -> Result<T, Failure> {
        let mut look = || self.running.stopped().map(Err).or_else(|| look().map(Ok));
        loop {
            let deadline = self.deadline();
            match self.worker.waiters.until(deadline, &mut look).await {
                None if self.deadline() > deadline => {}
                found => return found.unwrap_or_else(|| Err(timed_out(awaited))),
            }
        }
    }

    /// Bounds a browser call that never returns while a page is blocked.
    pub async fn within<T>(&self, awaited: &str, work: impl Future<Output = T>) -> Result<T, Failure> {
        match select(pin!(work), pin!(self.until(awaited, || None))).await {
            Either::Left((done, _)) => Ok(done),
            Either::Right((failure, _)) => failure,
        }
    }
}

pub fn timed_out(awaited: &str) -> Failure {
    Failure::timed_out(format!("waiting for {awaited}"))
}
