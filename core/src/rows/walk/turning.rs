//! Finds and presses a table's pager, and tells a new page from an old one.

use super::{CHANGED, End, Tab, Walk, is_at_work, letters, unfinished};
use crate::rows::collector::Sight;
use crate::rows::{DrawnRows, Move, PATIENCE_MS, Pager, Surroundings, count};
use crate::{Failure, reference};

/// A pager may be switched on, or be drawn, this long after its rows.
const MOMENT_MS: f64 = 300.0;
/// How long a page at rest gets to replace rows that only look like the next ones.
const QUIET_MS: f64 = 2_000.0;
/// After this many alike pages in a row, the pager is taken to go round or to stand still.
const MOST_ALIKE: usize = 3;

impl Walk {
    /// Presses the pager, and gives the end unless that brought a page.
    pub(super) async fn turn(
        &mut self,
        tab: &mut impl Tab,
        reference: &str,
        name: &str,
        before: &Surroundings,
    ) -> Result<Option<End>, Failure> {
        let is_by_words =
            self.next.as_deref().is_some_and(|next| reference::is_ref(next) || next.parse::<u32>().is_ok());
        if is_by_words && !name.is_empty() {
            self.next =
                Some(name.parse::<u32>().map_or(name.into(), |number| number.saturating_add(1).to_string()));
        }
        self.pressed = Some((reference.into(), name.into()));
        // A count may be that of one page, or a low estimate, so the pager is tried even after it.
        let was_last = self.is_last_page(before);
        let page = self.pages + 1;
        let did_not_come = |why: &str| Ok(Some(End::Short(format!("Page {page} did not come: {why}."))));
        self.begin(tab, Move::Page);
        self.awaits_page = !was_last;
        if let Some(status) = tab.press(reference).await?.filter(|status| *status >= 400) {
            return if was_last {
                Ok(Some(self.end(before)))
            } else {
                did_not_come(&format!("its status is {status}"))
            };
        }
        let began = tab.now();
        let is_new = |drawn: &DrawnRows| self.collector.sight(drawn) == Sight::New;
        let mut drawn = self.await_rows(tab, QUIET_MS, is_new).await;
        let shows_no_sign =
            |drawn: &DrawnRows| !is_new(drawn) && !drawn.work.was_answered && drawn.work.failed.is_none();
        if !was_last && drawn.as_ref().is_ok_and(shows_no_sign) {
            // The rows may come by a way that cannot be watched, such as a socket.
            drawn = self.await_rows_since(tab, began, PATIENCE_MS, is_new).await;
        }
        if drawn.as_ref().is_ok_and(|drawn| drawn.rows.is_empty()) {
            self.shown.note_rows(&[]);
        }
        if was_last && !drawn.as_ref().is_ok_and(is_new) {
            return Ok(Some(self.end(before)));
        }
        let drawn = drawn?;
        let sight = self.collector.sight(&drawn);
        // One row after a failure is likelier the page's apology than its last row.
        if let Some(why) = unfinished(&drawn)
            .filter(|_| sight != Sight::New || (drawn.rows.len() == 1 && drawn.work.failed.is_some()))
        {
            return did_not_come(&why);
        }
        let has_other_header =
            drawn.header.iter().map(|line| letters(line)).ne(self.header.iter().map(|line| letters(line)));
        if sight != Sight::Nothing && (has_other_header || !self.collector.fits(&drawn)) {
            return did_not_come("another table is in its place");
        }
        if sight == Sight::New {
            self.awaits_page = false;
            self.release_alike();
            let count = self.collector.count;
            self.take(drawn);
            if self.collector.count == count {
                return Ok(Some(End::Short(CHANGED.into())));
            }
            self.pages += 1;
            return Ok(None);
        }
        let after = self.look(tab, self.next.clone().as_deref()).await?;
        let [range, old_range] = [&after, before].map(|around| count::range(&around.texts, drawn.rows.len()));
        let is_marked_same = (range.is_some() && range == old_range)
            || (after.current.is_some() && after.current == before.current);
        let is_marked_otherwise = (&after.address, after.current, range)
            != (&before.address, before.current, old_range)
            || count::pages(&after.texts, page).is_some();
        // A virtual table draws its rows again at any scroll, so there it takes the pager's own number.
        let has_turned = drawn.work.was_answered && after.current > before.current;
        let is_drawn_anew = drawn.is_redrawn && (!drawn.is_virtual || has_turned);
        if sight == Sight::Alike && !is_marked_same && (is_drawn_anew || is_marked_otherwise) {
            self.awaits_page = false;
            if self.alike.len() >= MOST_ALIKE && !self.is_owed_rows() {
                self.pages -= self.alike.len();
                return Ok(Some(End::Short("'next' goes on giving rows that were read already.".into())));
            }
            // At the first press, a list that grows may only have drawn its old rows again.
            let was_fetched = drawn.work.was_answered && (self.pages > 1 || self.is_owed_rows());
            if !(is_drawn_anew && (is_marked_otherwise || was_fetched)) {
                self.doubt.get_or_insert(format!(
                    "Page {page} reads as an earlier one, and may be that one again."
                ));
            }
            self.pages += 1;
            let before = self.records.len();
            self.take(drawn);
            self.alike.push(self.records.drain(before..).collect());
            return Ok(None);
        }
        let is_over =
            after.pager == Pager::Missing || (after.pager == Pager::Disabled && sight == Sight::Nothing);
        Ok(Some(if is_over && drawn.work.was_answered && !has_other_header {
            self.awaits_page = false;
            self.end(&after)
        } else {
            End::Short(format!(
                "Pressing 'next' brought no rows, and nothing shows that page {} is the last.",
                self.pages
            ))
        }))
    }

    /// Looks for the pager until it is ready, or the page is at rest without one.
    pub(super) async fn pager(&mut self, tab: &mut impl Tab) -> Result<Surroundings, Failure> {
        let next = self.next.clone();
        let mut is_working = true;
        loop {
            let around = self.look(tab, next.as_deref()).await?;
            if next.is_none() || !is_working || matches!(around.pager, Pager::Ready { .. }) {
                return Ok(around);
            }
            // A control such as "Load 20 more" changes its number.
            if let Some((reference, name)) =
                self.pressed.clone().filter(|(_, name)| !letters(name).is_empty())
                && next.as_deref().is_some_and(|next| next.parse::<u32>().is_err())
                && let Ok(same) = self.look(tab, Some(&reference)).await
                && matches!(&same.pager, Pager::Ready { name: now, .. } if letters(now) == letters(&name))
            {
                return Ok(same);
            }
            tab.sleep(MOMENT_MS).await;
            let drawn = tab.rows(&self.request).await?;
            self.last.is_loading = drawn.is_loading;
            is_working = is_at_work(&drawn) && tab.now() < self.request.since + PATIENCE_MS;
        }
    }
}
