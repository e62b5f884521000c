//! One call on its way through the worker: who made it, how long it may take, and whether it has
//! been told to stop. The steps of a batch share one.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;

use futures_util::future::{Either, select};
use wu_core::audit::PAGE_CALLER;
use wu_core::gate::CallerKind;
use wu_core::named::NamedElement;
use wu_core::recipe::signs::Seen;
use wu_core::result::Write;
use wu_core::tools::element::ElementQuery;
use wu_core::tools::fill::FieldValue;
use wu_core::wire::agent::{RunInput, UploadedFile};
use wu_core::wire::ask::CallTerms;
use wu_core::{Failure, limits};

use crate::state::calls::RunningCall;
use crate::state::documents::Document;
use crate::state::governed::Actor;
use crate::state::plan::Plan;
use crate::waiting::now;
use crate::worker::Worker;

/// Kept back from each limit, for the last audit write and the way back to the caller.
const MARGIN_MS: f64 = 1_500.0;

pub enum Caller {
    /// `address` is its client and its request there. A recipe that the user runs from the manager has none.
    Agent {
        session: String,
        name: String,
        address: Option<(u32, u32)>,
    },
    Page(Document),
}

pub struct Context {
    pub worker: &'static Worker,
    pub caller: Caller,
    pub running: Rc<RunningCall>,
    /// Those of the running tool.
    pub terms: RefCell<CallTerms>,
    /// Whether the running tool has its tab's turn, which a part of it must not wait for again.
    pub has_turn: Cell<bool>,
    /// Whether the running tool has already looked for the tab's frames.
    pub has_linked_frames: Cell<bool>,
    /// Whether the running tool has failed in a page around the frame that it was for.
    pub has_failed_outside: Cell<bool>,
    /// The tabs that earlier steps have worked in. Later ones count on those pages as they were left.
    pub tabs_used: RefCell<Vec<i32>>,
    pub plan: RefCell<Plan>,
    /// The elements that the running tool has acted on, in order.
    pub targets: RefCell<Vec<NamedElement>>,
    /// The writes that it has caused, which are logged even if it then fails.
    pub sent: RefCell<Vec<Write>>,
    /// Those of the last tool that has ended, as they stood then.
    pub last_sent: RefCell<Vec<Write>>,
    /// For a recording: the elements that the running tool has found, and the fields that a fill has sent to its page.
    pub found: RefCell<Vec<(ElementQuery, Seen)>>,
    pub filled: RefCell<Vec<FieldValue>>,
    pub run: RefCell<RunInput>,
    /// The name of the recipe whose steps are running.
    pub recipe: RefCell<Option<String>>,
    /// The tab in which a recipe's first address is opened, in place of a new one.
    pub reused_tab: Cell<Option<i32>>,
    started: Cell<f64>,
    deadline: Cell<f64>,
}

impl Context {
    pub fn new(worker: &'static Worker, caller: Caller, files: Vec<UploadedFile>) -> Self {
        if matches!(caller, Caller::Agent { .. }) {
            worker.calls.agents_running.update(|count| count + 1);
            worker.news.announce();
        }
        let (started, running) = (now(), worker.calls.add(&worker.waiters));
        let deadline = Cell::new(started + limits::CALL_MS - MARGIN_MS);
        running.files.replace(files);
        Self {
            worker,
            caller,
            running,
            terms: RefCell::default(),
            has_turn: Cell::new(false),
            has_linked_frames: Cell::new(false),
            has_failed_outside: Cell::new(false),
            tabs_used: RefCell::default(),
            plan: RefCell::default(),
            targets: RefCell::default(),
            sent: RefCell::default(),
            last_sent: RefCell::default(),
            found: RefCell::default(),
            filled: RefCell::default(),
            run: RefCell::default(),
            recipe: RefCell::default(),
            reused_tab: Cell::default(),
            started: Cell::new(started),
            deadline,
        }
    }

    pub fn caller_name(&self) -> &str {
        match &self.caller {
            Caller::Agent { name, .. } => name,
            Caller::Page(_) => PAGE_CALLER,
        }
    }

    pub fn caller_kind(&self) -> CallerKind {
        if self.is_page() { CallerKind::Page } else { CallerKind::Agent }
    }

    pub fn is_page(&self) -> bool {
        matches!(self.caller, Caller::Page(_))
    }

    /// None for a page.
    pub fn session(&self) -> Option<&str> {
        match &self.caller {
            Caller::Agent { session, .. } => Some(session),
            Caller::Page(_) => None,
        }
    }

    /// None for a page.
    pub fn actor(&self) -> Option<Actor> {
        Some(Actor {
            caller: self.caller_name().into(),
            run: format!("{:08x}", wu_core::text::fingerprint(&[self.session()?])),
        })
    }

    pub fn deadline(&self) -> f64 {
        self.deadline.get()
    }

    /// For a call with waits, steps or a confirmation.
    pub fn allow_long(&self) {
        self.deadline.set(self.started.get() + limits::LONG_CALL_MS - MARGIN_MS);
    }

    /// Gives the next step a long call's whole time.
    pub fn begin_anew(&self) {
        self.started.set(now());
        self.allow_long();
    }

    /// A recipe that is run meanwhile is not recorded.
    pub fn is_recorded(&self) -> bool {
        self.recipe.borrow().is_none()
            && self
                .session()
                .is_some_and(|session| self.worker.recipes.recordings.borrow().contains_key(session))
    }

    /// Whether a call that has passed the gate may look into another document.
    pub fn admit_to(&self, document: &Document) -> Result<(), Failure> {
        if let Caller::Page(own) = &self.caller
            && (own.tab, &own.origin) != (document.tab, &document.origin)
        {
            return Err(
                Failure::site_not_enabled().with_hint("A page's calls reach no frame of another origin.")
            );
        }
        let sites = document.sites();
        if !sites.are_on(&self.worker.policy.get()) {
            return Err(Failure::site_not_enabled());
        }
        self.running.enter(&sites.origins);
        Ok(())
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
        let look = || self.running.stopped().map(Err).or_else(|| look().map(Ok));
        self.worker.waiters.until(self.deadline(), look).await.unwrap_or_else(|| Err(timed_out(awaited)))
    }

    /// Bounds a browser call that never returns while a page is blocked.
    pub async fn within<T>(&self, awaited: &str, work: impl Future<Output = T>) -> Result<T, Failure> {
        match select(pin!(work), pin!(self.until(awaited, || None))).await {
            Either::Left((done, _)) => Ok(done),
            Either::Right((failure, _)) => failure,
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if !self.is_page() {
            self.worker.calls.agents_running.update(|count| count.saturating_sub(1));
            self.worker.calls.agent_last_finished.set(now());
        }
    }
}

pub fn timed_out(awaited: &str) -> Failure {
    Failure::timed_out(format!("waiting for {awaited}"))
}
