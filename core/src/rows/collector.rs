//! Collects the rows of a table or a list over pages and scrolls. It drops a row only as one that it has already, never
//! for being like another.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{BATCH_ROWS, DrawnRow, DrawnRows, Move};

const SEPARATOR: char = '\t';
/// So many rows may be added to a table between two of its loads, and still be noticed.
const MOST_PUSHED: usize = 25;

/// What the rows that are drawn after a press are to those that were taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    Nothing,
    /// They read as a page that was taken, which they may be.
    Alike,
    New,
}

#[derive(Debug, Default)]
pub struct Collector {
    recent: Vec<DrawnRow>,
    /// The places of a list's cells, in the order of the columns.
    columns: Vec<String>,
    pages: BTreeSet<u64>,
    /// How many rows have been taken from the page that is drawn.
    pub on_page: usize,
    pub count: usize,
    /// A scroll passed rows that were never drawn.
    pub has_gap: bool,
    /// A press has added rows and kept the earlier ones.
    pub grows: bool,
    /// The number of the first row that may be an earlier one again, pushed along by a row that was added.
    pub repeat: Option<usize>,
    /// A scroll has fetched rows. A virtual table does not show where they begin.
    has_loaded: bool,
    /// The old rows of a list that grew were drawn otherwise than before.
    pub has_changed: bool,
    /// Some row is like the one before it, wherever it was read.
    pub has_twins: bool,
    has_like_rows: bool,
}

impl Collector {
    pub fn sight(&self, drawn: &DrawnRows) -> Sight {
        let rows = drawn.rows.as_slice();
        match () {
            () if rows.is_empty() => Sight::Nothing,
            () if drawn.follow_last => Sight::New,
            () if self.grows && rows.len() == self.on_page && self.ends_with(rows) => Sight::Nothing,
            () if self.pages.contains(&hash(rows)) => Sight::Alike,
            () => Sight::New,
        }
    }

    /// Whether the items of a list are built like any that were taken.
    pub fn fits(&self, drawn: &DrawnRows) -> bool {
        let mut places = drawn.rows.iter().flat_map(|row| row.places.split(SEPARATOR));
        self.columns.is_empty() || places.any(|place| self.columns.iter().any(|column| column == place))
    }

    /// Gives the records of the rows that are new.
    pub fn take(&mut self, drawn: &DrawnRows, moved: Move) -> Vec<String> {
        let rows = drawn.rows.as_slice();
        let is_alike = self.sight(drawn) == Sight::Alike;
        let known = match moved {
            _ if drawn.follow_last || rows.is_empty() => 0,
            Move::Start | Move::Page => self.drawn_again(rows),
            Move::Nothing | Move::Scroll => self.still_in_view(rows),
        };
        let fresh = &rows[known..];
        if matches!(moved, Move::Start | Move::Page) {
            if drawn.follow_last || known > 0 {
                self.grows = true;
            } else {
                self.pages.insert(hash(rows));
                self.on_page = 0;
            }
        }
        // Where rows are alike anyway, one more says nothing. Nor does a page that is wholly like the last.
        self.has_like_rows |= fresh.windows(2).any(|pair| pair[0].record == pair[1].record);
        self.has_twins |=
            self.has_like_rows || self.ends_with(&fresh[..fresh.len().min(1)]) && !fresh.is_empty();
        let is_at_seam = moved == Move::Page || (moved == Move::Scroll && !drawn.is_virtual);
        if is_at_seam && !is_alike && !self.has_like_rows && self.overlaps(fresh).next().is_some() {
            self.repeat.get_or_insert(self.count + 1);
        }
        self.note_columns(fresh);
        self.has_loaded |= moved == Move::Scroll && drawn.work.was_answered;
        self.on_page += fresh.len();
        for row in fresh {
            self.count += 1;
            self.recent.push(row.clone());
            if drawn.is_virtual && self.has_loaded && moved != Move::Page && self.ends_in_echo() {
                self.repeat.get_or_insert(self.count);
            }
        }
        self.recent.drain(..self.recent.len().saturating_sub(BATCH_ROWS));
        fresh.iter().map(|row| self.record(row)).collect()
    }

    fn ends_in_echo(&self) -> bool {
        let back = |rows: usize| self.recent.iter().rev().skip(rows).map(|row| &row.record);
        (1..=MOST_PUSHED.min(self.recent.len() / 2))
            .any(|length| back(0).take(length).eq(back(length).take(length)))
    }

    fn ends_with(&self, rows: &[DrawnRow]) -> bool {
        !self.recent.is_empty()
            && rows.iter().rev().zip(self.recent.iter().rev()).all(|(new, old)| new.record == old.record)
    }

    /// Each length at which the start of `rows` is the end of those taken.
    fn overlaps<'a>(&'a self, rows: &'a [DrawnRow]) -> impl Iterator<Item = usize> + 'a {
        (1..=rows.len()).rev().filter(|&length| self.ends_with(&rows[..length]))
    }

    /// How many of these are the old rows of a list that has grown.
    fn drawn_again(&mut self, rows: &[DrawnRow]) -> usize {
        let is_longer = rows.len() > self.on_page;
        if is_longer && self.ends_with(&rows[..self.on_page]) {
            return self.on_page;
        }
        let old: BTreeSet<_> = self.recent.iter().rev().take(self.on_page).map(|row| &row.record).collect();
        let is_mostly_old = 2 * rows.iter().filter(|row| old.contains(&row.record)).count() > self.on_page;
        if (self.grows && is_longer) || ((self.grows || is_longer) && is_mostly_old) {
            self.has_changed = true;
            return self.on_page.min(rows.len());
        }
        0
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
            // Items of one text each make one column, however each is styled.
            if self.columns.len() == 1 && !row.places.contains(SEPARATOR) {
                continue;
            }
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

    fn record(&self, row: &DrawnRow) -> String {
        row.url.iter().map(|url| format!("{url}{SEPARATOR}")).chain([self.in_columns(row)]).collect()
    }

    fn in_columns(&self, row: &DrawnRow) -> String {
        if row.places.is_empty() {
            return row.record.clone();
        }
        let is_unplaced = !row.places.contains(SEPARATOR) && !self.columns.contains(&row.places);
        let places = self.columns.first().filter(|_| is_unplaced).unwrap_or(&row.places);
        let cells: BTreeMap<_, _> = places.split(SEPARATOR).zip(row.record.split(SEPARATOR)).collect();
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
