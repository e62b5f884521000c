//! The confirmations that are open, and the answers given in advance.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use wu_core::wire::ui::{Question, UserAnswer};
use wu_core::{Origin, limits};

use crate::waiting::now;

const REMEMBER_MS: f64 = 10.0 * 60_000.0;

#[derive(Default)]
pub struct Questions {
    pub open: RefCell<BTreeMap<String, OpenQuestion>>,
    /// The id of what each session has asked the user to do.
    pub requests: RefCell<BTreeMap<String, String>>,
    /// Until when each site's Ask first has been answered in advance.
    allowed: RefCell<BTreeMap<Origin, f64>>,
    last_id: Cell<u32>,
}

pub struct OpenQuestion {
    pub question: Question,
    pub tab: Option<i32>,
    pub window: Option<i32>,
    pub answer: Option<UserAnswer>,
}

impl Questions {
    /// Gives its id.
    pub fn add(&self, question: Question, tab: Option<i32>) -> String {
        // The time keeps a window left over from an earlier worker from answering a new question.
        let id = format!("{}-{}", now(), self.last_id.replace(self.last_id.get().wrapping_add(1)));
        self.open.borrow_mut().insert(id.clone(), OpenQuestion { question, tab, window: None, answer: None });
        id
    }

    /// A tab has one question open at a time.
    pub fn is_free(&self, tab: Option<i32>) -> bool {
        self.open.borrow().values().all(|other| other.tab != tab || other.question.request.is_some())
    }

    pub fn answer_where(&self, matches: impl Fn(&str, &OpenQuestion) -> bool, answer: UserAnswer) {
        for (_, open) in self.open.borrow_mut().iter_mut().filter(|(id, open)| matches(id, open)) {
            open.answer.get_or_insert(answer);
        }
    }

    /// The question's time begins anew, and is long enough to read by.
    pub fn note_reading(&self, id: &str) {
        if let Some(OpenQuestion { question, .. }) = self.open.borrow_mut().get_mut(id) {
            (question.expires, question.is_being_read) =
                (question.expires.max(now() + limits::READING_MS), true);
        }
    }

    pub fn are_waiting(&self) -> bool {
        self.open.borrow().values().any(|open| open.window.is_some())
    }

    pub fn allow_for_a_while(&self, origin: Origin) {
        self.allowed.borrow_mut().insert(origin, now() + REMEMBER_MS);
    }

    pub fn allowances(&self) -> BTreeMap<Origin, f64> {
        self.allowed.borrow().clone().into_iter().filter(|(_, until)| now() < *until).collect()
    }

    pub fn allowed_sites(&self) -> Vec<Origin> {
        self.allowances().into_keys().collect()
    }

    /// A yes in advance does not outlast a change to its site's policy, or a pause, which has no site.
    pub fn forget_answers(&self, origin: Option<&Origin>) {
        self.allowed.borrow_mut().retain(|other, _| origin.is_some_and(|origin| origin != other));
    }
}
