//! What a walk's presses have left of a table. A pager need not show that earlier pages exist, and the next walk knows it by this.

use serde::{Deserialize, Serialize};

use super::DrawnRow;
use crate::{Origin, text};

/// So many of a page's rows tell it from another.
const TELLING_ROWS: usize = 16;

/// Each `u32` is a fingerprint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    pub(super) header: u32,
    pub(super) selector: u32,
    /// Where the table stood in its document, which tells it under any selector.
    pub(super) place: Vec<usize>,
    pub(super) first: Page,
    /// The page that was read last, and the document in which the walk stopped.
    pub(super) shown: Page,
    pub(super) document: u32,
    /// The walk did not end, so its presses may have brought pages that were never read.
    pub(super) is_cut_off: bool,
    /// A press brought no page. That may still come, or the pager may have counted it.
    pub(super) awaits_page: bool,
    /// A later step has acted in the tab, which may have brought other rows or the first ones.
    pub is_disturbed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Page {
    pub rows: Vec<u32>,
    pub address: u32,
    pub path: u32,
    pub site: u32,
}

impl Page {
    pub fn note_rows(&mut self, rows: &[DrawnRow]) {
        self.rows = rows.iter().take(TELLING_ROWS).map(|row| text::fingerprint(&[&row.record])).collect();
    }

    pub fn note_address(&mut self, address: &str) {
        self.address = text::fingerprint(&[address]);
        self.path = text::fingerprint(&[address.split(['?', '#']).next().unwrap_or_default()]);
        self.site = Origin::of(address).map_or(0, |site| text::fingerprint(&[&site.to_string()]));
    }

    /// A page stays the same one while some of its cells change.
    pub fn is_like(&self, other: &Self) -> bool {
        let same = self.rows.iter().zip(&other.rows).filter(|(one, other)| one == other).count();
        self.rows.len() == other.rows.len() && 2 * same >= self.rows.len()
    }

    pub fn has_most_of(&self, other: &Self) -> bool {
        2 * other.rows.iter().filter(|row| self.rows.contains(row)).count() > other.rows.len()
    }
}
