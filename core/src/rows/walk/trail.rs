//! Where a walk's presses have left a table. A pager need not show that earlier pages exist, and the next walk knows it by this.

use serde::{Deserialize, Serialize};

use super::Walk;
use crate::rows::DrawnRow;
use crate::text;

/// The numbers are fingerprints of the header, of the first page and of the one that shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    table: u32,
    first: u32,
    /// It is None while a press may bring a page that nobody reads.
    shown: Option<u32>,
}

pub(super) fn page_print(rows: &[DrawnRow]) -> u32 {
    text::fingerprint(&rows.iter().map(|row| row.record.as_str()).collect::<Vec<_>>())
}

impl Walk {
    fn table_print(&self) -> u32 {
        text::fingerprint(&self.header.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn is_on(&self, trail: &Trail) -> bool {
        trail.table == self.table_print()
    }

    /// Takes over from an earlier walk, if this one has begun where that one stopped.
    pub fn follow(&mut self, trail: &Trail) {
        let is_there = trail.shown.is_none_or(|shown| shown == self.shown_page);
        if is_there && trail.first != self.shown_page && self.collector.count > 0 && !self.is_numbered_first {
            (self.began_late, self.first_page) = (true, trail.first);
        }
    }

    /// It is None if the first page shows, and will go on showing.
    pub fn trail(&self, goes_on: bool) -> Option<Trail> {
        let may_turn = goes_on && self.next.is_some() && !self.collector.grows;
        let shown = (!may_turn).then_some(self.shown_page);
        let trail = Trail { table: self.table_print(), first: self.first_page, shown };
        (shown != Some(self.first_page)).then_some(trail)
    }
}
