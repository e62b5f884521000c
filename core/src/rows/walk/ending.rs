//! Judges whether a walk has got to its table's end. That needs evidence: no pager, a pager at its last page, or the page's
//! own count. A guess or a time-out can only make an extract short.

use std::cmp::Ordering;

use super::{BEGAN_LATE, CHANGED, End, Walk};
use crate::rows::{Pager, Surroundings, count};

impl Walk {
    pub(super) fn note_total(&mut self, total: usize) {
        // A total that is first believed after a repeat cannot tell by itself whether it has changed.
        let first = if self.collector.repeat.is_some() { self.total_at_start } else { total };
        self.totals.get_or_insert((first, total)).1 = total;
    }

    /// Whether the page has given one total throughout, and that many rows were read.
    pub(super) fn is_counted(&self) -> bool {
        self.totals == Some((self.collector.count, self.collector.count))
    }

    pub(super) fn is_owed_rows(&self) -> bool {
        self.totals.is_some_and(|(_, total)| total > self.collector.count)
    }

    pub(super) fn is_last_page(&self, around: &Surroundings) -> bool {
        let is_highest = around.current == Some(self.pages)
            && around.numbers.contains(&(self.pages - 1))
            && around.numbers.iter().all(|number| *number <= self.pages);
        self.is_counted() || is_highest || count::pages(&around.texts, self.pages) == Some(self.pages)
    }

    /// Notes whether anything around the first rows shows that a page comes before them.
    pub(super) fn judge_start(&mut self, around: &Surroundings) {
        let range = count::range(&around.texts, self.collector.on_page);
        // "1 of 20 selected" counts rows.
        let mut texts = around.texts.clone();
        texts.retain(|text| !text.to_lowercase().contains("selec"));
        let is_marked_first =
            around.current == Some(1) || range.is_some() || count::is_one_of_more(&texts, 1);
        let is_marked_later = around.current > Some(1)
            && (around.has_previous || around.numbers.iter().any(|page| Some(*page) < around.current));
        let is_paged = self.next.is_some() && !self.takes_only_links;
        let can_turn_back =
            around.links_back() || around.turns_back_in_place || (around.has_previous && is_paged);
        let is_later = range.is_some_and(|range| range.first > 1)
            || is_marked_later
            || count::is_later_page(&around.texts)
            || ((around.has_previous || around.numbers.contains(&1)) && around.links_to(Ordering::Less));
        // A count may be that of one page, so it overrules only a guess.
        if is_later {
            self.doubt = Some(BEGAN_LATE.into());
        }
        self.doubt_unless_counted = (can_turn_back && !is_marked_first).then_some(BEGAN_LATE);
        self.is_numbered_first = around.current == Some(1) || range.is_some_and(|range| range.first == 1);
    }

    /// Judges a table that offers no way on.
    pub(super) fn end(&mut self, around: &Surroundings) -> End {
        let (first_total, total) = self.totals.unwrap_or_default();
        let has_later_page = (around.current.is_none_or(|current| current == self.pages)
            && around.numbers.contains(&(self.pages + 1)))
            || (self.pages > 1 && count::pages(&around.texts, self.pages) > Some(self.pages))
            || (around.ends_in_arrow && self.pages == 1 && !self.is_last_page(around))
            || (around.pager == Pager::Missing
                && !self.is_last_page(around)
                && around.links_to(Ordering::Greater))
            || around.offers.iter().any(|name| count::offers_more(name, self.collector.count))
            || [self.pages, self.collector.count]
                .iter()
                .any(|number| count::is_one_of_more(&around.texts, *number));
        let why = match self.collector.repeat.filter(|_| !self.is_counted()) {
            _ if around.asks_password && !self.asked_password => "The page now asks for a password.".into(),
            _ if self.is_owed_rows() => format!("The table says that it has {total} rows."),
            _ if total < first_total => "Rows were removed from the table as it was read.".into(),
            _ if self.collector.has_changed => CHANGED.into(),
            _ if has_later_page && !self.is_counted() => "The pager shows a later page.".into(),
            _ if self.last.is_loading => "The table is still loading.".into(),
            _ if self.collector.has_gap => "Some rows were not drawn as it was scrolled.".into(),
            _ if self.last.lacks_columns => "It draws only the columns in view.".into(),
            Some(row) => format!(
                "Row {row} repeats an earlier one, so the table may have changed as it was read. Both are given."
            ),
            None if (1..total).contains(&first_total) && self.collector.has_twins => {
                "Rows were added to the table as it was read, and one is given twice.".into()
            }
            None => {
                let guess = self.doubt_unless_counted.filter(|_| !self.is_counted());
                guess.or(self.doubt.as_deref()).unwrap_or_default().into()
            }
        };
        self.release_alike();
        if why.is_empty() { End::Complete } else { End::Short(why) }
    }
}
