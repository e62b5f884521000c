//! What went wrong where no caller was there to be told. The extension's pages and `doctor` show it.

use std::cell::RefCell;
use std::rc::Rc;

use wu_core::text;

use super::news::News;

const MOST_KEPT: usize = 5;
const LONGEST: usize = 300;

#[derive(Clone)]
pub struct Problems {
    latest: Rc<RefCell<Vec<String>>>,
    news: News,
}

impl Problems {
    pub fn new(news: News) -> Self {
        Self { latest: Rc::default(), news }
    }

    /// Gives the value, or notes why there is none. `doing` completes "Could not …".
    pub fn check<T>(&self, doing: &str, outcome: webext::Result<T>) -> Option<T> {
        outcome.map_err(|error| self.note(format!("Could not {doing}: {}", text::cut(&error, LONGEST)))).ok()
    }

    /// Newest first.
    pub fn latest(&self) -> Vec<String> {
        self.latest.borrow().clone()
    }

    fn note(&self, problem: String) {
        web_sys::console::error_1(&problem.as_str().into());
        let mut latest = self.latest.borrow_mut();
        if !latest.contains(&problem) {
            latest.insert(0, problem);
            latest.truncate(MOST_KEPT);
            self.news.announce();
        }
    }
}
