//! A job's steps go to its client's current tab, so that client's other calls must not act, or change the tab, between them.

use serde_json::Value;
use wu_core::catalogue::WorkerToolCall;
use wu_core::step::Terms;
use wu_core::tools::facts::{Destination, Effect, TabPurpose};
use wu_core::{Failure, Tool, ToolCall, text, validate};

use crate::context::Context;
use crate::job::Job;
use crate::state::turns::Ticket;

/// The wait counts against the call's limit, and a job that had little left would be cut off between its steps.
const LONGEST_WAIT_MS: f64 = 10_000.0;

/// Waits until the call may begin. A job waits for all of its client's earlier actions, and an action for the earlier jobs.
pub async fn take(job: &Job, name: &str, params: &Value) -> Result<Option<Ticket<'static>>, Failure> {
    let call = Tool::from_name(name).and_then(|tool| validate::tool_call(tool, params).ok());
    let Some((session, call)) = job.session().zip(call.map(|valid| valid.call).filter(waits)) else {
        return Ok(None);
    };
    let (turns, line) = (&job.worker.client_turns, text::fingerprint(&[session]).cast_signed());
    job.running.job.set(matches!(call, ToolCall::Job(_)).then(|| call.tool()));
    let ticket = if job.running.job.get().is_some() { turns.join(line) } else { turns.join_beside(line) };
    let is_first = || ticket.is_first().then_some(());
    Context::new(&Job { deadline: job.started + LONGEST_WAIT_MS, ..job.clone() }, Terms::default())
        .until("this client's earlier calls to end", is_first)
        .await
        .map_err(|failure| failure.and("Nothing was done."))?;
    Ok(Some(ticket))
}

/// A question to the user changes no tab, and neither does a list of them.
fn waits(call: &ToolCall) -> bool {
    call.tool().facts().effect != Effect::Looks
        && !matches!(call.destination(), Destination::Tab { purpose: TabPurpose::Show, .. })
        && !(matches!(call, ToolCall::Worker(WorkerToolCall::Tabs(_)))
            && matches!(call.destination(), Destination::Nowhere))
}
