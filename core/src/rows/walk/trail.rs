//! What a walk's presses have left of a table. A pager need not show that earlier pages exist, and the next walk knows it by this.

use serde::{Deserialize, Serialize};

use super::Walk;
use crate::rows::DrawnRow;
use crate::text;

/// The numbers are fingerprints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    header: u32,
    /// It is None for a ref, which does not outlast its page.
    selector: Option<u32>,
    first: FirstPage,
    /// The page that was read last, and the document in which the walk stopped.
    shown: u32,
    document: u32,
    /// A later step has acted in the tab, which may have brought other rows or the first ones.
    pub is_disturbed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FirstPage {
    pub rows: u32,
    pub address: u32,
}

pub(super) fn page_print(rows: &[DrawnRow]) -> u32 {
    text::fingerprint(&rows.iter().map(|row| row.record.as_str()).collect::<Vec<_>>())
}

impl Walk {
    fn header_print(&self) -> u32 {
        text::fingerprint(&self.header.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn selector_print(&self) -> Option<u32> {
        let query = &self.request.query;
        query.reference().is_none().then(|| text::fingerprint(&[&query.describe()]))
    }

    pub fn is_on(&self, trail: &Trail) -> bool {
        let is_named_alike =
            trail.selector.zip(self.selector_print()).is_none_or(|(one, other)| one == other);
        trail.header == self.header_print()
            && (is_named_alike || [trail.first.rows, trail.shown].contains(&self.shown_page))
    }

    /// Takes this walk to have begun where an earlier one stopped, unless something shows a fresh start.
    pub fn follow(&mut self, trail: &Trail, document: &str) {
        let is_first = self.is_numbered_first || trail.first.rows == self.shown_page;
        let is_loaded_anew =
            trail.document != text::fingerprint(&[document]) && trail.first.address == self.first.address;
        let is_there = trail.shown == self.shown_page || !(trail.is_disturbed || is_loaded_anew);
        if is_there && !is_first && self.collector.count > 0 {
            (self.began_late, self.first) = (true, trail.first);
        }
    }

    /// Whether its pager may bring a page that it has not read.
    pub fn may_turn(&self) -> bool {
        self.next.is_some()
    }

    pub fn has_pressed(&self) -> bool {
        self.pressed.is_some()
    }

    /// It is None if the first page shows, and `may_have_turned` does not say otherwise.
    pub fn trail(&self, document: &str, may_have_turned: bool) -> Option<Trail> {
        let has_left_first = self.shown_page != self.first.rows || (may_have_turned && !self.collector.grows);
        has_left_first.then(|| Trail {
            header: self.header_print(),
            selector: self.selector_print(),
            first: self.first,
            shown: self.shown_page,
            document: text::fingerprint(&[document]),
            is_disturbed: false,
        })
    }
}
