//! The extracts that have run out of time or of room, each of which the same call goes on with.

use std::cell::RefCell;
use std::collections::VecDeque;

use wu_core::rows::walk::{End, Walk};
use wu_core::text;
use wu_core::tools::download::SavedFile;
use wu_core::tools::extract::Extract;

use super::problems::Problems;
use super::stored_value::StoredValue;

const MOST_KEPT: usize = 20;
const MOST_REMEMBERED: usize = 200;

pub struct Extracts {
    kept: RefCell<VecDeque<(String, Extraction)>>,
    /// The fingerprints of the owner and the parameters of each extract that has paused or turned a page, and has not ended.
    /// They tell of one whose place a restart or a failure has lost.
    pub unfinished: StoredValue<Vec<(u32, u32)>>,
}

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

pub enum Earlier {
    None,
    Kept(Box<Extraction>),
    Lost,
}

impl Extracts {
    pub fn new(problems: Problems) -> Self {
        Self { kept: RefCell::default(), unfinished: StoredValue::lasting("unfinishedExtracts", problems) }
    }

    /// The owner's paused extract, if it had these parameters. Any other is dropped.
    pub fn take(&self, owner: &str, params: &Extract) -> Earlier {
        let own = prints(owner, params);
        let is_marked = self.unfinished.get().contains(&own);
        self.unfinished.update(|marks| marks.retain(|other| other.0 != own.0 || *other == own));
        let mut kept = self.kept.borrow_mut();
        match kept.iter().position(|(other, _)| other == owner).and_then(|place| kept.remove(place)) {
            Some((_, extraction)) if extraction.params == *params => Earlier::Kept(extraction.into()),
            None if is_marked => Earlier::Lost,
            _ => Earlier::None,
        }
    }

    pub fn mark(&self, owner: &str, params: &Extract) {
        let own = prints(owner, params);
        self.unfinished.update(|marks| {
            if !marks.contains(&own) {
                marks.insert(0, own);
                marks.truncate(MOST_REMEMBERED);
            }
        });
    }

    pub fn end(&self, owner: &str, params: &Extract) {
        let own = prints(owner, params);
        self.unfinished.update(|marks| marks.retain(|other| *other != own));
    }

    pub fn keep(&self, owner: &str, extraction: Extraction) {
        self.mark(owner, &extraction.params);
        let mut kept = self.kept.borrow_mut();
        kept.push_front((owner.into(), extraction));
        kept.truncate(MOST_KEPT);
    }
}

fn prints(owner: &str, params: &Extract) -> (u32, u32) {
    (text::fingerprint(&[owner]), text::fingerprint(&[&serde_json::json!(params).to_string()]))
}
