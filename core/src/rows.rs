//! Collects the rows of a table or a list over pages and scrolls, each once.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::mask;
use crate::outline::table;
use crate::tools::element::ElementQuery;

/// The most rows that a document gives at a time, and that are kept to know the next ones by.
pub const BATCH_ROWS: usize = 1_000;
const SEPARATOR: char = '\t';

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RowsRequest {
    pub query: ElementQuery,
    /// Finds it again where the query no longer does, as a ref on the next page.
    pub lookalike: Option<Lookalike>,
    pub after: Option<LastRow>,
    pub moved: Move,
    /// When that move began, in milliseconds since 1970.
    pub since: f64,
}

/// What has been done since the last rows were read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Move {
    #[default]
    Start,
    Nothing,
    Scroll,
    Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookalike {
    pub css: String,
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastRow {
    pub reference: String,
    pub row: DrawnRow,
    /// The record of the first row that was drawn then.
    pub first: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawnRow {
    /// Its cells, split by tabs.
    pub record: String,
    /// For an item of a list: where each cell is within it, split likewise.
    pub places: String,
    /// From the top of what scrolls.
    pub top: f64,
    pub height: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DrawnRows {
    pub header: Vec<String>,
    pub rows: Vec<DrawnRow>,
    pub last: Option<LastRow>,
    pub lookalike: Option<Lookalike>,
    /// The last row of the request is still there, and these come after it.
    pub follow_last: bool,
    /// More are drawn than one batch holds.
    pub has_more: bool,
    /// It draws only the rows in view.
    pub is_virtual: bool,
    /// The page is still waiting for what the move asked for.
    pub is_busy: bool,
    /// How many rows it says that it has.
    pub stated_rows: Option<usize>,
    pub lacks_columns: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RowsScrolled {
    pub has_moved: bool,
    /// The page has set a timer, after which more rows may come.
    pub has_slow_work: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pager {
    Missing,
    Disabled,
    Ready { reference: String, name: String },
}

#[derive(Debug, Default)]
pub struct Collector {
    recent: Vec<DrawnRow>,
    /// The places of a list's cells, in the order of the columns.
    columns: Vec<String>,
    pages: BTreeSet<u64>,
    pub count: usize,
    /// A scroll passed rows that were never drawn.
    pub has_gap: bool,
}

impl Collector {
    /// Whether these rows are neither the page that was read last nor one before it.
    pub fn is_new_page(&self, drawn: &DrawnRows) -> bool {
        !drawn.rows.is_empty() && (drawn.follow_last || !self.pages.contains(&hash(&drawn.rows)))
    }

    /// Gives the rows that are new, as lines of CSV.
    pub fn take(&mut self, drawn: &DrawnRows, moved: Move) -> Vec<String> {
        let rows = drawn.rows.as_slice();
        let known = match moved {
            _ if drawn.follow_last || rows.is_empty() => 0,
            Move::Start | Move::Page => {
                self.pages.insert(hash(rows));
                self.repeated_from_last_page(rows)
            }
            Move::Nothing | Move::Scroll => self.still_in_view(rows),
        };
        let fresh = &rows[known..];
        self.note_columns(fresh);
        self.count += fresh.len();
        self.recent.extend_from_slice(fresh);
        self.recent.drain(..self.recent.len().saturating_sub(BATCH_ROWS));
        fresh.iter().map(|row| table::csv_line(&mask::urls(&self.in_columns(row)))).collect()
    }

    /// Each length at which the start of `rows` is the end of those taken.
    fn overlaps<'a>(&'a self, rows: &'a [DrawnRow]) -> impl Iterator<Item = usize> + 'a {
        let is_overlap = |&length: &usize| {
            rows[..length]
                .iter()
                .rev()
                .zip(self.recent.iter().rev())
                .all(|(new, old)| new.record == old.record)
        };
        (1..=rows.len()).rev().filter(|_| !self.recent.is_empty()).filter(is_overlap)
    }

    /// A list that grows draws its old rows again, and a row that is added pushes another onto the next page. Where rows
    /// are alike anyway, one at the start of a page is a row of its own.
    fn repeated_from_last_page(&self, rows: &[DrawnRow]) -> usize {
        let are_distinct =
            self.recent.iter().map(|row| &row.record).collect::<BTreeSet<_>>().len() == self.recent.len();
        self.overlaps(rows)
            .find(|&length| length == self.count || (are_distinct && length < self.count))
            .unwrap_or(0)
    }

    fn still_in_view(&mut self, rows: &[DrawnRow]) -> usize {
        let Some(last) = self.recent.last() else { return 0 };
        let distance = |length: &usize| (rows[length - 1].top - last.top).abs() as u64;
        if let Some(length) = self.overlaps(rows).min_by_key(distance) {
            return length;
        }
        let known = rows.iter().take_while(|row| row.top < last.top + last.height / 2.0).count();
        self.has_gap |= rows.get(known).is_some_and(|next| next.top > last.top + 1.9 * last.height);
        known
    }

    /// Once lines have gone out, a new column can only come last.
    fn note_columns(&mut self, rows: &[DrawnRow]) {
        for row in rows.iter().filter(|row| !row.places.is_empty()) {
            let mut next = 0;
            for place in row.places.split(SEPARATOR) {
                next = 1 + self.columns.iter().position(|column| column == place).unwrap_or_else(|| {
                    let at = if self.count == 0 { next } else { self.columns.len() };
                    self.columns.insert(at, place.into());
                    at
                });
            }
        }
    }

    fn in_columns(&self, row: &DrawnRow) -> String {
        if row.places.is_empty() {
            return row.record.clone();
        }
        let cells: BTreeMap<_, _> = row.places.split(SEPARATOR).zip(row.record.split(SEPARATOR)).collect();
        self.columns
            .iter()
            .map(|column| cells.get(column.as_str()).copied().unwrap_or_default())
            .collect::<Vec<_>>()
            .join("\t")
    }
}

fn hash(rows: &[DrawnRow]) -> u64 {
    let mut hasher = DefaultHasher::new();
    rows.iter().for_each(|row| row.record.hash(&mut hasher));
    hasher.finish()
}
