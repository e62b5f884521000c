//! Runs a call that the gate has passed. The worker handles what spans documents or needs no DOM, and
//! sends the rest to the page.

pub mod act;
mod ask_user;
mod info;
mod logs;
mod navigate;
mod page_actions;
mod read;
mod screenshot;
mod tabs;
mod wait;

use wu_core::catalogue::{Output, PageOutput, PageToolCall, WorkerOutput, WorkerToolCall};
use wu_core::gate::Pass;
use wu_core::result::{Effects, ToolResult};
use wu_core::tools::facts::Effect;
use wu_core::wire::ask::{Answer, Ask};
use wu_core::{Failure, ToolCall};

use crate::context::Context;
use crate::saving::fetched;
use crate::state::documents::Document;
use crate::tabs::target::Target;
use crate::writes::ruling;

pub async fn run(context: &Context, pass: &Pass, target: &Target) -> Result<ToolResult, Failure> {
    let call = match pass.call.clone() {
        ToolCall::Worker(call) => call,
        ToolCall::Page(call) => return in_page(context, call, target.page()?).await,
        ToolCall::Job(call) => {
            return Err(Failure::invalid_params(format!("{} cannot be a step here", call.tool().name())));
        }
    };
    let permissions = pass.permissions;
    let address = target.address.as_deref().filter(|_| target.tab.is_none());
    let own_write = ruling::before_loading(context, address.unwrap_or_default(), None).await?;
    context.observed.borrow_mut().sent.extend(own_write);
    let (output, effects) = match call {
        WorkerToolCall::Info(params) => {
            with(WorkerOutput::Info, info::run(context, target.page()?, params, permissions).await?)
        }
        WorkerToolCall::Download(_) => with(
            WorkerOutput::Download,
            fetched::save(context, target.address.as_deref().unwrap_or_default()).await?,
        ),
        WorkerToolCall::AskUser(params) => {
            alone(WorkerOutput::AskUser(ask_user::run(context, target, params).await?))
        }
        WorkerToolCall::Screenshot(params) => {
            with(WorkerOutput::Screenshot, screenshot::run(context, target.page()?, params).await?)
        }
        WorkerToolCall::Read(params) => {
            with(WorkerOutput::Read, read::run(context, target.page()?, params, permissions).await?)
        }
        WorkerToolCall::Navigate(params) => {
            with(WorkerOutput::Navigate, navigate::run(context, target, params).await?)
        }
        WorkerToolCall::Tabs(params) => with(WorkerOutput::Tabs, tabs::run(context, target, params).await?),
        WorkerToolCall::Wait(params) => {
            alone(WorkerOutput::Wait(wait::run(context, target.page()?, params).await?))
        }
        WorkerToolCall::Network(params) => {
            with(WorkerOutput::Network, logs::network(context, target.page()?, params, permissions).await?)
        }
        WorkerToolCall::Console(params) => {
            with(WorkerOutput::Console, logs::console(context, target.page()?, params).await?)
        }
        WorkerToolCall::PageTools(_) => {
            alone(WorkerOutput::PageTools(page_actions::list(context, target.page()?).await?))
        }
        WorkerToolCall::PageCall(params) => with(
            WorkerOutput::PageCall,
            page_actions::run(context, target.page()?, params, permissions).await?,
        ),
    };
    Ok(ToolResult { output: Output::Worker(output), effects })
}

async fn in_page(context: &Context, call: PageToolCall, document: &Document) -> Result<ToolResult, Failure> {
    let (output, effects) = match call.tool().facts().effect {
        Effect::Looks => {
            let answer: Answer<PageOutput> = context.ask(document, Ask::Run(call)).await?;
            (answer.value, answer.effects)
        }
        Effect::Moves | Effect::Acts => act::give_input(context, document, Ask::Run(call)).await?,
    };
    Ok(ToolResult { output: Output::Page(output), effects })
}

fn with<T>(variant: fn(T) -> WorkerOutput, (output, effects): (T, Effects)) -> (WorkerOutput, Effects) {
    (variant(output), effects)
}

fn alone(output: WorkerOutput) -> (WorkerOutput, Effects) {
    (output, Effects::default())
}
