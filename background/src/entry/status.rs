//! Tries each link from the worker to a page, for `doctor`.

use webext::tabs::Tab;
use wu_core::Failure;
use wu_core::step::Terms;
use wu_core::wire::agent::Status;

use crate::context::{Context, timed_out};
use crate::documents::ask::PAGE_TO_ANSWER;
use crate::documents::shim;
use crate::job::Job;
use crate::tabs::{current, loading};
use crate::{settings, waiting};

/// A person is waiting for the answer.
const PATIENCE_MS: f64 = 5_000.0;

pub async fn check(job: &Job) -> Status {
    let (worker, context) = (job.worker, &Context::new(job, Terms::default()));
    let policy =
        settings::current(worker).await.map(|policy| (*policy).clone()).map_err(|failure| failure.reason);
    let log = worker.log.check().await;
    let page = match current::enabled(worker).await.map(|tabs| tabs.into_iter().max_by_key(|tab| tab.active))
    {
        Ok(Some(tab)) => {
            let answer = waiting::at_most(PATIENCE_MS, address_of(context, tab)).await;
            Some(answer.unwrap_or_else(|| Err(timed_out(PAGE_TO_ANSWER))))
        }
        Ok(None) => None,
        Err(failure) => Some(Err(failure)),
    };
    Status { policy, log, problems: worker.problems.latest(), page }
}

async fn address_of(context: &Context, tab: Tab) -> Result<String, Failure> {
    let document = loading::top_document(context, tab.id).await?.usable()?;
    shim::actions(context, &document, Some("")).await?;
    Ok(context.terms.secrets.hide(&tab.url.unwrap_or_default()).into_owned())
}
