//! Hands the report of an agent's call to its recording.

use wu_core::recipe::foreseen::ShownField;
use wu_core::recorder::by_agent;
use wu_core::step::{Report, Terms};
use wu_core::tools::facts::Effect;
use wu_core::wire::ask::Ask;

use crate::context::Context;
use crate::job::Job;
use crate::state::documents::{Document, TOP_FRAME};
use crate::tabs::{current, loading};
use crate::waiting;
use crate::writes::list;

/// A page that is slower than this to give its text is recorded without it.
const LOOKING_MS: f64 = 1_000.0;

pub async fn note(job: &Job, report: Report) -> Report {
    if let Some(valid) = &report.recorded {
        let (page, worker) = (current::address(job).await, job.worker);
        let has_failed = report.outcome.is_err() && valid.call.tool().facts().effect != Effect::Looks;
        let shown = if has_failed { Vec::new() } else { passages(job).await };
        if let Some(recording) =
            worker.recipes.recordings.borrow_mut().get_mut(job.session().unwrap_or_default())
        {
            recording.note_writes(list::of_actions(worker, report.tab.as_slice(), recording.began));
            by_agent::add(recording, &report, page, &worker.policy.get());
            recording.note_passages(shown);
        }
    }
    report
}

/// The parts of the current page's text from which a value can be kept.
pub async fn passages(job: &Job) -> Vec<String> {
    look_at_page(job, Ask::Passages).await.unwrap_or_default()
}

/// It is None if the current tab has no page that may be asked, or that answers at once.
pub async fn look_at_page<T: serde::de::DeserializeOwned>(job: &Job, ask: Ask) -> Option<T> {
    let context = Context::new(&job.renewed(), Terms::default());
    let looking = async {
        let tab = current::settled(job)?;
        let page = match job.worker.documents.in_frame(tab, TOP_FRAME) {
            Some(page) => page,
            None => loading::top_document(&context, tab).await.ok()?.usable().ok()?,
        };
        look_at(job, &page, ask).await
    };
    waiting::at_most(LOOKING_MS, looking).await?
}

/// The fields of the document that has this ref.
pub async fn fields_around(job: &Job, reference: &str) -> Vec<ShownField> {
    let prefix = wu_core::reference::prefix_of(reference).unwrap_or_default();
    match job.worker.documents.find(|document| document.has_prefix(&prefix)) {
        Some(document) => look_at(job, &document, Ask::ShownFields).await.unwrap_or_default(),
        None => Vec::new(),
    }
}

async fn look_at<T: serde::de::DeserializeOwned>(job: &Job, document: &Document, ask: Ask) -> Option<T> {
    job.admit_to(document).ok()?;
    let context = Context::new(&job.renewed(), Terms::default());
    waiting::at_most(LOOKING_MS, context.ask(document, ask)).await?.ok()
}
