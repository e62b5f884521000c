//! The rung for the calls that a recipe can hold.

use wu_core::catalogue::JobCall;
use wu_core::result::ToolResult;
use wu_core::step::{Report, Step};
use wu_core::tools::facts::Effect;
use wu_core::{Failure, Tool, ToolCall};

use super::{extract, fill};
use crate::gate::{self, Admitted};
use crate::job::Job;

pub async fn step(job: &Job, step: Step) -> Report {
    match gate::admit(job, step).await {
        Ok(admitted) => {
            let outcome = run(&admitted).await;
            admitted.conclude(outcome).await
        }
        Err(refused) => *refused,
    }
}

pub async fn run(admitted: &Admitted) -> Result<ToolResult, Failure> {
    let (context, page) = (admitted.context(), admitted.target().page());
    let tool = admitted.call().tool();
    let acts = tool.facts().effect == Effect::Acts && ![Tool::Extract, Tool::Tabs].contains(&tool);
    let acted_in = page.as_ref().ok().filter(|_| acts).map(|page| page.tab).or(context.terms.reused_tab);
    acted_in.into_iter().for_each(|tab| context.worker.extracts.disturb_trails(tab));
    match admitted.call() {
        ToolCall::Job(JobCall::Fill(params)) => Box::pin(fill::run(context, page?, params)).await,
        ToolCall::Job(JobCall::Extract(params)) => {
            Box::pin(extract::run(context, page?, params.clone())).await
        }
        // The gate refuses a larger job, which an earlier rung would have taken.
        ToolCall::Job(JobCall::Batch(_) | JobCall::Script(_) | JobCall::Recipes(_))
        | ToolCall::Page(_)
        | ToolCall::Worker(_) => admitted.run_tool().await,
    }
}
