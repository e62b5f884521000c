//! The rung for any call but a batch.

use wu_core::catalogue::{JobCall, JobOutput};
use wu_core::result::{Effects, ToolResult};
use wu_core::step::{Report, Step};
use wu_core::{Failure, ToolCall};

use super::{in_page, recipe, record};
use crate::gate::{self, Admitted};
use crate::job::Job;

pub async fn step(job: &Job, step: Step) -> Report {
    match gate::admit(job, step).await {
        Ok(admitted) => {
            let outcome = run(&admitted).await;
            record::note(job, admitted.conclude(outcome).await).await
        }
        Err(refused) => *refused,
    }
}

pub async fn run(admitted: &Admitted) -> Result<ToolResult, Failure> {
    let ToolCall::Job(JobCall::Recipes(params)) = admitted.call() else {
        return in_page::run(admitted).await;
    };
    let done = Box::pin(recipe::run(admitted.context(), params)).await?;
    Ok(ToolResult::of_job(JobOutput::Recipes(done), Effects::default()))
}
