//! The extracts that have run out of time or of room, each of which the same call goes on with.

use std::cell::RefCell;
use std::collections::VecDeque;

use wu_core::rows::walk::{End, Walk};
use wu_core::tools::download::SavedFile;
use wu_core::tools::extract::Extract;

const MOST_KEPT: usize = 20;

#[derive(Default)]
pub struct Extracts(RefCell<VecDeque<(String, Extraction)>>);

pub struct Extraction {
    pub params: Extract,
    /// The letters of the document that it has got to.
    pub prefix: String,
    pub walk: Walk,
    /// How the walk ended, while its last records wait for room.
    pub end: Option<End>,
    /// The records that a result shows of a file.
    pub first_records: Vec<String>,
    pub rows: usize,
    /// The places of the columns that were asked for.
    pub taken: Vec<usize>,
    pub file: Option<SavedFile>,
    pub is_file_ascii: bool,
    /// A secret has been taken out of the file.
    pub has_lost_secret: bool,
}

impl Extraction {
    pub fn new(params: Extract, walk: Walk, taken: Vec<usize>) -> Self {
        Self {
            params,
            prefix: String::new(),
            walk,
            end: None,
            has_lost_secret: false,
            first_records: Vec::new(),
            rows: 0,
            taken,
            file: None,
            is_file_ascii: true,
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
