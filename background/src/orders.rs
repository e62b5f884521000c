//! What a running call has its caller's command do.

use wu_core::step::Terms;
use wu_core::tools::download::SavedFile;
use wu_core::tools::facts::Effect;
use wu_core::wire::agent::{Order, Reached};
use wu_core::{Failure, Tool};

use crate::context::Context;
use crate::job::Job;

pub async fn give(context: &Context, order: Order) -> Result<Option<SavedFile>, Failure> {
    let awaited =
        if matches!(order, Order::File(_)) { "the file to be saved" } else { "the wu-browser command" };
    context.ensure_live(awaited)?;
    // An earlier step may have given up before its answer came.
    context.running.command_answer.take();
    if !context.worker.host.order(&context.running, order) {
        return Err(Failure::new(
            "Only the wu-browser command reads and saves files. Run this recipe with `wu-browser run`",
        ));
    }
    context.until(awaited, || context.running.command_answer.take()).await?
}

/// Fails if the call may act and its command has given it up. Its caller may have done the work again by now.
pub async fn confirm(job: &Job, tool: &str) -> Result<(), Failure> {
    if !(job.is_forwarded && may_act(tool)) {
        return Ok(());
    }
    give(&Context::new(job, Terms::default()), Order::ConfirmCall).await.map(drop)
}

pub fn may_act(tool: &str) -> bool {
    Tool::from_name(tool).is_some_and(|tool| tool.facts().effect != Effect::Looks)
}

/// Tells the command how far a job has got, since that outlives the worker and the link. The job goes on once it has heard.
pub async fn announce(job: &Job, reached: Reached) -> Result<(), Failure> {
    if job.running.route.get().is_none() {
        return Ok(());
    }
    give(&Context::new(job, Terms::default()), Order::Note(reached)).await.map(drop)
}
