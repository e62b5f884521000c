//! The calls that are running, so that they can be stopped.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use wu_core::policy::Policy;
use wu_core::tools::download::SavedFile;
use wu_core::wire::agent::UploadedFile;
use wu_core::{Failure, Origin, Tool};

use crate::waiting::{Waiters, now};

#[derive(Default)]
pub struct RunningCalls {
    running: RefCell<Vec<Weak<RunningCall>>>,
    /// When the last call ended that was not a page's own.
    last_ended: Rc<Cell<f64>>,
}

pub struct RunningCall {
    stop: RefCell<Option<Failure>>,
    /// The sites that the call has been let into.
    sites: RefCell<Vec<Origin>>,
    /// The tab whose page it needs an answer from.
    pub tab: Cell<Option<i32>>,
    /// The numbers by which its command knows it: the client's, and the request's.
    pub route: Cell<Option<(u32, u32)>>,
    /// For how many milliseconds the user has kept it waiting by reading a question. Its deadlines move by as much.
    pub reading_time: Cell<f64>,
    /// Its tool, if it is a job. A job's steps take the current tab as they find it.
    pub job: Cell<Option<Tool>>,
    started: f64,
    /// The files that came with it, which it may upload.
    pub files: RefCell<Vec<UploadedFile>>,
    /// Those that its command has read since, for a recipe's row.
    pub row_files: RefCell<Vec<UploadedFile>>,
    /// Where the command's answer to an order arrives.
    pub command_answer: RefCell<Option<Result<Option<SavedFile>, Failure>>>,
    waiters: Waiters,
    /// Where it notes the time of its end. A page's own call does not.
    ended: Option<Rc<Cell<f64>>>,
}

impl RunningCalls {
    pub fn add(&self, waiters: &Waiters, is_page: bool) -> Rc<RunningCall> {
        let call = Rc::new(RunningCall {
            stop: RefCell::default(),
            sites: RefCell::default(),
            tab: Cell::default(),
            route: Cell::default(),
            reading_time: Cell::default(),
            job: Cell::default(),
            started: now(),
            files: RefCell::default(),
            row_files: RefCell::default(),
            command_answer: RefCell::default(),
            waiters: waiters.clone(),
            ended: (!is_page).then(|| self.last_ended.clone()),
        });
        let mut running = self.running.borrow_mut();
        running.retain(|other| other.strong_count() > 0);
        running.push(Rc::downgrade(&call));
        call
    }

    /// Whether a call that is not a page's own is running, or has ended since `time`.
    pub fn have_run_since(&self, time: f64) -> bool {
        self.last_ended.get() > time
            || self.running.borrow().iter().filter_map(Weak::upgrade).any(|call| call.ended.is_some())
    }

    pub fn oldest_start(&self) -> Option<f64> {
        self.running.borrow().iter().find_map(Weak::upgrade).map(|call| call.started)
    }

    pub fn need_tab(&self, tab: i32) -> bool {
        self.running.borrow().iter().filter_map(Weak::upgrade).any(|call| call.tab.get() == Some(tab))
    }

    /// Stops those that `policy` no longer allows.
    pub fn enforce(&self, policy: &Policy) {
        for call in self.running.borrow().iter().filter_map(Weak::upgrade) {
            if call.sites.borrow().iter().any(|origin| !policy.sites.contains_key(origin)) {
                call.stop(
                    Failure::site_not_enabled().with_hint("The user switched the site off during the call."),
                );
            } else if policy.paused {
                call.stop(Failure::paused());
            }
        }
    }
}

impl RunningCall {
    pub fn first_site(&self) -> Option<Origin> {
        self.sites.borrow().first().cloned()
    }

    /// Switching one of these sites off now stops the call.
    pub fn enter(&self, origins: &[Origin]) {
        let mut sites = self.sites.borrow_mut();
        for origin in origins {
            if !sites.contains(origin) {
                sites.push(origin.clone());
            }
        }
    }

    pub fn stop(&self, failure: Failure) {
        self.stop.borrow_mut().get_or_insert(failure);
        self.waiters.wake_all();
    }

    pub fn stopped(&self) -> Option<Failure> {
        self.stop.borrow().clone()
    }
}

impl Drop for RunningCall {
    fn drop(&mut self) {
        self.ended.iter().for_each(|ended| ended.set(now()));
    }
}
