//! Takes each call, an agent's or a page's, through [`wu_core::gate`]: gathers what that judges by, and
//! carries its verdicts out.

mod refusal;
mod sending;

use serde_json::Value;
use wu_core::failure::Outcome;
use wu_core::gate::{Denial, Gate, Pass, ToolRequest, Verdict};
use wu_core::page_event::{self, Progress};
use wu_core::result::{self, ToolResult, Write};
use wu_core::tools::facts::{Bulk, Destination, Effect};
use wu_core::validate::ValidCall;
use wu_core::wire::document::ToDocument;
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, Origin, Tool, audit};

use crate::audit::record::Record;
use crate::context::{Caller, Context};
use crate::documents::shim;
use crate::state::documents::Document;
use crate::tabs::target::{self, Target};
use crate::tabs::{attended, blocked, current};
use crate::tools::batch::StepRunner;
use crate::{confirm, settings, tools};

/// What is learnt of a call on the way, and needed again at its end.
struct Attempt<'a> {
    context: &'a Context,
    record: Record,
    /// What a refusal calls it in the popup.
    action: String,
    /// The document that hears how the call ended.
    audience: Option<Document>,
    has_passed: bool,
    /// Kept for a recording.
    call: Option<ValidCall>,
}

/// The result as the caller gets it. `fault` is one that was found in the call before it got here.
pub async fn call(
    context: &Context,
    name: &str,
    params: &Value,
    fault: Option<Failure>,
) -> Result<Value, Failure> {
    let (tool, result) = typed_call(context, name, params, fault).await?;
    Ok(if context.is_page() { result.for_page(tool, params) } else { result.for_agent(tool, params) })
}

async fn typed_call(
    context: &Context,
    name: &str,
    params: &Value,
    fault: Option<Failure>,
) -> Result<(Tool, ToolResult), Failure> {
    let (worker, name) = (context.worker, Tool::from_name(name).map_or(name, |tool| tool.name()));
    let mut record = Record::new(&worker.log, context.caller_name(), name, audit::loggable(name, params));
    record.entry.recipe.clone_from(&context.recipe.borrow());
    record.entry.run = context.actor().map(|actor| actor.run);
    let mut attempt =
        Attempt { context, record, action: name.into(), audience: None, has_passed: false, call: None };
    context.has_linked_frames.set(false);
    let (outer_terms, had_turn) = (context.terms.take(), context.has_turn.get());
    let outcome = attempt.judge_and_run(name, params, fault).await;
    context.terms.replace(outer_terms);
    context.has_turn.set(had_turn);
    attempt.note_deeds(outcome.as_ref().ok().map(|(_, result)| result));
    let mut outcome = match outcome {
        Ok(done) => Ok(done),
        Err(denial) => Err(result::bounded_failure(refusal::explain(context, &attempt.action, denial).await)),
    };
    if let Some(call) = &attempt.call {
        let (site, sent) =
            (attempt.record.entry.origin.as_deref().and_then(Origin::of), context.last_sent.take());
        tools::recipe::record::note(context, call, site, outcome.as_ref().map(|(_, result)| result), &sent)
            .await;
    }
    attempt.tell_page(name, outcome.as_ref().map(|(_, result)| result));
    // Only now, since they may be of other frames than the one that was told.
    if let Some(tab) = attempt.record.entry.tab.filter(|_| attempt.has_passed) {
        add_missed(context, tab, &mut outcome);
    }
    attempt.record.close(outcome.as_ref().err(), params, worker.hear_logged()).await;
    outcome
}

fn add_missed(context: &Context, tab: i32, outcome: &mut Result<(Tool, ToolResult), Failure>) {
    match outcome {
        Ok((tool, result)) => match tool.facts().bulk {
            Bulk::Changes | Bulk::Image(_) => result.effects.missed = attended::take_missed(context, tab),
            Bulk::Text(_) | Bulk::Steps => {}
        },
        Err(failure) if failure.outcome == Outcome::Denied => {}
        Err(failure) => {
            let lines: Vec<_> =
                failure.hint.take().into_iter().chain(attended::missed_line(context, tab)).collect();
            failure.hint = (!lines.is_empty()).then(|| lines.join("\n"));
        }
    }
}

impl Attempt<'_> {
    async fn judge_and_run(
        &mut self,
        name: &str,
        params: &Value,
        fault: Option<Failure>,
    ) -> Result<(Tool, ToolResult), Denial> {
        let context = self.context;
        if let Caller::Page(own) = &context.caller {
            self.note(&Target::of(own));
        }
        if settings::current(context.worker).await?.paused {
            self.record.entry.origin =
                self.record.entry.origin.take().or(refusal::site_meant(context, params).await);
            return Err(Denial::Paused);
        }
        let request = ToolRequest::parse(context.caller_kind(), name, params, fault)?;
        let (tool, destination) = (request.tool, request.destination());
        let tab = target::tab_of(context, &destination).await?;
        let ticket = tab
            .filter(|_| !context.is_page() && request.takes_turns() && !context.has_turn.replace(true))
            .map(|tab| context.worker.turns.join(tab));
        if let Some(ticket) = &ticket {
            context.until("earlier calls to this tab to end", || ticket.is_first().then_some(())).await?;
        }
        self.record.entry.tab = tab.or(self.record.entry.tab);
        if let Some(tab) =
            tab.filter(|_| !context.is_page() && !matches!(destination, Destination::Tab { .. }))
        {
            blocked::ensure_running(context, tab).await?;
        }
        let is_current_tab = !matches!(destination, Destination::Tab { id: Some(_), .. });
        let target = target::find(context, tab, destination, tool.facts().effect != Effect::Looks).await?;
        self.note(&target);

        let mut gate = Gate::new(request);
        let pass = self.follow_verdicts(&mut gate, &target).await?;
        let run_step: StepRunner = |context, name, params| Box::pin(typed_call(context, name, params, None));
        self.has_passed = true;
        self.call = gate.request().call.as_ref().ok().filter(|_| context.is_recorded()).cloned();
        if let Some(document) = target.document.as_ref().filter(|_| is_current_tab) {
            attended::renew(context, document.tab);
        }
        if let Some(site) = target.origin().filter(|_| !context.is_page()) {
            settings::note_use(context.worker, site);
        }
        let acts = tool.facts().effect != Effect::Looks && gate.request().takes_turns();
        let running = tools::run(context, pass, &target, run_step);
        let result = if acts { sending::governing(context, &target, running).await } else { running.await }?;
        context.tabs_used.borrow_mut().extend(target.document.as_ref().map(|document| document.tab));
        if !target.sites().are_on(&context.worker.policy.get()) {
            Err(Failure::site_not_enabled().with_hint("The user switched the site off while the call ran."))?;
        }
        if let Ok(valid) = &gate.request().call {
            audit::complete(&mut self.record.entry, &valid.params, &result);
        }
        if let Some(tab) = target.tab.filter(|_| is_current_tab) {
            current::adopt(context, tab, target.origin().map(|origin| origin.to_string())).await;
        }
        current::settled(context).into_iter().for_each(|tab| attended::renew(context, tab));
        Ok((tool, result))
    }

    async fn follow_verdicts(&mut self, gate: &mut Gate, target: &Target) -> Result<Pass, Denial> {
        let (context, worker) = (self.context, self.context.worker);
        loop {
            let sites = target.sites();
            let verdict = gate.verdict(&worker.policy.get(), &sites, &worker.questions.allowed_sites());
            if !matches!(verdict, Verdict::Deny(_)) {
                context.running.enter(&sites.origins);
            }
            match verdict {
                Verdict::Deny(denial) => return Err(denial),
                Verdict::Describe(name) => {
                    gate.described(shim::actions(context, target.page()?, Some(&name)).await?.pop());
                    self.action = gate.action_name().into();
                }
                Verdict::Confirm(confirmation) => {
                    confirm::ask(context, confirmation, target).await?;
                    gate.confirmed();
                }
                Verdict::Log => {
                    self.record.open().await?;
                    worker.news.announce();
                    gate.logged();
                }
                Verdict::Run(pass) => return Ok(pass),
            }
        }
    }

    /// Adds to the entry what the call acted on and sent. A fill is known by its button.
    fn note_deeds(&mut self, result: Option<&ToolResult>) {
        let (entry, mut targets, sent) =
            (&mut self.record.entry, self.context.targets.take(), self.context.sent.take());
        entry.target = if entry.action == Tool::Fill.name() {
            targets.pop().filter(|last| last.role == "button")
        } else {
            targets.into_iter().next()
        };
        let all = result.map_or(&sent, |result| &result.effects.sent);
        entry.sent = all.iter().map(Write::line).collect();
        self.context.last_sent.replace(all.iter().take(sent.len()).cloned().collect());
    }

    fn note(&mut self, target: &Target) {
        let entry = &mut self.record.entry;
        entry.origin = target.origin().map(|origin| origin.to_string()).or(entry.origin.take());
        entry.tab = target.tab.or(entry.tab);
        self.audience = target.document.clone().or(self.audience.take());
    }

    fn tell_page(&self, name: &str, outcome: Result<&ToolResult, &Failure>) {
        let may_hear = |document: &&Document| {
            document.is_open() && document.sites().are_on(&self.context.worker.policy.get())
        };
        let progress = match self.context.has_failed_outside.take() {
            true => Progress::StoppedOutside,
            false if self.has_passed => Progress::Ran,
            false => Progress::Refused,
        };
        if let Some(document) = self.audience.as_ref().filter(may_hear)
            && let Some(event) =
                page_event::of(self.context.caller_kind(), name, &self.record.entry.params, progress, outcome)
        {
            document.send(&ToDocument::Concluded { event: JsonText(event.to_string()) });
        }
    }
}
