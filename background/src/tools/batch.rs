//! `browser_batch`: each step passes the gate by itself.

use futures_util::future::LocalBoxFuture;
use serde_json::Value;
use wu_core::result::{self, ToolResult};
use wu_core::tools::batch::{Batch, Step, StepResult, StepsRun};
use wu_core::{Failure, Tool, text, validate};

use crate::context::Context;

/// Takes one step through the gate, which lies above the tools.
pub type StepRunner =
    for<'a> fn(&'a Context, &'a str, &'a Value) -> LocalBoxFuture<'a, Result<(Tool, ToolResult), Failure>>;

pub async fn run(
    context: &Context,
    Batch { steps }: Batch,
    run_step: StepRunner,
) -> Result<StepsRun, Failure> {
    context.allow_long();
    let total = steps.len();
    let mut ran = Vec::new();
    let valid =
        |step: &Step| validate::tool_call(Tool::from_name(&step.tool)?, &step.params.clone().into()).ok();
    if context.worker.policy.get().sites.values().any(|site| site.ask_first) {
        context.plan.borrow_mut().steps = steps.iter().map(valid).collect();
    }
    for (place, Step { tool: name, params }) in steps.into_iter().enumerate() {
        let params = params.into();
        context.plan.borrow_mut().current = place;
        let outcome = async {
            context.ensure_live("the earlier steps")?;
            let (tool, result) = run_step(context, &name, &params).await?;
            ran.push(StepResult { result: result.for_agent(tool, &params), tool: name.clone() });
            result.effects.rejection().map_or(Ok(()), Err)
        };
        if let Err(failure) = outcome.await {
            let failure = failure.and(progress(&ran[..place], &name, total));
            return Err(Failure { earlier_results: result::of_steps_that_ran(ran), ..failure });
        }
    }
    Ok(StepsRun { steps: ran })
}

fn progress(before: &[StepResult], failed: &str, total: usize) -> String {
    let names: Vec<_> =
        before.iter().zip(1..).map(|(step, number)| format!("{number} {}", step.tool)).collect();
    let ran = if before.is_empty() {
        "No step ran before it".into()
    } else {
        format!("These ran: {}", names.join(", "))
    };
    format!("That was step {} of {total} ({}). {ran}.", before.len() + 1, text::cut(failed, 100))
}
