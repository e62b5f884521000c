//! The end of a step: its log entry, its page's event, and its report.

use wu_core::failure::Outcome;
use wu_core::gate::Denial;
use wu_core::page_event::{self, Progress};
use wu_core::result::{Account, ToolResult};
use wu_core::step::{Observed, Report};
use wu_core::tools::facts::Bulk;
use wu_core::wire::document::ToDocument;
use wu_core::wire::json_text::JsonText;
use wu_core::write;
use wu_core::{Failure, Origin, Tool, audit, limits};

use super::passage::Passage;
use super::refusal;
use crate::context::Context;
use crate::tabs::{attended, current};
use crate::writes::list;

/// A step fails if a write that it set off was stopped, whatever the page made of that.
pub async fn after_running(
    passage: &mut Passage,
    outcome: Result<ToolResult, Failure>,
) -> Result<ToolResult, Failure> {
    let (context, target) = (&passage.context, &passage.target);
    if let Some(acting) = passage.acting.take() {
        let (sent, refusal) = acting.conclude(&target.sites().origins);
        let mut observed = context.observed.borrow_mut();
        (observed.edits, observed.sent) = (acting.edits(&sent), sent);
        refusal.map_or(Ok(()), Err)?;
    }
    let mut result = outcome?;
    result.effects.sent.clone_from(&context.observed.borrow().sent);
    if !target.sites().are_on(&context.worker.policy.get()) {
        return Err(
            Failure::site_not_enabled().with_hint("The user switched the site off while the call ran.")
        );
    }
    if let Some(valid) = &passage.call {
        audit::complete(&mut passage.record.entry, &valid.params, &result);
    }
    if let Some(tab) = target.tab.filter(|_| passage.is_current_tab) {
        current::adopt(context, tab, target.origin().map(|origin| origin.to_string())).await;
    }
    current::settled(context).into_iter().for_each(|tab| attended::renew(context, tab));
    Ok(result)
}

pub async fn report(mut passage: Passage, outcome: Result<ToolResult, Denial>) -> Report {
    (passage.turn, passage.acting) = (None, None);
    let (secrets, observed) = (passage.context.secrets(), passage.context.observed.take());
    let mut outcome = match outcome {
        Ok(result) => Ok(result),
        Err(denial) => {
            Err(secrets.failure(refusal::explain(&passage.context, &passage.action, denial).await))
        }
    };
    log_deeds(&mut passage, &observed, outcome.as_ref());
    tell_page(&passage, &observed, outcome.as_ref());
    let Passage { context, params, record, target, call, later_approvals, .. } = passage;
    // These are added only now, since they may be of other frames than the one that was told.
    if let Some(tab) = record.entry.tab.filter(|_| call.is_some()) {
        add_missed(&context, tab, &mut outcome);
    }
    let site = record.entry.origin.as_deref().and_then(Origin::of);
    record.close(outcome.as_ref().err(), &params, context.worker.hear_logged()).await;
    Report {
        outcome,
        params,
        began: context.began,
        recorded: call.filter(|_| context.terms.is_recorded),
        site,
        tab: target.document.map(|document| document.tab),
        observed,
        later_approvals,
        secrets,
    }
}

/// A fill is known by its button.
fn log_deeds(passage: &mut Passage, observed: &Observed, outcome: Result<&ToolResult, &Failure>) {
    let (context, entry) = (&passage.context, &mut passage.record.entry);
    entry.target = if entry.action == Tool::Fill.name() {
        observed.targets.last().filter(|last| last.role == "button").cloned()
    } else {
        observed.targets.first().cloned()
    };
    (entry.sent, entry.answer) = (write::lines(&observed.sent), Account::of(&observed.sent));
    if entry.answer == Some(Account::Accepted) && outcome.is_ok_and(|result| result.effects.unverified) {
        entry.answer = Some(Account::Unknown);
    }
    entry.page = passage.audience.as_ref().and_then(|page| page.known_title());
    entry.page_says = outcome
        .map_or_else(|failure| failure.page_says.clone(), |result| result.effects.page_says())
        .map(Into::into);
    entry.entered = observed.edits.iter().map(|edit| edit.change(limits::LOGGED_VALUE_CHARS)).collect();
    // A batch or a run has no site but those of its steps.
    if [Tool::Batch, Tool::Recipes].iter().any(|job| entry.action == job.name()) {
        entry.origin = entry.origin.take().or(context.running.first_site().map(|site| site.to_string()));
    }
    let params = passage.params.to_string();
    // A call that failed may not have got far enough to see that a field is secret.
    if outcome.is_err()
        || entry.entered.iter().any(|change| change.now.is_secret())
        || context.secrets().take_out(&params) != params
    {
        entry.forget_lengths();
    }
}

fn tell_page(passage: &Passage, observed: &Observed, outcome: Result<&ToolResult, &Failure>) {
    let Passage { context, name, record, .. } = passage;
    let progress = match observed.has_failed_outside {
        true => Progress::StoppedOutside,
        false if passage.call.is_some() => Progress::Ran,
        false => Progress::Refused,
    };
    if let Some(document) = &passage.audience
        && document.is_open()
        && document.sites().are_on(&context.worker.policy.get())
        && let Some(mut event) =
            page_event::of(context.caller_kind(), name, &record.entry.params, progress, outcome)
    {
        context.terms.secrets.hide_in(&mut event["data"]);
        document.send(&ToDocument::Concluded { event: JsonText(event.to_string()) });
    }
}

fn add_missed(context: &Context, tab: i32, outcome: &mut Result<ToolResult, Failure>) {
    // A recipe does not pass its steps' results on, and a script keeps its own count of late writes.
    let is_told_news = !context.is_page()
        && context.script.is_none()
        && context.terms.recipe.is_none()
        && !context.terms.has_turn;
    if let Ok(result) = outcome
        && (context.script.is_some() || !matches!(result.output.tool().facts().bulk, Bulk::Text(_)))
        && attended::take_left_file(context)
    {
        result.effects.leave_file();
    }
    match outcome {
        Ok(result) => match result.output.tool().facts().bulk {
            Bulk::Changes | Bulk::Image(_) => {
                result.effects.missed.extend(attended::take_missed(context, tab));
                if is_told_news {
                    list::add_news(context, tab, &mut result.effects);
                }
            }
            Bulk::Text(_) | Bulk::Steps => {}
        },
        Err(failure) if failure.outcome == Outcome::Denied => {}
        Err(failure) => {
            let news = if is_told_news { list::news_lines(context, tab) } else { Vec::new() };
            let lines: Vec<_> = failure
                .hint
                .take()
                .into_iter()
                .chain(attended::missed_lines(context, tab))
                .chain(news)
                .collect();
            failure.hint = (!lines.is_empty()).then(|| lines.join("\n"));
        }
    }
}
