//! What each cursor of a cut read stands for. It holds no text of the page, only what was asked and how
//! far the read got.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use wu_core::outline::Format;
use wu_core::outline::paging::Bookmark;
use wu_core::tools::element::ElementQuery;

use crate::waiting::now;

const MOST_KEPT: usize = 500;

pub struct Cursors {
    kept: RefCell<VecDeque<Cursor>>,
    last_number: Cell<u64>,
}

/// What a read is of.
#[derive(Clone)]
pub struct ReadScope {
    pub element: ElementQuery,
    pub query: Option<String>,
    pub urls: bool,
    pub format: Format,
    pub may_press_keys: bool,
}

#[derive(Clone)]
pub struct Cursor {
    pub name: String,
    /// The letters of the document that was read.
    pub prefix: String,
    pub scope: ReadScope,
    pub bookmark: Bookmark,
}

impl Default for Cursors {
    fn default() -> Self {
        // From the clock, so that a cursor from before a restart is not taken for a new one.
        Self { kept: RefCell::default(), last_number: Cell::new(now() as u64 % 900_000) }
    }
}

impl Cursors {
    pub fn new_name(&self) -> String {
        format!("c{}", self.last_number.replace(self.last_number.get() + 1))
    }

    pub fn keep(&self, cursor: Cursor) {
        let mut kept = self.kept.borrow_mut();
        kept.push_front(cursor);
        kept.truncate(MOST_KEPT);
    }

    pub fn find(&self, name: &str) -> Option<Cursor> {
        self.kept.borrow().iter().find(|cursor| cursor.name.eq_ignore_ascii_case(name)).cloned()
    }
}

impl ReadScope {
    /// With a cursor, the other parameters may be repeated or left out.
    pub fn agrees_with(&self, kept: &Self) -> bool {
        let agrees = |asked: &Option<String>, kept: &Option<String>| asked.is_none() || asked == kept;
        (self.element == ElementQuery::default() || self.element == kept.element)
            && agrees(&self.query, &kept.query)
            && (!self.urls || kept.urls)
            && (self.format == Format::Outline || self.format == kept.format)
    }
}
