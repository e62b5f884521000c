//! Moves through a table, by scrolling and by its pager, and tells whether it got to the end. The end needs evidence: no
//! pager, a pager at its last page, or the page's own count. A guess or a time-out can only make an extract short.

use std::cmp::Ordering;

use std::collections::VecDeque;

use super::collector::{Collector, Sight};
use super::{DrawnRow, DrawnRows, Move, PATIENCE_MS, Pager, RowsRequest, Surroundings, count};
use crate::{Failure, Kind, reference, text};

const POLL_MS: f64 = 30.0;
/// A pager may be switched on, or be drawn, this long after its rows.
const MOMENT_MS: f64 = 300.0;
/// How long a page at rest gets to replace rows that only look like the next ones.
const QUIET_MS: f64 = 2_000.0;
/// After this many alike pages in a row, the pager is taken to go round or to stand still.
const MOST_ALIKE: usize = 3;
const MOST_LEFT_OUT: usize = 5;
const CHANGED: &str = "Rows that were read have changed since.";

/// The tab that shows the table, and its clock.
#[allow(async_fn_in_trait, reason = "Nothing here is sent to another thread.")]
pub trait Tab {
    fn now(&self) -> f64;
    async fn sleep(&mut self, ms: f64);
    async fn rows(&mut self, request: &RowsRequest) -> Result<DrawnRows, Failure>;
    /// Scrolls on past the row with this ref, and tells whether anything moved.
    async fn scroll(&mut self, last: &str) -> Result<bool, Failure>;
    /// With no `next`, the pager is any that the page has.
    async fn surroundings(
        &mut self,
        request: &RowsRequest,
        next: Option<&str>,
    ) -> Result<Surroundings, Failure>;
    /// Gives the status of the document that this led to, if it led to one that tells it.
    async fn press(&mut self, reference: &str) -> Result<Option<u16>, Failure>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Complete,
    /// With the reason.
    Short(String),
}

#[derive(Default)]
pub struct Walk {
    pub header: Vec<String>,
    /// The records that have been read, and not yet given.
    pub records: VecDeque<String>,
    pub pages: usize,
    /// What a person sees in the table that is not among its records.
    pub left_out: Vec<String>,
    request: RowsRequest,
    collector: Collector,
    /// The pager's text, once its ref may be stale.
    next: Option<String>,
    /// The ref and the name of the control that was pressed last.
    pressed: Option<(String, String)>,
    /// The last reading, without its rows.
    last: DrawnRows,
    /// Pages that read as an earlier one. They count only once the pager has got past them.
    alike: Vec<Vec<String>>,
    /// The number of rows that the page gave first, and the one that it gave last.
    totals: Option<(usize, usize)>,
    /// What the page said at first of a range that was not all drawn, or 0.
    total_at_start: usize,
    /// A request that has failed since rows last came cleanly.
    failed: Option<String>,
    /// Why the rows may not be the table's, even if the end is reached.
    doubt: Option<String>,
    asked_password: bool,
    /// What the table was like at a pause.
    digest: Option<(u32, String)>,
}

impl Walk {
    /// An empty `next` stands for any pager. `has_turned` says that an earlier extract has left the table on some later page.
    pub async fn start(
        tab: &mut impl Tab,
        request: RowsRequest,
        next: Option<String>,
        has_turned: bool,
    ) -> Result<Self, Failure> {
        let request = RowsRequest { since: tab.now(), ..request };
        let mut walk = Self { request, next, pages: 1, ..Self::default() };
        let mut drawn = walk.await_rows(tab, 0.0, |_| true).await?;
        if drawn.rows.is_empty() {
            // The rows may have been asked for before this call.
            walk.request.since -= PATIENCE_MS;
            drawn = walk.await_rows(tab, 0.0, |drawn| !drawn.rows.is_empty()).await?;
            if drawn.rows.is_empty() {
                walk.doubt = unfinished(&drawn).map(|why| format!("The rows did not come: {why}."));
            }
        }
        walk.header.clone_from(&drawn.header);
        walk.take(drawn);
        let around = walk.look(tab, None).await?;
        walk.total_at_start =
            count::range_beyond(&around.texts, walk.collector.on_page).map_or(0, |range| range.total);
        walk.asked_password = around.asks_password;
        if walk.next.as_deref() == Some("") && around.pager == Pager::Missing && around.numbers.contains(&2) {
            walk.next = Some("2".into());
        }
        let range = count::range(&around.texts, walk.collector.on_page);
        let is_marked_later =
            around.current > Some(1) && (around.numbers.contains(&1) || around.has_previous);
        if range.is_some_and(|range| range.first > 1)
            || is_marked_later
            || count::is_later_page(&around.texts)
            || (around.has_previous && (has_turned || around.links_to(Ordering::Less)))
        {
            walk.doubt = Some("It began after the first page.".into());
        }
        Ok(walk)
    }

    /// Notes what the table is like, so that [`Self::is_same_table`] can tell later.
    pub async fn pause(&mut self, tab: &mut impl Tab) {
        self.digest = self.digest(tab).await;
    }

    pub async fn is_same_table(&self, tab: &mut impl Tab) -> bool {
        self.digest.is_some() && self.digest(tab).await == self.digest
    }

    async fn digest(&self, tab: &mut impl Tab) -> Option<(u32, String)> {
        let request = RowsRequest { wants_digest: true, moved: Move::Nothing, ..self.request.clone() };
        let around = tab.surroundings(&request, None).await.ok()?;
        Some((tab.rows(&request).await.ok()?.digest, around.address))
    }

    /// Reads on, and gives the end if there is nothing more to read.
    pub async fn advance(&mut self, tab: &mut impl Tab) -> Result<Option<End>, Failure> {
        if self.last.has_more {
            let drawn = tab.rows(&self.request).await?;
            self.take(drawn);
            return Ok(None);
        }
        if self.last.is_virtual || self.next.is_none() {
            if self.scroll(tab).await? {
                return Ok(None);
            }
            if let Some(why) = unfinished(&self.last).or(self.failed.clone()).filter(|_| !self.is_counted()) {
                return Ok(Some(End::Short(format!("More rows did not come: {why}."))));
            }
        }
        let around = self.pager(tab).await?;
        Ok(match (&around.pager, &self.next) {
            (Pager::Ready { reference, name }, Some(_)) => self.turn(tab, reference, name, &around).await?,
            (Pager::Ready { name, .. }, None) => {
                Some(End::Short(format!("It has more pages: give next, such as {}.", text::quote(name))))
            }
            (Pager::Missing, Some(next)) if self.pages == 1 || next.parse::<u32>().is_ok() => {
                Some(match self.look(tab, None).await?.pager {
                    Pager::Ready { name, .. } if !self.is_last_page(&around) => End::Short(format!(
                        "Nothing matches 'next', and it has more pages: give next, such as {}.",
                        text::quote(&name)
                    )),
                    _ => self.end(&around),
                })
            }
            (Pager::Missing | Pager::Disabled, _) => Some(self.end(&around)),
        })
    }

    /// Tells whether there may be more to scroll to.
    async fn scroll(&mut self, tab: &mut impl Tab) -> Result<bool, Failure> {
        let Some(last) = self.request.after.clone() else { return Ok(false) };
        self.begin(tab, Move::Scroll);
        let has_moved = match tab.scroll(&last.reference).await {
            // The table has drawn its rows again since they were read, so the next turn has a fresh one to scroll past.
            Err(failure) if failure.is(Kind::StaleRef) => true,
            outcome => outcome?,
        };
        let is_new = |drawn: &DrawnRows| {
            drawn.rows.last().is_some_and(|row| DrawnRow { url: None, ..row.clone() } != last.row)
        };
        // The rows that are owed may be on the next page. If some are not, the count tells at the end.
        let awaits_rows = !has_moved && self.is_owed_rows() && !self.can_turn(tab).await?;
        let least_ms = if awaits_rows { PATIENCE_MS } else { 0.0 };
        let drawn = self.await_rows(tab, least_ms, is_new).await?;
        let (count, failed) = (self.collector.count, drawn.work.failed.clone());
        self.take(drawn);
        let has_grown = self.collector.count > count;
        if has_grown || failed.is_some() {
            self.failed = failed;
        }
        Ok(has_grown || (has_moved && unfinished(&self.last).is_none()))
    }

    async fn can_turn(&mut self, tab: &mut impl Tab) -> Result<bool, Failure> {
        let Some(next) = self.next.clone() else { return Ok(false) };
        Ok(matches!(self.look(tab, Some(&next)).await?.pager, Pager::Ready { .. }))
    }

    /// Presses the pager, and gives the end unless that brought a page.
    async fn turn(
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
            self.end(&after)
        } else {
            End::Short(format!(
                "Pressing 'next' brought no rows, and nothing shows that page {} is the last.",
                self.pages
            ))
        }))
    }

    /// Looks for the pager until it is ready, or the page is at rest without one.
    async fn pager(&mut self, tab: &mut impl Tab) -> Result<Surroundings, Failure> {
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

    async fn look(&mut self, tab: &mut impl Tab, next: Option<&str>) -> Result<Surroundings, Failure> {
        let around = tab.surroundings(&self.request, next.filter(|next| !next.is_empty())).await?;
        if let Some(range) = count::range(&around.texts, self.collector.on_page) {
            self.note_total(range.total);
        }
        Ok(around)
    }

    fn note_total(&mut self, total: usize) {
        // A total that is first believed after a repeat cannot tell by itself whether it has changed.
        let first = if self.collector.repeat.is_some() { self.total_at_start } else { total };
        self.totals.get_or_insert((first, total)).1 = total;
    }

    /// Whether the page has given one total throughout, and that many rows were read.
    fn is_counted(&self) -> bool {
        self.totals == Some((self.collector.count, self.collector.count))
    }

    fn is_owed_rows(&self) -> bool {
        self.totals.is_some_and(|(_, total)| total > self.collector.count)
    }

    fn is_last_page(&self, around: &Surroundings) -> bool {
        let is_highest = around.current == Some(self.pages)
            && around.numbers.contains(&(self.pages - 1))
            && around.numbers.iter().all(|number| *number <= self.pages);
        self.is_counted() || is_highest || count::pages(&around.texts, self.pages) == Some(self.pages)
    }

    /// Judges a table that offers no way on.
    fn end(&mut self, around: &Surroundings) -> End {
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
            None => self.doubt.clone().unwrap_or_default(),
        };
        self.release_alike();
        if why.is_empty() { End::Complete } else { End::Short(why) }
    }

    fn release_alike(&mut self) {
        self.records.extend(self.alike.drain(..).flatten());
    }

    fn begin(&mut self, tab: &impl Tab, moved: Move) {
        (self.request.moved, self.request.since) = (moved, tab.now());
    }

    async fn await_rows(
        &self,
        tab: &mut impl Tab,
        least_ms: f64,
        is_wanted: impl Fn(&DrawnRows) -> bool,
    ) -> Result<DrawnRows, Failure> {
        let began = tab.now();
        self.await_rows_since(tab, began, least_ms, is_wanted).await
    }

    /// Reads until the rows are wanted and no more are on their way, or the page has been at rest without them.
    async fn await_rows_since(
        &self,
        tab: &mut impl Tab,
        began: f64,
        least_ms: f64,
        is_wanted: impl Fn(&DrawnRows) -> bool,
    ) -> Result<DrawnRows, Failure> {
        loop {
            let drawn = tab.rows(&self.request).await;
            let wait_ms = match &drawn {
                Ok(drawn) if drawn.is_loading || drawn.work.is_requesting => PATIENCE_MS,
                Ok(drawn) if is_wanted(drawn) => 0.0,
                Ok(drawn) if drawn.work.is_waiting => PATIENCE_MS,
                // A page may take its table away while it loads the next.
                Err(_) if self.request.moved == Move::Page => PATIENCE_MS,
                Ok(_) | Err(_) => least_ms,
            };
            if tab.now() >= began + wait_ms {
                return drawn;
            }
            tab.sleep(POLL_MS).await;
        }
    }

    fn take(&mut self, mut drawn: DrawnRows) {
        let count = self.collector.count;
        self.records.extend(self.collector.take(&drawn, self.request.moved));
        self.request.after = drawn.last.take().or(self.request.after.take());
        // A count that is no more than the rows so far may be that of the rows that are drawn.
        let least = if self.totals.is_some() { count + 1 } else { self.collector.count + 1 };
        if let Some(stated) = drawn.stated_rows.filter(|stated| *stated >= least) {
            self.note_total(stated);
        }
        for record in &drawn.footer {
            if self.left_out.len() < MOST_LEFT_OUT && !self.left_out.contains(record) {
                self.left_out.push(record.clone());
            }
        }
        self.request.lookalike = self.request.lookalike.take().or(drawn.lookalike.take());
        self.request.moved = Move::Nothing;
        self.last = DrawnRows { rows: Vec::new(), ..drawn };
    }
}

fn is_at_work(drawn: &DrawnRows) -> bool {
    drawn.is_loading || drawn.work.is_requesting || drawn.work.is_waiting
}

/// Why a reading without new rows does not show that there are none.
fn unfinished(drawn: &DrawnRows) -> Option<String> {
    drawn.work.failed.clone().or_else(|| is_at_work(drawn).then(|| "the page is still loading".into()))
}

/// A header or a control stays the same one when its numbers change.
fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphabetic()).collect()
}
