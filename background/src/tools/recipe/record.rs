//! Adds an agent's call to its recording.

use serde_json::{Map, Value, json};
use wu_core::catalogue::{Output, PageOutput, PageToolCall, WorkerOutput, WorkerToolCall};
use wu_core::recipe::recording::{RecordedStep, Recording};
use wu_core::recipe::signs::{Family, Seen};
use wu_core::result::{ToolResult, Write};
use wu_core::tools::element::ElementQuery;
use wu_core::tools::facts::{Effect, InRecipe};
use wu_core::tools::tabs::{TabOp, TabsDone};
use wu_core::validate::ValidCall;
use wu_core::{Failure, Origin, Tool, ToolCall, address, reference, shown_step};

use crate::context::Context;
use crate::tabs::current;

/// `sent` are the call's own writes.
pub async fn note(
    context: &Context,
    valid: &ValidCall,
    site: Option<Origin>,
    outcome: Result<&ToolResult, &Failure>,
    sent: &[Write],
) {
    let (found, fields) = (context.found.take(), context.filled.take());
    let is_rejected = outcome.map_or_else(
        |failure| failure.reason.starts_with(&Failure::rejected("").reason),
        |result| !result.effects.rejected.is_empty(),
    );
    let tool = valid.call.tool();
    // What was typed stays in a form that was refused, and the next try counts on it.
    let is_kept = if is_rejected { matches!(tool, Tool::Fill | Tool::Type) } else { outcome.is_ok() };
    if !is_kept || tool.facts().in_recipe == InRecipe::Never {
        return;
    }
    let seen =
        |query: &ElementQuery| found.iter().rfind(|(other, _)| other == query).map(|(_, seen)| seen.clone());
    let mut step = RecordedStep {
        tool: tool.name().into(),
        params: valid.params.as_object().cloned().unwrap_or_default(),
        ..RecordedStep::default()
    };
    if tool == Tool::Fill {
        step.fields =
            fields.iter().filter_map(|each| Some((seen(&each.field)?, json!(each.value)))).collect();
        let submits = matches!(outcome, Ok(ToolResult { output: Output::Worker(WorkerOutput::Fill(filled)), .. }) if filled.submitted);
        step.target = found
            .last()
            .map(|(_, seen)| seen.clone())
            .filter(|last| submits && is_button(last, &step.fields));
        step.params =
            Map::from_iter((submits && step.target.is_none()).then(|| ("submit".into(), true.into())));
    } else {
        let queries = shown_step::queries(&valid.call);
        // A look by words or CSS is kept as it was given, since what it finds is the very thing that differs.
        let is_by_signs = |query: &&ElementQuery| {
            query.names_element()
                && (query.reference().is_some()
                    || (tool.facts().effect != Effect::Looks && tool != Tool::Extract))
        };
        [step.target, step.to] = [0, 1].map(|place| queries.get(place).filter(is_by_signs).and_then(seen));
        drop_element_names(&mut step, tool);
    }
    if is_rejected {
        step.params.shift_remove("submit");
    } else if let Ok(result) = outcome {
        if let Output::Page(PageOutput::Select(selected)) = &result.output {
            step.labels = selected.text.as_slice().to_vec();
        }
        let own = if tool == Tool::Extract { &[] } else { sent };
        (step.sent, step.in_passing) =
            (own.to_vec(), result.effects.sent.iter().skip(own.len()).cloned().collect());
        if tool != Tool::Extract && (result.effects.url.is_some() || !sent.is_empty()) {
            step.page = address_now(context).await;
        }
    }
    let mut recordings = context.worker.recipes.recordings.borrow_mut();
    if let Some(recording) = context.session().and_then(|session| recordings.get_mut(session)) {
        add(context, recording, step, valid, site, outcome.ok());
    }
}

pub async fn address_now(context: &Context) -> Option<String> {
    webext::tabs::get(current::settled(context)?).await.ok()?.url
}

fn is_button(last: &Seen, fields: &[(Seen, Value)]) -> bool {
    last.own().is_some_and(|own| own.signs.family() == Family::Pressed)
        && fields.iter().all(|(field, _)| field.reference != last.reference)
}

fn drop_element_names(step: &mut RecordedStep, tool: Tool) {
    let (has_target, has_end) = (step.target.is_some(), step.to.is_some());
    step.params.retain(|name, _| match name.as_str() {
        "selector" | "label" | "within" | "role" => !has_target,
        "text" => !has_target || tool == Tool::Type,
        "to" => !has_end,
        _ => true,
    });
}

fn add(
    context: &Context,
    recording: &mut Recording,
    mut step: RecordedStep,
    valid: &ValidCall,
    site: Option<Origin>,
    result: Option<&ToolResult>,
) {
    let mut whole_address = |name: &str, address: Option<String>| {
        step.params.extend(address.map(|address| (name.into(), address.into())))
    };
    match &valid.call {
        ToolCall::Worker(WorkerToolCall::Read(read)) if !read.query().names_element() || read.cursor.is_some() => return,
        ToolCall::Worker(WorkerToolCall::Wait(wait)) if wait.gone && wait.query().reference().is_some() => return,
        ToolCall::Worker(WorkerToolCall::Navigate(navigate)) => whole_address("route", site.and_then(|site| address::resolve(&navigate.route, &site).ok()).map(|(url, _)| url)),
        ToolCall::Worker(WorkerToolCall::Download(download)) => whole_address("url", whole(context, &download.url, site)),
        ToolCall::Worker(WorkerToolCall::Tabs(tabs)) => match (tabs.op, tabs.tab) {
            (TabOp::List, _) => return,
            (TabOp::Open, _) => whole_address("url", whole(context, tabs.url.as_deref().unwrap_or_default(), site)),
            (TabOp::Select, Some(tab)) if recording.steps.is_empty() => {
                (recording.start, recording.tabs) = (step.page, vec![tab]);
                return;
            }
            (_, Some(tab)) => match recording.tabs.iter().position(|known| *known == tab) {
                Some(place) => _ = step.params.insert("tab".into(), (place + 1).into()),
                None => recording.fault = Some("the job used a tab that it had not opened. Record it again, and open that page by its address".into()),
            },
            (_, None) => {}
        },
        ToolCall::Page(PageToolCall::Scroll(_)) if step.params.get("selector").is_some() && step.target.is_none() => return,
        ToolCall::Page(_) | ToolCall::Worker(_) => {}
    }
    if let Some((name, _)) = step.params.iter().find(|(name, value)| {
        ["selector", "within", "to", "next"].contains(&name.as_str())
            && value.as_str().is_some_and(reference::is_ref)
    }) {
        recording.fault = Some(format!(
            "{} had a ref as '{name}', which a recipe cannot keep. Record it again with words or CSS there",
            step.tool
        ));
    }
    if let Some(ToolResult { output, effects }) = result {
        if let (Output::Worker(WorkerOutput::Tabs(TabsDone::Reached { tab })), Some(_)) =
            (output, step.address())
        {
            recording.tabs.retain(|_| !recording.steps.is_empty());
            recording.tabs.push(*tab);
        }
        recording.tabs.extend(effects.opened.as_ref().map(|opened| opened.tab));
    }
    recording.add(step);
}

fn whole(context: &Context, url: &str, site: Option<Origin>) -> Option<String> {
    address::to_open(url, site.as_ref(), &context.worker.policy.get()).ok().map(|(url, _)| url)
}
