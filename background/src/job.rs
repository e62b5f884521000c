//! One call from outside: who made it, when it must end, and the signal to stop. Its steps can read it and cannot change it.

use std::rc::Rc;

use wu_core::audit::{PAGE_CALLER, USER_CALLER};
use wu_core::gate::CallerKind;
use wu_core::secrets::given::GivenSecret;
use wu_core::wire::agent::{OfScript, RunInput};
use wu_core::{Failure, limits, text};

use crate::state::calls::RunningCall;
use crate::state::documents::Document;
use crate::state::writes::Actor;
use crate::waiting::now;
use crate::worker::Worker;

/// Kept back from each limit, for the last audit write and the way back to the caller.
const MARGIN_MS: f64 = 1_500.0;
/// A timer of more than 24 days fires at once: <https://html.spec.whatwg.org/#dom-settimeout>.
const LONGEST_TIMER_MS: f64 = i32::MAX as f64;

#[derive(Clone)]
pub enum Caller {
    Agent {
        session: String,
        name: String,
        secrets: Vec<GivenSecret>,
    },
    /// The user, in one of the extension's own pages. All rows of one run have the same `session`.
    User {
        session: String,
    },
    Page(Document),
}

#[derive(Clone)]
pub struct Job {
    pub worker: &'static Worker,
    pub caller: Caller,
    pub running: Rc<RunningCall>,
    pub run: Rc<RunInput>,
    pub started: f64,
    /// The time by which a step must end, unless it turns out to be a long one.
    pub deadline: f64,
    /// No tab that it acts in may store anything.
    pub is_rehearsal: bool,
    /// It runs this row of this run of the manager's, which must be marked before it sends.
    pub kept_row: Option<(u64, usize)>,
    pub script: Option<OfScript>,
    /// It has come through a forwarded socket.
    pub is_forwarded: bool,
}

impl Job {
    pub fn new(worker: &'static Worker, caller: Caller, run: RunInput) -> Self {
        let is_page = matches!(caller, Caller::Page(_));
        let (started, running) = (now(), worker.calls.add(&worker.waiters, is_page));
        if !is_page {
            worker.news.announce();
        }
        Self {
            worker,
            caller,
            running,
            run: Rc::new(run),
            started,
            deadline: started + limits::CALL_MS - MARGIN_MS,
            is_rehearsal: false,
            kept_row: None,
            script: None,
            is_forwarded: false,
        }
    }

    /// The same job with the time of a call that has waits, steps or a question.
    pub fn long(&self) -> Self {
        Self { deadline: self.started + limits::LONG_CALL_MS - MARGIN_MS, ..self.clone() }
    }

    /// The same job with a long call's whole time from now on.
    pub fn renewed(&self) -> Self {
        Self { started: now(), ..self.clone() }.long()
    }

    /// The same job with no limit that anyone meets.
    pub fn unhurried(&self) -> Self {
        Self { deadline: self.started + LONGEST_TIMER_MS, ..self.clone() }
    }

    /// The same job as a rehearsal. It has a current tab of its own, since the pages that it leaves hold unsaved values.
    pub fn rehearsing(&self) -> Self {
        let mut caller = self.caller.clone();
        if let Caller::Agent { session, .. } | Caller::User { session } = &mut caller {
            session.push_str("-rehearsal");
        }
        Self { caller, is_rehearsal: true, ..self.clone() }
    }

    pub fn caller_name(&self) -> &str {
        match &self.caller {
            Caller::Agent { name, .. } => name,
            Caller::User { .. } => USER_CALLER,
            Caller::Page(_) => PAGE_CALLER,
        }
    }

    pub fn caller_kind(&self) -> CallerKind {
        match self.caller {
            Caller::Agent { .. } => CallerKind::Agent,
            Caller::User { .. } => CallerKind::User,
            Caller::Page(_) => CallerKind::Page,
        }
    }

    pub fn given_secrets(&self) -> &[GivenSecret] {
        if let Caller::Agent { secrets, .. } = &self.caller { secrets } else { &[] }
    }

    pub fn is_page(&self) -> bool {
        matches!(self.caller, Caller::Page(_))
    }

    /// Calls with one session share a current tab. A page has none.
    pub fn session(&self) -> Option<&str> {
        match &self.caller {
            Caller::Agent { session, .. } | Caller::User { session } => Some(session),
            Caller::Page(_) => None,
        }
    }

    /// Who has a tab that this job acts in. A page takes no tab.
    pub fn actor(&self) -> Option<Actor> {
        let run = format!(
            "{:08x}",
            text::fingerprint(&[self.session()?]) ^ self.script.map_or(0, |script| script.id)
        );
        Some(Actor {
            caller: self.caller_name().into(),
            run,
            sites: Vec::new(),
            has_user: false,
            is_rehearsal: self.is_rehearsal,
        })
    }

    pub fn is_recording(&self) -> bool {
        self.session().is_some_and(|session| self.worker.recipes.recordings.borrow().contains_key(session))
    }

    /// Lets a call that has passed the gate look into another document, if the policy allows that.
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
}
