//! Moves through a table, by scrolling and by its pager, and gathers its rows.

mod ending;
mod following;
mod turning;

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::collector::Collector;
use super::trail::Page;
use super::{DrawnRow, DrawnRows, Move, PATIENCE_MS, Pager, RowsRequest, Surroundings, count};
use crate::{Failure, Kind, text};

const POLL_MS: f64 = 30.0;
const MOST_LEFT_OUT: usize = 5;
const BEGAN_LATE: &str = "It began after the first page.";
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

/// Which pager a walk presses.
#[derive(Clone, Debug, PartialEq)]
pub enum Paging {
    None,
    /// Any link beside the first rows that leads to a later page of them, since that only loads an address.
    Links,
    /// The one with this text or selector. If that is empty, any will do.
    By(String),
}

#[derive(Default)]
pub struct Walk {
    pub header: Vec<String>,
    /// The records that have been read, and not yet given.
    pub records: VecDeque<String>,
    pub pages: usize,
    /// What a person sees in the table that is not among its records.
    pub left_out: Vec<String>,
    takes_only_links: bool,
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
    doubt_unless_counted: Option<&'static str>,
    /// The pager or a count has said that it began at page 1.
    is_numbered_first: bool,
    first: Page,
    /// The page that was read last.
    shown: Page,
    place: Vec<usize>,
    /// A press has brought no page yet, and still may.
    awaits_page: bool,
    asked_password: bool,
    /// What the table was like at a pause.
    digest: Option<(u32, String)>,
}

impl Walk {
    pub async fn start(tab: &mut impl Tab, request: RowsRequest, paging: Paging) -> Result<Self, Failure> {
        let request = RowsRequest { since: tab.now(), ..request };
        let mut walk = Self { request, pages: 1, ..Self::default() };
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
        walk.takes_only_links = paging == Paging::Links;
        walk.next = match paging {
            Paging::None => None,
            Paging::Links => around.links_to(Ordering::Greater).then(String::new),
            Paging::By(name) => Some(name),
        };
        let following = around.current.unwrap_or(1).saturating_add(1);
        if walk.next.as_deref() == Some("")
            && around.pager == Pager::Missing
            && around.numbers.contains(&following)
        {
            walk.next = Some(following.to_string());
        }
        walk.judge_start(&around);
        walk.first = walk.shown.clone();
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
            (Pager::Ready { reference, name }, Some(_))
                if !self.takes_only_links || around.pager_only_links() =>
            {
                self.turn(tab, reference, name, &around).await?
            }
            (Pager::Ready { name, .. }, _) => {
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

    async fn look(&mut self, tab: &mut impl Tab, next: Option<&str>) -> Result<Surroundings, Failure> {
        let around = tab.surroundings(&self.request, next.filter(|next| !next.is_empty())).await?;
        self.shown.note_address(&around.address);
        if let Some(range) = count::range(&around.texts, self.collector.on_page) {
            self.note_total(range.total);
        }
        Ok(around)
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
        self.shown.note_address(&drawn.address);
        if matches!(self.request.moved, Move::Start | Move::Page) && !self.collector.grows {
            self.shown.note_rows(&drawn.rows);
            self.place = std::mem::take(&mut drawn.place);
        }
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
