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
    /// The fingerprints of each one's owner and parameters. They tell of an extract that a restart or a later one has pushed out.
    pub paused: StoredValue<Vec<(u32, u32)>>,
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
        Self { kept: RefCell::default(), paused: StoredValue::lasting("pausedExtracts", problems) }
    }

    /// The owner's paused extract, if it had these parameters. Any other is dropped.
    pub fn take(&self, owner: &str, params: &Extract) -> Earlier {
        let own = prints(owner, params);
        let was_paused = self.paused.get().contains(&own);
        self.paused.update(|paused| paused.retain(|other| other.0 != own.0));
        let mut kept = self.kept.borrow_mut();
        match kept.iter().position(|(other, _)| other == owner).and_then(|place| kept.remove(place)) {
            Some((_, extraction)) if extraction.params == *params => Earlier::Kept(extraction.into()),
            None if was_paused => Earlier::Lost,
            _ => Earlier::None,
        }
    }

    pub fn keep(&self, owner: &str, extraction: Extraction) {
        self.paused.update(|paused| {
            paused.insert(0, prints(owner, &extraction.params));
            paused.truncate(MOST_REMEMBERED);
        });
        let mut kept = self.kept.borrow_mut();
        kept.push_front((owner.into(), extraction));
        kept.truncate(MOST_KEPT);
    }
}

fn prints(owner: &str, params: &Extract) -> (u32, u32) {
    (text::fingerprint(&[owner]), text::fingerprint(&[&serde_json::json!(params).to_string()]))
}
