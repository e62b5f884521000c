//! Jobs: the calls that are made of steps. A job stands above the gate, and sends each of its steps through it.
//!
//! A job's steps may be smaller jobs, so they form a ladder: a batch or a script, then a recipe (`single`), then a fill or an
//! extract (`in_page`), then a plain tool. Each rung runs its own kind, and hands the rest down.

mod batch;
mod extract;
mod fill;
mod in_page;
mod recipe;
mod record;
pub mod script;
mod single;
mod turn;

use serde_json::Value;
use wu_core::catalogue::JobCall;
use wu_core::step::{Report, Step, Terms};
use wu_core::{Failure, ToolCall};

use crate::job::Job;
use crate::{gate, orders};

/// Runs a call that has come from outside. `fault` is one that was found in it before it got here.
pub async fn call(job: &Job, tool: &str, params: Value, fault: Option<Failure>) -> Report {
    let turn = turn::take(job, tool, &params).await;
    // A script does nothing by itself, and each of its steps is confirmed.
    let confirmed = if job.script.is_none() { orders::confirm(job, tool).await } else { Ok(()) };
    let fault = fault.or(turn.as_ref().err().cloned()).or(confirmed.err());
    let terms = Terms { is_recorded: job.is_recording(), ..Terms::default() };
    let admitted = match gate::admit(job, Step { fault, ..Step::new(tool, params, terms) }).await {
        Ok(admitted) => admitted,
        Err(refused) => return *refused,
    };
    let outcome = match admitted.call() {
        ToolCall::Job(JobCall::Batch(batch)) => Box::pin(batch::run(&job.long(), batch)).await,
        ToolCall::Job(JobCall::Script(_)) if job.script.is_some() => script::run(job).await,
        _ => single::run(&admitted).await,
    };
    record::note(job, admitted.conclude(outcome).await).await
}
