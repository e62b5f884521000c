//! Leaves a walk's trail, and follows that of an earlier one.

use super::{BEGAN_LATE, Walk, letters};
use crate::rows::trail::Trail;
use crate::text;

const MAY_SKIP: &str =
    "An earlier press of 'next' brought no page, and this one may have skipped it. Reload the page.";

impl Walk {
    fn header_print(&self) -> u32 {
        text::fingerprint(&[&letters(&self.header.concat())])
    }

    fn selector_print(&self) -> u32 {
        text::fingerprint(&[&self.request.query.describe()])
    }

    fn is_on(&self, trail: &Trail) -> bool {
        trail.header == self.header_print()
            && (trail.selector == self.selector_print()
                || self.first == trail.first
                || self.shown.is_like(&trail.shown)
                || (trail.is_page_owed && self.may_turn()))
    }

    /// Takes this walk to have begun where an earlier one stopped, unless something shows a fresh start.
    pub fn follow(&mut self, trail: &Trail, document: &str) {
        let shown = &self.shown;
        if !self.is_on(trail) || self.is_numbered_first {
            return;
        }
        let is_same_document = trail.document == text::fingerprint(&[document]);
        if shown.rows == trail.first.rows {
            // A page may count its presses, whatever came of them.
            if trail.is_page_owed && is_same_document && self.may_turn() && !self.takes_only_links {
                self.doubt_unless_counted = Some(MAY_SKIP);
            }
            return;
        }
        let is_loaded_anew = !is_same_document && shown.address == trail.first.address;
        let may_be_owed = trail.is_page_owed && (self.may_turn() || shown.path == trail.first.path);
        let is_untouched = !trail.is_disturbed && !is_loaded_anew && shown.address == trail.shown.address;
        let is_there = trail.shown.rows != trail.first.rows && shown.is_like(&trail.shown);
        if is_there || (!shown.has_most_of(&trail.first) && (may_be_owed || is_untouched)) {
            (self.doubt_unless_counted, self.first) = (Some(BEGAN_LATE), trail.first.clone());
        }
    }

    /// Whether this walk knows better than the trail where its table stands.
    pub fn outdates(&self, trail: &Trail) -> bool {
        self.is_on(trail) && self.first.path == trail.first.path
    }

    fn may_turn(&self) -> bool {
        self.next.is_some()
    }

    /// It is None if the first page shows. A walk that `goes_on` may be cut off at any page.
    pub fn trail(&self, document: &str, goes_on: bool) -> Option<Trail> {
        let is_page_owed = (self.awaits_page || (goes_on && self.may_turn())) && !self.collector.grows;
        (is_page_owed || self.shown.rows != self.first.rows).then(|| Trail {
            header: self.header_print(),
            selector: self.selector_print(),
            first: self.first.clone(),
            shown: self.shown.clone(),
            document: text::fingerprint(&[document]),
            is_page_owed,
            is_disturbed: false,
        })
    }
}
