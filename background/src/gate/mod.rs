//! Takes each step through [`wu_core::gate`]: gathers what that judges by, carries its verdicts out, and reports.
//!
//! [`step`] runs a plain tool. A job calls [`admit`], runs its own steps, and then calls [`Admitted::conclude`].

mod conclude;
mod passage;
mod refusal;

use wu_core::gate::{Denial, Gate, Pass, ToolRequest, Verdict};
use wu_core::result::ToolResult;
use wu_core::secrets::given;
use wu_core::step::{self, Report, Step};
use wu_core::tools::facts::{Destination, Effect};
use wu_core::validate::ValidCall;
use wu_core::{Failure, Tool, ToolCall};

use self::passage::Passage;
use crate::confirm::{self, Confirmed};
use crate::context::Context;
use crate::documents::shim;
use crate::job::{Caller, Job};
use crate::tabs::target::{self, Target};
use crate::tabs::{attended, blocked};
use crate::waiting::now;
use crate::writes::hold;
use crate::writes::list::Acting;
use crate::{settings, tools};

/// A step that may run. It has its tab's turn until it is concluded.
pub struct Admitted {
    passage: Passage,
    pass: Pass,
}

pub async fn step(job: &Job, step: Step) -> Report {
    match admit(job, step).await {
        Ok(admitted) => {
            let outcome = admitted.run_tool().await;
            admitted.conclude(outcome).await
        }
        Err(refused) => *refused,
    }
}

/// Judges a step, asks the user where the policy says so, and logs it. One that is refused has its report at once.
pub async fn admit(
    job: &Job,
    Step { tool, params, fault, later, terms }: Step,
) -> Result<Admitted, Box<Report>> {
    let mut passage = Passage::new(Context::new(job, terms), &tool, params);
    match Box::pin(judge(&mut passage, fault, &later)).await {
        Ok(pass) => Ok(Admitted { passage, pass }),
        Err(denial) => Err(Box::new(conclude::report(passage, Err(denial)).await)),
    }
}

impl Admitted {
    pub fn call(&self) -> &ToolCall {
        &self.pass.call
    }

    pub fn context(&self) -> &Context {
        &self.passage.context
    }

    pub fn target(&self) -> &Target {
        &self.passage.target
    }

    pub async fn run_tool(&self) -> Result<ToolResult, Failure> {
        Box::pin(tools::run(self.context(), &self.pass, self.target())).await
    }

    pub async fn conclude(mut self, outcome: Result<ToolResult, Failure>) -> Report {
        let outcome = conclude::after_running(&mut self.passage, outcome).await;
        conclude::report(self.passage, outcome.map_err(Denial::Failed)).await
    }
}

async fn judge(passage: &mut Passage, fault: Option<Failure>, later: &[ValidCall]) -> Result<Pass, Denial> {
    if let Caller::Page(own) = &passage.context.caller {
        passage.aim_at(Target::of(own));
    }
    if settings::current(passage.context.worker).await?.paused {
        let meant = refusal::site_meant(&passage.context, &passage.params).await;
        passage.record.entry.origin = passage.record.entry.origin.take().or(meant);
        return Err(Denial::Paused);
    }
    let request = ToolRequest::parse(passage.context.caller_kind(), &passage.name, &passage.params, fault)?;
    if let Ok(valid) = request.call.as_ref()
        && !matches!(valid.call.tool(), Tool::Batch | Tool::Script | Tool::Recipes)
    {
        let typed = if valid.call.tool() == Tool::Select { Vec::new() } else { step::entered(&valid.call) };
        given::check_places(&valid.params.to_string(), &typed)?;
    }
    find_target(passage, &request).await?;
    let mut gate = Gate::new(request);
    let pass = follow_verdicts(passage, &mut gate, later).await?;
    passage.call = gate.request().call.clone().ok();
    let (context, target) = (&mut passage.context, &passage.target);
    if let Some(document) = target.document.as_ref().filter(|_| passage.is_current_tab) {
        attended::renew(context, document.tab);
    }
    if let Some(site) = target.origin().filter(|_| !context.is_page()) {
        settings::note_use(context.worker, site);
    }
    let Some(tab) = target.tab.filter(|_| gate.request().takes_turns()) else { return Ok(pass) };
    if context.terms.recipe.is_some() {
        hold::set_limit(context, tab, context.terms.write_limit.clone());
    }
    context.began = now();
    passage.acting = Some(Acting::begin(context, tab, context.began, &pass.call));
    hold::begin(context, tab, target.sites().origins).await?;
    context.holds_writes = !context.is_page() && hold::applies(context.worker, tab, &target.sites().origins);
    if context.holds_writes {
        context.allow_long();
    }
    Ok(pass)
}

async fn find_target(passage: &mut Passage, request: &ToolRequest) -> Result<(), Denial> {
    let (context, destination) = (&passage.context, request.destination());
    let tab = target::tab_of(context, &destination).await?;
    let takes_turn = !context.is_page() && request.takes_turns() && !context.terms.has_turn;
    passage.turn = tab.filter(|_| takes_turn).map(|tab| context.worker.turns.join(tab));
    if let Some(turn) = &passage.turn {
        context.until("earlier calls to this tab to end", || turn.is_first().then_some(())).await?;
    }
    passage.record.entry.tab = tab.or(passage.record.entry.tab);
    if let Some(tab) = tab.filter(|_| !context.is_page() && !matches!(destination, Destination::Tab { .. })) {
        blocked::ensure_running(context, tab).await?;
    }
    passage.is_current_tab = !matches!(destination, Destination::Tab { id: Some(_), .. });
    let target =
        target::find(context, tab, destination, request.tool.facts().effect != Effect::Looks).await?;
    passage.aim_at(target);
    Ok(())
}

async fn follow_verdicts(
    passage: &mut Passage,
    gate: &mut Gate,
    later: &[ValidCall],
) -> Result<Pass, Denial> {
    let (context, target) = (&mut passage.context, &passage.target);
    let worker = context.worker;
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
                passage.action = gate.action_name().into();
            }
            Verdict::Confirm(confirmation) => {
                let Confirmed { pins, approvals } =
                    confirm::ask(context, confirmation, later, target).await?;
                let mut approvals = approvals.into_iter();
                context.aim.pins = pins;
                context.terms.approval = approvals.next().or(context.terms.approval.take());
                passage.later_approvals = approvals.collect();
                gate.confirmed();
            }
            Verdict::Log => {
                passage.record.open().await?;
                worker.news.announce();
                gate.logged();
            }
            Verdict::Run(pass) => return Ok(pass),
        }
    }
}
