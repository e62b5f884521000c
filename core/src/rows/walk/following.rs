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

    pub fn is_at_site_of(&self, trail: &Trail) -> bool {
        self.shown.site == trail.shown.site
    }

    pub fn shows_first_page_of(&self, trail: &Trail) -> bool {
        self.is_on(trail) && self.shown.has_most_of(&trail.first)
    }

    /// Takes this walk to have begun where an earlier one stopped, unless something shows a fresh start. Gives whether it did.
    pub fn follow(&mut self, trail: &Trail, document: &str) -> bool {
        let (is_on, is_page_owed) = (self.is_on(trail), trail.is_cut_off || trail.awaits_page);
        // Nobody has seen a page that is owed, so any table with its headings and a pager may be that one.
        if !(is_on || (is_page_owed && self.may_turn() && trail.header == self.header_print())) {
            return false;
        }
        let shown = &self.shown;
        let is_same_document = trail.document == text::fingerprint(&[document]);
        let is_first = shown.rows == trail.first.rows;
        let has_first_rows = is_first || shown.has_most_of(&trail.first);
        // A new row on an earlier page moves these down.
        let has_its_rows =
            shown.is_like(&trail.shown) || (!has_first_rows && shown.has_most_of(&trail.shown));
        let is_there = !is_first && trail.shown.rows != trail.first.rows && has_its_rows;
        let has_its_address = shown.address == trail.shown.address && shown.address != trail.first.address;
        let is_loaded_anew = !is_same_document && shown.address == trail.first.address;
        let is_untouched = !trail.is_disturbed && !is_loaded_anew && shown.address == trail.shown.address;
        let may_be_owed =
            is_page_owed && (self.may_turn() || !trail.is_disturbed || shown.path == trail.first.path);
        let is_just_as_left = is_there && is_untouched && shown.rows == trail.shown.rows;
        if self.is_numbered_first && !is_just_as_left {
            return false;
        }
        if is_just_as_left {
            // A count may be that of this page alone.
            (self.doubt, self.first) = (Some(BEGAN_LATE.into()), trail.first.clone());
            return true;
        }
        if !is_there && has_first_rows {
            let may_skip = is_same_document && (trail.awaits_page || (trail.is_cut_off && is_first));
            if may_skip && !self.takes_only_links {
                self.doubt_unless_counted = self.may_turn().then_some(MAY_SKIP).or(self.doubt_unless_counted);
                (self.awaits_page, self.first) = (true, trail.first.clone());
            }
            return false;
        }
        let began_late = is_there || has_its_address || may_be_owed || is_untouched;
        if began_late {
            self.doubt_unless_counted = Some(BEGAN_LATE);
            if is_on {
                self.first = trail.first.clone();
            }
        }
        began_late
    }

    /// An earlier walk may have turned its pages, and nothing shows where it began.
    pub fn doubt_its_start(&mut self) {
        if self.may_turn() && !self.is_numbered_first {
            self.doubt_unless_counted.get_or_insert(PLACE_UNKNOWN);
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
        let is_cut_off = goes_on && self.may_turn() && !self.collector.grows;
        // A list that grows keeps its gap.
        let awaits_page =
            self.awaits_page || (self.collector.grows && self.doubt_unless_counted == Some(MAY_SKIP));
        (is_cut_off || awaits_page || self.shown.rows != self.first.rows).then(|| Trail {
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
