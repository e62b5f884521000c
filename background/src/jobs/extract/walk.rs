//! Moves through a table, by scrolling and by its pager, and tells whether it got to the end.

use serde_json::json;
use wu_core::outline::table;
use wu_core::result::Effects;
use wu_core::rows::{DrawnRows, Move, Pager, RowsScrolled};
use wu_core::step::{Step, Terms};
use wu_core::wire::ask::Ask;
use wu_core::{Failure, Origin, Tool, mask, reference, text};

use crate::context::Context;
use crate::gate;
use crate::state::documents::Document;
use crate::state::extracts::Extraction;
use crate::waiting::{self, now};

const POLL_MS: f64 = 30.0;
/// How long a page that shows no sign of work gets to draw other rows.
const QUIET_MS: f64 = 2_000.0;
const BUSY_MS: f64 = 8_000.0;

pub enum End {
    Complete,
    /// With the reason.
    Short(String),
}

pub struct Walk<'a> {
    pub context: &'a Context,
    pub document: Document,
    pub extraction: Extraction,
    pub effects: Effects,
}

impl Walk<'_> {
    pub async fn read(&mut self) -> Result<DrawnRows, Failure> {
        let drawn = self.await_rows(0.0, |_, _| true).await?;
        if self.extraction.request.moved == Move::Start {
            self.extraction.header =
                drawn.header.iter().map(|record| table::csv_line(&mask::urls(record))).collect();
        }
        self.take(&drawn);
        Ok(drawn)
    }

    /// Gets the rows after those that were `drawn`, unless there are none.
    pub async fn advance(&mut self, drawn: &DrawnRows) -> Result<Result<DrawnRows, End>, Failure> {
        if drawn.has_more {
            return self.read().await.map(Ok);
        }
        if (drawn.is_virtual || self.extraction.next.is_none())
            && let Some(more) = self.scroll().await?
        {
            return Ok(Ok(more));
        }
        let (reference, name) = match (self.pager().await?, self.extraction.next.is_some()) {
            (Pager::Ready { reference, name }, true) => (reference, name),
            (Pager::Ready { name, .. }, false) => {
                return Ok(Err(End::Short(format!(
                    "It has more pages: give next, such as {}.",
                    text::quote(&name)
                ))));
            }
            (Pager::Missing, true) if self.extraction.pages == 1 => {
                return Ok(Err(End::Short(
                    "Nothing matches 'next', so this may not be the only page.".into(),
                )));
            }
            (Pager::Missing | Pager::Disabled, _) => return Ok(Err(self.end(drawn))),
        };
        let is_by_words = self
            .extraction
            .next
            .as_deref()
            .is_some_and(|next| reference::is_ref(next) || next.parse::<u32>().is_ok());
        if let Some(number) = name.parse::<u32>().ok().filter(|_| is_by_words) {
            self.extraction.next = Some(number.saturating_add(1).to_string());
        } else if is_by_words && !name.is_empty() {
            self.extraction.next = Some(name);
        }
        let trouble = self.press(&reference).await?;
        let next =
            self.await_rows(QUIET_MS, |extraction, rows| extraction.collector.is_new_page(rows)).await?;
        Ok(match trouble {
            Some(trouble) => {
                Err(End::Short(format!("Page {} did not come: {trouble}.", self.extraction.pages + 1)))
            }
            None if self.extraction.collector.is_new_page(&next) => {
                self.extraction.pages += 1;
                self.take(&next);
                Ok(next)
            }
            None if next.is_busy => {
                Err(End::Short(format!("Page {} did not come in time.", self.extraction.pages + 1)))
            }
            None if self.extraction.pages == 1 => {
                Err(End::Short("Pressing 'next' changed nothing, so this may not be the only page.".into()))
            }
            None => Err(self.end(&next)),
        })
    }

    fn end(&self, last: &DrawnRows) -> End {
        match last.stated_rows.filter(|stated| *stated > self.extraction.collector.count) {
            Some(stated) => End::Short(format!("The table says that it has {stated} rows.")),
            None if self.extraction.collector.has_gap => {
                End::Short("Some rows were not drawn as it was scrolled.".into())
            }
            None if last.lacks_columns => End::Short("It draws only the columns in view.".into()),
            None => End::Complete,
        }
    }

    /// None at the end.
    async fn scroll(&mut self) -> Result<Option<DrawnRows>, Failure> {
        let Some(last) = self.extraction.request.after.as_ref().map(|last| last.reference.clone()) else {
            return Ok(None);
        };
        self.begin(Move::Scroll);
        let scrolled: RowsScrolled = self.context.ask(&self.document, Ask::ScrollRows { last }).await?;
        let before = self.extraction.request.after.as_ref().map(|last| last.row.clone());
        let patience = if scrolled.has_slow_work { QUIET_MS } else { 0.0 };
        let drawn = self
            .await_rows(patience, |_, rows| rows.rows.last().is_some_and(|row| Some(row) != before.as_ref()))
            .await?;
        let count = self.extraction.collector.count;
        self.take(&drawn);
        if self.extraction.collector.count == count && drawn.is_busy {
            return Err(Failure::timed_out("waiting for more rows"));
        }
        Ok((scrolled.has_moved || self.extraction.collector.count > count).then_some(drawn))
    }

    async fn pager(&self) -> Result<Pager, Failure> {
        let ask = || self.context.ask(&self.document, Ask::Pager { next: self.extraction.next.clone() });
        match ask().await? {
            // A pager may be switched off, or be drawn, a moment after its rows.
            Pager::Missing | Pager::Disabled if self.extraction.next.is_some() => {
                waiting::sleep(10.0 * POLL_MS).await;
                ask().await
            }
            pager => Ok(pager),
        }
    }

    /// Gives what went wrong with the request for the next page, if anything did.
    async fn press(&mut self, reference: &str) -> Result<Option<String>, Failure> {
        self.begin(Move::Page);
        let terms = Terms { is_recorded: false, ..self.context.terms_of_part() };
        let click = Step::new(Tool::Click.name(), json!({ "selector": reference }), terms);
        let followed = gate::step(&self.context.long(), click).await.outcome?.effects;
        self.effects.missed.extend(followed.missed);
        let now_there = self.context.worker.documents.in_frame(self.document.tab, self.document.frame);
        self.document = now_there
            .filter(|next| next.origin == self.document.origin)
            .ok_or_else(|| Failure::new("'next' led away from the site"))?;
        let status =
            followed.status.or(followed.frame.and_then(|frame| frame.status)).filter(|status| *status >= 400);
        let origin = self.document.origin.as_ref().map_or("", Origin::as_str);
        let failed = followed
            .failed_requests
            .iter()
            .find(|request| request.url.starts_with(origin) && !request.is_resource);
        let failed = failed.map(|request| {
            format!(
                "{} {} {}",
                request.method,
                request.url,
                request.error.clone().unwrap_or(request.status.to_string())
            )
        });
        self.effects.url = followed.url.or(self.effects.url.take());
        Ok(status.map(|status| format!("its status is {status}")).or(failed))
    }

    fn begin(&mut self, moved: Move) {
        (self.extraction.request.moved, self.extraction.request.since) = (moved, now());
    }

    /// Reads until the page is at rest and the rows are `as_wanted`, or it is clear that they will not be.
    async fn await_rows(
        &self,
        patience_ms: f64,
        as_wanted: impl Fn(&Extraction, &DrawnRows) -> bool,
    ) -> Result<DrawnRows, Failure> {
        let began = now();
        loop {
            let drawn = self
                .context
                .ask::<DrawnRows>(&self.document, Ask::Rows(self.extraction.request.clone()))
                .await;
            let is_over = match &drawn {
                Ok(drawn) if drawn.is_busy => now() > began + BUSY_MS,
                Ok(drawn) if as_wanted(&self.extraction, drawn) => true,
                Ok(_) | Err(_) => now() >= began + patience_ms,
            };
            if is_over {
                return drawn;
            }
            waiting::sleep(POLL_MS).await;
        }
    }

    fn take(&mut self, drawn: &DrawnRows) {
        let extraction = &mut self.extraction;
        extraction.pending.extend(extraction.collector.take(drawn, extraction.request.moved));
        extraction.request.after = drawn.last.clone().or(extraction.request.after.take());
        extraction.request.lookalike = extraction.request.lookalike.take().or(drawn.lookalike.clone());
        extraction.request.moved = Move::Nothing;
    }
}
