//! The extracts that have run out of time or of room, each of which the same call goes on with.

use std::cell::RefCell;
use std::collections::VecDeque;

use wu_core::rows::{Collector, RowsRequest};
use wu_core::tools::download::SavedFile;
use wu_core::tools::extract::Extract;

use crate::waiting::now;

const MOST_KEPT: usize = 20;

#[derive(Default)]
pub struct Extracts(RefCell<VecDeque<(String, Extraction)>>);

pub struct Extraction {
    pub params: Extract,
    /// The letters of the document that it has got to.
    pub prefix: String,
    pub request: RowsRequest,
    pub collector: Collector,
    /// The pager's text, once its ref may be stale.
    pub next: Option<String>,
    pub header: Vec<String>,
    /// Lines that have been read, and not yet given.
    pub pending: VecDeque<String>,
    pub first_lines: Vec<String>,
    pub rows: usize,
    pub pages: usize,
    pub file: Option<SavedFile>,
}

impl Extraction {
    pub fn new(params: Extract) -> Self {
        Self {
            prefix: String::new(),
            request: RowsRequest { query: params.query(), since: now(), ..RowsRequest::default() },
            collector: Collector::default(),
            next: params.next.clone(),
            header: Vec::new(),
            pending: VecDeque::new(),
            first_lines: Vec::new(),
            rows: 0,
            pages: 1,
            file: None,
            params,
        }
    }
}

impl Extracts {
    pub fn take(&self, session: &str) -> Option<Extraction> {
        let mut kept = self.0.borrow_mut();
        let place = kept.iter().position(|(other, _)| other == session)?;
        kept.remove(place).map(|(_, extraction)| extraction)
    }

    pub fn keep(&self, session: &str, extraction: Extraction) {
        let mut kept = self.0.borrow_mut();
        kept.push_front((session.into(), extraction));
        kept.truncate(MOST_KEPT);
    }
}
