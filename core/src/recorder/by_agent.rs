//! Makes a recording's step of the report of an agent's call.

use serde_json::{Map, Value, json};

use crate::catalogue::{JobOutput, Output, PageOutput, PageToolCall, WorkerOutput, WorkerToolCall};
use crate::edit::Shows;
use crate::policy::Policy;
use crate::recipe::recording::{RecordedStep, Recording};
use crate::recipe::signs::{Family, Seen};
use crate::result::ToolResult;
use crate::step::{Observed, Report};
use crate::tools::element::ElementQuery;
use crate::tools::facts::{Effect, InRecipe};
use crate::tools::fill::FieldValue;
use crate::tools::tabs::{TabOp, TabsDone};
use crate::validate::ValidCall;
use crate::{Kind, Tool, ToolCall, address, mask, reference, shown_step, text};

const SHOWN_CHARS: usize = 20_000;

const FOREIGN_TAB: &str =
    "the job used a tab that it had not opened. Record it again, and open that page by its address";

/// `page` is the address of the caller's tab after the call.
pub fn add(recording: &mut Recording, report: &Report, page: Option<String>, policy: &Policy) {
    let Some(valid) = &report.recorded else { return };
    let (tool, result) = (valid.call.tool(), report.outcome.as_ref().ok());
    let is_rejected = match &report.outcome {
        Ok(result) => {
            let is_about_job = report.observed.sent.iter().any(|write| !write.may_be_analytics());
            result.effects.rejected.iter().any(|rejection| is_about_job || !rejection.is_status)
        }
        Err(failure) => failure.is(Kind::Rejected),
    };
    // What was typed stays in a form that was refused or whose fill broke off, and the next try counts on it.
    let is_kept = match tool {
        Tool::Fill => !report.observed.filled.is_empty() || result.is_some(),
        Tool::Type => is_rejected || result.is_some(),
        _ => !is_rejected && result.is_some(),
    };
    let mut step = with_elements(valid, &report.observed, result);
    step.began = report.began;
    match result.filter(|_| !is_rejected) {
        Some(result) => add_effects(&mut step, result, page),
        None => (_, step.ended) = (step.params.shift_remove("submit"), Some(report.began)),
    }
    // Another row's box may be ticked already, which a plain click would undo.
    if let [edit] = &report.observed.edits[..]
        && let Shows::Ticked(state) = edit.field.shows
        && tool == Tool::Click
        && step.target.is_some()
    {
        step.params.entry("checked").or_insert(state.into());
    }
    if is_kept
        && tool.facts().in_recipe != InRecipe::Never
        && make_repeatable(recording, &mut step, &valid.call, report, policy)
    {
        note_tabs(recording, &step, result);
        recording.add(step);
    } else if let Some(last) = recording.steps.last_mut() {
        last.shown = text::cut(&format!("{} {}", step.shown, last.shown), SHOWN_CHARS).into();
        // A fill in another frame is recorded before the fill that it is a part of.
        let acts =
            tool.facts().effect != Effect::Looks && !matches!(tool, Tool::Batch | Tool::Script | Tool::Fill);
        last.ended = last.ended.or(acts.then_some(report.began));
    }
    let alerts = result.filter(|_| !is_rejected).into_iter().flat_map(|result| result.effects.alerts());
    alerts.for_each(|message| recording.note_alert(message));
}

fn with_elements(valid: &ValidCall, observed: &Observed, result: Option<&ToolResult>) -> RecordedStep {
    let (tool, found) = (valid.call.tool(), &observed.found);
    let seen =
        |query: &ElementQuery| found.iter().rfind(|(other, _)| other == query).map(|(_, seen)| seen.clone());
    let mut step = RecordedStep {
        tool: tool.name().into(),
        params: valid.params.as_object().cloned().unwrap_or_default(),
        ..RecordedStep::default()
    };
    if tool == Tool::Fill {
        let field = |(given, labels): &(FieldValue, Vec<String>)| {
            Some((Seen { chosen: labels.clone(), ..seen(&given.field)? }, json!(given.value)))
        };
        step.fields = observed.filled.iter().filter_map(field).collect();
        let output = result.map(|result| &result.output);
        let submits = matches!(output, Some(Output::Job(JobOutput::Fill(filled))) if filled.submitted);
        let last = found.last().map(|(_, seen)| seen.clone());
        step.target = last.filter(|last| submits && is_button(last, &step.fields));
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
    step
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

/// A step must leave its control as the recording left it, whatever that held before.
fn add_effects(step: &mut RecordedStep, ToolResult { output, effects }: &ToolResult, page: Option<String>) {
    match output {
        Output::Page(PageOutput::Select(selected)) => step.labels = selected.text.as_slice().to_vec(),
        Output::Page(PageOutput::Click(clicked))
            if step.params.get("count").is_none_or(|count| count == 1) =>
        {
            step.params.extend(clicked.checked.map(|checked| ("checked".into(), checked.into())))
        }
        Output::Page(PageOutput::Type(typed))
            if !typed.typed.is_empty() && typed.typed == typed.current_value =>
        {
            let is_whole = typed.typed != mask::FILLED
                && !step.params.contains_key("replace")
                && !step.params.contains_key("at");
            step.params.extend(is_whole.then(|| ("clear".into(), true.into())));
        }
        Output::Job(JobOutput::Extract(extracted)) => step.is_partial = !extracted.complete,
        Output::Worker(WorkerOutput::Read(read)) => step.shown = text::cut(&read.outline, SHOWN_CHARS).into(),
        Output::Page(_) | Output::Worker(_) | Output::Job(_) => {}
    }
    step.has_brought_file = effects.download.is_some();
    step.shown += effects.changes.as_deref().unwrap_or_default();
    // How many pages an extract turns differs from run to run.
    if step.is(Tool::Extract) {
        step.ended = Some(step.began);
    } else {
        step.page = page.filter(|_| effects.url.is_some() || !effects.sent.is_empty());
    }
}

/// Replaces what only holds in this session, such as a tab's id. It gives false for a call that is no part of the job.
fn make_repeatable(
    recording: &mut Recording,
    step: &mut RecordedStep,
    call: &ToolCall,
    report: &Report,
    policy: &Policy,
) -> bool {
    let whole = |url: &str| address::to_open(url, report.site.as_ref(), policy).ok().map(|(url, _)| url);
    let mut set_address =
        |name: &str, url: Option<String>| step.params.extend(url.map(|url| (name.into(), url.into())));
    match call {
        ToolCall::Worker(WorkerToolCall::Read(read))
            if !read.query().names_element() || read.cursor.is_some() =>
        {
            return false;
        }
        ToolCall::Worker(WorkerToolCall::Wait(wait)) if wait.gone && wait.query().reference().is_some() => {
            return false;
        }
        ToolCall::Worker(WorkerToolCall::Navigate(navigate)) => {
            let resolved = report.site.as_ref().and_then(|site| address::resolve(&navigate.route, site).ok());
            set_address("route", resolved.map(|(url, _)| url));
        }
        ToolCall::Worker(WorkerToolCall::Download(download)) => set_address("url", whole(&download.url)),
        ToolCall::Worker(WorkerToolCall::Tabs(tabs)) => match (tabs.op, tabs.tab) {
            (TabOp::List, _) => return false,
            (TabOp::Open, _) => set_address("url", whole(tabs.url.as_deref().unwrap_or_default())),
            (TabOp::Select, Some(tab)) if recording.steps.is_empty() => {
                (recording.start, recording.tabs) = (step.page.take(), vec![tab]);
                return false;
            }
            (_, Some(tab)) => match recording.tabs.iter().position(|known| *known == tab) {
                Some(place) => _ = step.params.insert("tab".into(), (place + 1).into()),
                None => recording.fault = Some(FOREIGN_TAB.into()),
            },
            (_, None) => {}
        },
        ToolCall::Page(PageToolCall::Scroll(_))
            if step.params.contains_key("selector") && step.target.is_none() =>
        {
            return false;
        }
        ToolCall::Page(_) | ToolCall::Worker(_) | ToolCall::Job(_) => {}
    }
    let has_ref = |name: &&str| step.params.get(*name).and_then(Value::as_str).is_some_and(reference::is_ref);
    if let Some(name) = ["selector", "within", "to", "next"].into_iter().find(has_ref) {
        recording.fault = Some(format!(
            "{} had a ref as '{name}', which a recipe cannot keep. Record it again with words or CSS there",
            step.tool
        ));
    }
    true
}

fn note_tabs(recording: &mut Recording, step: &RecordedStep, result: Option<&ToolResult>) {
    let Some(ToolResult { output, effects }) = result else { return };
    if let (Output::Worker(WorkerOutput::Tabs(TabsDone::Reached { tab })), Some(_)) = (output, step.address())
    {
        recording.tabs.retain(|_| !recording.steps.is_empty());
        recording.tabs.push(*tab);
    }
    recording.tabs.extend(effects.opened.as_ref().map(|opened| opened.tab));
}
