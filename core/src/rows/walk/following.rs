//! Leaves a walk's trail, and follows that of an earlier one.

use super::{BEGAN_LATE, Walk, letters};
use crate::rows::trail::Trail;
use crate::text;

const MAY_SKIP: &str =
    "An earlier press of 'next' brought no page, and this one may have skipped it. Reload the page.";
const PLACE_UNKNOWN: &str = "Nothing shows that it began at the first page.";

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
                || self.place == trail.place
                || self.first == trail.first
                || self.shown.is_like(&trail.shown))
    }

    pub fn shows_first_page_of(&self, trail: &Trail) -> bool {
        self.is_on(trail) && self.shown.has_most_of(&trail.first)
    }

    fn has_later_rows_of(&self, trail: &Trail) -> bool {
        let (shown, Trail { first, shown: later, .. }) = (&self.shown, trail);
        // A new row on an earlier page moves these down.
        let has_moved = shown.has_most_of(later) && !shown.has_most_of(first);
        shown.rows != first.rows && later.rows != first.rows && (shown.is_like(later) || has_moved)
    }

    fn has_later_address_of(&self, trail: &Trail) -> bool {
        self.shown.address == trail.shown.address && self.shown.address != trail.first.address
    }

    /// Takes in a trail that may be another tab's. Only one that `is_recent` tells of a page that nobody has seen.
    pub fn heed(&mut self, trail: &Trail, is_recent: bool) {
        if self.shown.site != trail.shown.site || !self.is_on(trail) || self.is_numbered_first {
            return;
        }
        let is_first = self.shows_first_page_of(trail);
        if self.has_later_rows_of(trail) || (self.has_later_address_of(trail) && !is_first) {
            self.doubt_unless_counted = Some(BEGAN_LATE);
        } else if is_recent && (trail.is_cut_off || trail.awaits_page) && !is_first {
            // Neither a last page nor a list that scrolls has a pager.
            if self.may_turn() || self.shown.path == trail.first.path {
                self.doubt_unless_counted.get_or_insert(PLACE_UNKNOWN);
            }
        }
    }

    /// Takes this walk to have begun where an earlier one stopped, unless something shows a fresh start.
    pub fn follow(&mut self, trail: &Trail, document: &str) {
        let (is_on, is_page_owed) = (self.is_on(trail), trail.is_cut_off || trail.awaits_page);
        // Nobody has seen a page that is owed, so any table with its headings and a pager may be that one.
        if !(is_on || (is_page_owed && self.may_turn() && trail.header == self.header_print())) {
            return;
        }
        let shown = &self.shown;
        let is_same_document = trail.document == text::fingerprint(&[document]);
        let is_first = shown.rows == trail.first.rows;
        let is_there = self.has_later_rows_of(trail);
        let is_loaded_anew = !is_same_document && shown.address == trail.first.address;
        let is_untouched = !trail.is_disturbed && !is_loaded_anew && shown.address == trail.shown.address;
        let may_be_owed =
            is_page_owed && (self.may_turn() || !trail.is_disturbed || shown.path == trail.first.path);
        let is_just_as_left = is_there && is_untouched && shown.rows == trail.shown.rows;
        if self.is_numbered_first && !is_just_as_left {
            return;
        }
        if is_just_as_left {
            // A count may be that of this page alone.
            (self.doubt, self.first) = (Some(BEGAN_LATE.into()), trail.first.clone());
        } else if !is_there && (is_first || shown.has_most_of(&trail.first)) {
            let may_skip = is_same_document && (trail.awaits_page || (trail.is_cut_off && is_first));
            if may_skip && !self.takes_only_links {
                self.doubt_unless_counted = self.may_turn().then_some(MAY_SKIP).or(self.doubt_unless_counted);
                (self.awaits_page, self.first) = (true, trail.first.clone());
            }
        } else if is_there || self.has_later_address_of(trail) || may_be_owed || is_untouched {
            self.doubt_unless_counted = Some(BEGAN_LATE);
            if is_on {
                self.first = trail.first.clone();
            }
        }
    }

    /// An earlier walk may have turned its pages, and nothing shows where this one began.
    pub fn doubt_its_start(&mut self) {
        if self.may_turn() && !self.is_numbered_first {
            self.doubt_unless_counted.get_or_insert(PLACE_UNKNOWN);
        }
    }

    /// Whether this walk knows better than the trail where its table stands.
    pub fn outdates(&self, trail: &Trail) -> bool {
        self.is_on(trail) && self.first.path == trail.first.path
    }

    /// Then a reload would not bring the first rows back, even in a list that grows.
    pub fn has_left_its_address(&self) -> bool {
        self.shown.address != self.first.address
    }

    fn may_turn(&self) -> bool {
        self.next.is_some()
    }

    /// It is None if the first page shows. A walk that `goes_on` may be cut off at any page.
    pub fn trail(&self, document: &str, goes_on: bool) -> Option<Trail> {
        let is_cut_off =
            goes_on && ((self.may_turn() && !self.collector.grows) || self.has_left_its_address());
        // A list that grows keeps its gap.
        let awaits_page =
            self.awaits_page || (self.collector.grows && self.doubt_unless_counted == Some(MAY_SKIP));
        let has_moved = self.shown.rows != self.first.rows || self.has_left_its_address();
        (is_cut_off || awaits_page || has_moved).then(|| Trail {
            header: self.header_print(),
            selector: self.selector_print(),
            place: self.place.clone(),
            first: self.first.clone(),
            shown: self.shown.clone(),
            document: text::fingerprint(&[document]),
            is_cut_off,
            awaits_page,
            is_disturbed: false,
        })
    }
}
