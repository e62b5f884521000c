//! Waits for what a step led to in the recording: its saves, their answers and its page.

use wu_core::Failure;
use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::evidence::{self, Standing};
use wu_core::recipe::pattern;
use wu_core::wire::ask::{Arrival, Submit};
use wu_core::write::content::is_telling;
use wu_core::write::{Fate, WriteState};

use super::Player;
use crate::state::documents::TOP_FRAME;
use crate::tabs::current;
use crate::tabs::loading::{self, TabContent};
use crate::waiting::{self, now};
use crate::writes::list;

/// How long a save has to begin, and to be answered.
const START_MS: f64 = 7_000.0;
const ANSWER_MS: f64 = 30_000.0;
const PAGE_MS: f64 = 5_000.0;
const POLL_MS: f64 = 25.0;

impl Player<'_> {
    /// An autosave gets twice as long as it took in the recording, on top of the time for its answer.
    pub(super) async fn await_saves(&self, step: &RecipeStep) -> Result<(), Failure> {
        let delay = step.expect.answers.values().filter_map(|save| save.after).max().unwrap_or_default();
        let context = &self.context;
        let clock = || now() - context.running.reading_time.get();
        let began = clock();
        // An autosave need not send a short value that its field held already.
        let is_changed = |value: &String| self.edits.iter().any(|edit| edit.field.values.contains(value));
        let mut values = self.values.clone();
        values.retain(|_, value| is_telling(value) || is_changed(value));
        let look = || match evidence::standing(self.recipe, &step.expect, &values, &self.writes()) {
            Standing::Met => Ok(Ok(())),
            Standing::Stopped(failure) => Ok(Err(failure)),
            Standing::Awaited(failure) => Err(failure),
        };
        loop {
            let awaited = match look() {
                Ok(outcome) => return outcome,
                Err(awaited) => awaited,
            };
            let is_pending = self.writes().iter().any(|write| write.fate() == Fate::Pending);
            let patience = if is_pending { ANSWER_MS } else { START_MS } + 2_000.0 * f64::from(delay);
            if clock() > began + patience {
                return Err(awaited);
            }
            context.ensure_live("the save")?;
            self.land_late_loads().await;
            context.worker.waiters.until(now() + POLL_MS, || look().ok()).await;
        }
    }

    /// A form's refresh that is answered late would write over what the next steps enter.
    pub(super) async fn await_refresh(&self) {
        let is_answered = || self.writes().iter().all(|write| write.fate() != Fate::Pending).then_some(());
        self.context.worker.waiters.until(now() + START_MS, is_answered).await;
    }

    /// A form that is posted after its call has ended has nobody else to see which page answers it.
    async fn land_late_loads(&self) {
        let (context, since) = (&self.context, self.context.began);
        let Some(tab) = current::settled(context) else { return };
        let page = context.worker.documents.in_frame(tab, TOP_FRAME);
        if self.writes().iter().any(|write| write.state == WriteState::Loading)
            && page.is_none_or(|page| !page.has_arrived.get())
        {
            let cause = Arrival { follows: Some(Submit::Post), ..Arrival::default() };
            if let Ok(TabContent::Page(_, page)) = loading::arrival(context, tab, &cause).await {
                list::land(context.worker, tab, since, page.landing.as_ref());
            }
        }
    }

    pub(super) async fn await_page(
        &self,
        step: &RecipeStep,
        stays_at: Option<String>,
    ) -> Result<(), Failure> {
        let (deadline, Some(wanted)) = (now() + PAGE_MS, &step.expect.page) else { return Ok(()) };
        loop {
            let url = current::address_if_on(&self.context).await;
            match url {
                Some(url) if step.expect.is_page(&url) || stays_at.as_ref() == Some(&url) => return Ok(()),
                _ if now() < deadline => self.context.ensure_live("the next page")?,
                url => {
                    return Err(Failure::new(format!(
                        "it led to {}, and to {wanted} when it was recorded",
                        url.map_or("a site that is off".into(), |url| pattern::path_of(&url))
                    )));
                }
            }
            waiting::sleep(POLL_MS).await;
        }
    }
}
