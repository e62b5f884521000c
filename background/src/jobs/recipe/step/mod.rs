//! Runs one step of a recipe through the gate, and checks its effect against the recording.

mod awaiting;

use serde_json::{Value, json};
use wu_core::catalogue::{JobOutput, Output, WorkerOutput};
use wu_core::edit::Edit;
use wu_core::failure::Outcome;
use wu_core::recipe::document::{Recipe, RecipeStep};
use wu_core::recipe::evidence;
use wu_core::recipe::foreseen::ShownField;
use wu_core::recipe::kept_run::{KeptRow, KeptRun, Reason, RowResult};
use wu_core::recipe::run::Status;
use wu_core::recipe::signs::Signs;
use wu_core::recipe::slots::Entry;
use wu_core::recipe::template::Values;
use wu_core::recipe::unsaved::Entered;
use wu_core::result::{Effects, ToolResult};
use wu_core::sending::WriteLimit;
use wu_core::step::{Step, Terms};
use wu_core::tools::facts::Effect;
use wu_core::tools::tabs::TabsDone;
use wu_core::wire::agent::Order;
use wu_core::write::Write;
use wu_core::{Failure, Kind, Origin, Tool};

use super::locate::{self, Located};
use super::tabs::RowTabs;
use super::{drafts, keep};
use crate::context::Context;
use crate::jobs::{in_page, record};
use crate::orders;
use crate::state::documents::TOP_FRAME;
use crate::tabs::current;
use crate::waiting::now;
use crate::writes::list;

/// The next row of a run begins within this long.
const FRESH_MS: f64 = 1_000.0;
/// How often a page may draw an element anew between its finding and its use.
const REDRAWS: usize = 3;

/// It is made for one step of one row.
pub struct Player<'a> {
    /// It looks at the page through this. Each call that it makes has a context of its own.
    pub context: Context,
    pub recipe: &'a Recipe,
    pub values: &'a Values,
    tabs: &'a mut RowTabs,
    /// The place of the step in the recipe, from 0.
    place: usize,
    /// Whether one of the step's elements has changed since it was recorded.
    pub has_moved: bool,
    /// Whether a call that may save was broken off, so that its page's last writes may not have been heard of.
    pub is_cut_off: bool,
    /// What its calls have made of the page's fields.
    pub edits: Vec<Edit>,
    /// Each parameter with the ref of a field that it went into.
    pub fields: Vec<(String, String)>,
    /// The messages of the `alert` boxes that its calls have raised.
    alerts: Vec<String>,
    /// In a rehearsal, the ref of its first element, and the fields around that before it acted.
    pub fields_before: Option<(String, Vec<ShownField>)>,
    /// What its page showed just before its last call.
    pub shown_before: keep::Before,
}

impl<'a> Player<'a> {
    pub fn new(context: Context, recipe: &'a Recipe, values: &'a Values, tabs: &'a mut RowTabs) -> Self {
        Self {
            context,
            recipe,
            values,
            tabs,
            place: 0,
            has_moved: false,
            is_cut_off: false,
            edits: Vec::new(),
            fields: Vec::new(),
            alerts: Vec::new(),
            fields_before: None,
            shown_before: Vec::new(),
        }
    }

    /// Opens the row's first address. The caller's tab is used again if it is on the recipe's site.
    pub async fn open(&mut self, start: &str) -> Result<(), Failure> {
        let context = &self.context;
        self.tabs.tidy(context).await;
        let shown = current::address(context).await.filter(|url| Origin::of(url) == Origin::of(start));
        let reused_tab = current::settled(context).filter(|_| shown.is_some());
        let page = reused_tab.and_then(|tab| context.worker.documents.in_frame(tab, TOP_FRAME));
        // The last row may have ended on a fresh copy of the first page.
        let left = page.and_then(|page| page.left_fresh_by.take());
        if !(left.is_some_and(|(name, at)| name == self.recipe.name && now() < at + FRESH_MS)
            && shown.as_deref() == Some(start))
        {
            let terms = Terms { reused_tab, ..context.terms.clone() };
            let open = Step::new(Tool::Tabs.name(), json!({ "op": "open", "url": start }), terms);
            let Effects { status, title, .. } = in_page::step(context, open).await.outcome?.effects;
            if title.is_none() {
                return Err(Failure::new("its first address gave no page"));
            } else if let Some(status) = status.filter(|status| *status >= 400) {
                return Err(Failure::new(format!("its first address answered with status {status}")));
            }
        }
        self.tabs.of_row = current::settled(context).into_iter().collect();
        Ok(())
    }

    /// `step` is the recipe's at this place, as the row's values have made it. It gives the step's output, if it has one.
    pub async fn play(&mut self, place: usize, step: &RecipeStep) -> Result<Option<Value>, Failure> {
        self.place = place;
        if self.is_needless(step).await? {
            return Ok(None);
        }
        let tool = Tool::from_name(&step.tool).ok_or_else(|| Failure::not_registered(&step.tool))?;
        // A site may give a second tab an address of its own, at which the step then stays.
        let stays_at =
            if self.recipe.stays_on_page(place) { current::address(&self.context).await } else { None };
        let result = if tool == Tool::Fill { self.fill(step).await? } else { self.act(tool, step).await? };
        result.effects.rejection().map_or(Ok(()), Err)?;
        if result.effects.has_doubtful_file {
            return Err(Failure::new(result.effects.note.unwrap_or_default()));
        }
        if let Output::Job(JobOutput::Extract(extracted)) = &result.output
            && !extracted.complete
            && !step.expect.partial
            && (self.recipe.version > 1 || step.params.contains_key("next"))
        {
            let why = result.effects.note.as_deref().unwrap_or_default();
            return Err(Failure::new(format!("its extract is not complete. {why}")));
        }
        if let Output::Worker(WorkerOutput::Tabs(TabsDone::Reached { tab })) = result.output
            && !self.tabs.of_row.contains(&tab)
        {
            self.tabs.of_row.push(tab);
        }
        self.tabs.of_row.extend(result.effects.opened.as_ref().map(|opened| opened.tab));
        let saved = self.await_saves(step).await;
        // A refusal tells more than its box does, and a page may complain of a write that a rehearsal has held.
        let was_held = self.context.is_rehearsal && !self.writes().iter().all(Write::went);
        if !was_held && !saved.as_ref().is_err_and(|failure| failure.is(Kind::Rejected)) {
            evidence::ensure_known_alerts(self.recipe, self.values, &self.alerts)?;
        }
        saved?;
        if result.effects.loading && self.recipe.saves_after(place) {
            self.await_refresh().await;
        }
        // A row with no save is in doubt already.
        if step.expect.file
            && result.effects.download.is_none()
            && self.recipe.has_save()
            && !self.context.is_rehearsal
        {
            return Err(Failure::new("no file came, though one did in the recording"));
        }
        self.await_page(step, stays_at).await?;
        if let Some(document) = current::settled(&self.context)
            .and_then(|tab| self.context.worker.documents.in_frame(tab, TOP_FRAME))
        {
            let is_fresh = self.writes().iter().any(|write| write.redirected_to.is_some())
                && result.effects.status.is_some();
            document.left_fresh_by.replace(is_fresh.then(|| (self.recipe.name.clone(), now())));
        }
        Ok(step.output(&result, &self.context.secrets()))
    }

    /// Whether the step is optional and its element is absent, or what it opens is open already.
    async fn is_needless(&self, step: &RecipeStep) -> Result<bool, Failure> {
        let may_be_open = step.opens && (!step.expect.must_save() || self.recipe.saves_after(self.place));
        let Some(first) = step.elements().next().filter(|_| step.optional || may_be_open) else {
            return Ok(false);
        };
        match locate::leading(&self.context, step, &[first], self.values).await {
            Err(failure) if step.optional && failure.is(Kind::NotFound) => Ok(true),
            found => Ok(found?.iter().any(|found| found.is_open) && may_be_open),
        }
    }

    async fn act(&mut self, tool: Tool, step: &RecipeStep) -> Result<ToolResult, Failure> {
        let values = self.values;
        let mut redraws = 0;
        loop {
            let mut found = Vec::new();
            for signs in step.target.iter().chain(&step.to) {
                found.push(locate::leading(&self.context, step, &[signs], values).await?.swap_remove(0));
            }
            self.note_fields(step.target.iter(), &found);
            let mut params = step.params_for(
                values,
                [0, 1].map(|place| found.get(place).map_or("", |each| each.reference.as_str())),
            )?;
            if let Some(place) = params["tab"].as_u64() {
                params["tab"] = json!(
                    self.tabs
                        .of_row
                        .get((place as usize).wrapping_sub(1))
                        .ok_or_else(|| Failure::new("the tab that the job had opened is not there"))?
                );
            }
            // The manager's run has given its row's files to the call.
            if tool == Tool::Upload && self.context.running.route.get().is_some() {
                let paths =
                    serde_json::from_value(params["paths"].clone()).map_err(Failure::invalid_params)?;
                orders::give(&self.context, Order::ReadFiles { paths }).await?;
            }
            match self.call(tool, params, step, &found, true).await {
                Err(failure) if self.was_redrawn(&failure) && redraws < REDRAWS => redraws += 1,
                outcome => return outcome,
            }
        }
    }

    /// A field may only appear once an earlier one is set, so each call takes as many as are there.
    async fn fill(&mut self, step: &RecipeStep) -> Result<ToolResult, Failure> {
        let values = self.values;
        let wanted: Vec<_> = step.elements().collect();
        let (mut next, mut redraws) = (0, 0);
        // The fill's own values may bring a draft up, so the press waits for another look.
        let may_meet_draft = !drafts::at_risk(&self.context, self.recipe, self.place, values).is_empty();
        let look_at = (may_meet_draft && step.presses())
            .then(|| wanted.len().saturating_sub(1))
            .filter(|last| *last > 0);
        loop {
            if look_at == Some(next) {
                self.ensure_no_draft().await?;
            }
            let end = if redraws > 0 {
                next + 1
            } else {
                look_at.filter(|last| next < *last).unwrap_or(wanted.len())
            };
            let found = locate::leading(&self.context, step, &wanted[next..end], values).await?;
            self.note_fields(wanted[next..].iter().copied(), &found);
            let fields: Vec<_> = step
                .fields
                .iter()
                .skip(next)
                .zip(&found)
                .map(|(field, found)| field.entry(&found.reference, values))
                .collect();
            let (is_last, button) = (
                next + found.len() == wanted.len(),
                found.get(fields.len()).map(|button| button.reference.as_str()),
            );
            let (tool, params) = match button {
                Some(button) if fields.is_empty() => (Tool::Click, json!({ "selector": button })),
                Some(button) => (Tool::Fill, json!({ "fields": fields, "submit": button })),
                None => (
                    Tool::Fill,
                    json!({ "fields": fields, "submit": is_last && step.params.contains_key("submit") }),
                ),
            };
            match self.call(tool, params, step, &found, is_last).await {
                Err(failure) if self.was_redrawn(&failure) && redraws < REDRAWS + wanted.len() => {
                    redraws += 1
                }
                Ok(_) if !is_last => next += found.len(),
                Ok(result) if may_meet_draft && !step.presses() => {
                    return self.ensure_no_draft().await.map(|()| result);
                }
                Err(failure) if next > 0 && tool == Tool::Fill => {
                    return Err(failure.and("That leaves out the step's earlier fields, which were set."));
                }
                outcome => return outcome,
            }
        }
    }

    async fn ensure_no_draft(&self) -> Result<(), Failure> {
        let own = Entered { edits: self.edits.clone(), ..Entered::default() };
        drafts::ensure_none(&self.context, self.recipe, self.place, self.values, &own).await
    }

    fn note_fields<'s>(&mut self, targets: impl Iterator<Item = &'s Signs>, found: &[Located]) {
        for (target, found) in targets.zip(found) {
            let mut entries = self.recipe.steps[self.place].entries();
            let own = entries.find(|entry| entry.target == Some(target));
            self.fields.extend(
                own.iter().flat_map(Entry::params).map(|param| (param.into(), found.reference.clone())),
            );
        }
    }

    fn was_redrawn(&self, failure: &Failure) -> bool {
        failure.is(Kind::StaleRef)
            && !self.is_cut_off
            && !self.writes().iter().any(|write| write.commits() && write.went())
    }

    fn writes(&self) -> Vec<Write> {
        list::of_row(self.context.worker, self.recipe, &self.tabs.all(), self.context.began)
    }

    /// A step that sent nothing, or whose element has another name now, may send only what was recorded. So may a fill's first part.
    async fn call(
        &mut self,
        tool: Tool,
        params: Value,
        step: &RecipeStep,
        found: &[Located],
        ends_step: bool,
    ) -> Result<ToolResult, Failure> {
        let (context, expect) = (&self.context, &step.expect);
        self.has_moved |= found.iter().any(|each| each.has_moved);
        if let Some(first) = found.first().filter(|_| context.is_rehearsal && self.fields_before.is_none()) {
            self.fields_before =
                Some((first.reference.clone(), record::fields_around(context, &first.reference).await));
        }
        if ends_step {
            self.shown_before = keep::before(context, step, self.values).await;
        }
        let acts = tool.facts().effect == Effect::Acts;
        let may_send =
            !expect.sent.is_empty() || !expect.may_send.is_empty() || (acts && !self.recipe.has_save());
        mark_row(context, may_send).await?;
        context.ensure_live("the step")?;
        let is_limited = !context.is_rehearsal
            && (expect.sent.is_empty() || !ends_step || found.iter().any(|each| each.is_renamed));
        let write_limit = is_limited.then(|| WriteLimit::Recorded {
            operations: [&expect.sent[..], &expect.may_send, &self.recipe.may_send].concat(),
            is_before_save: (expect.sent.is_empty() || !ends_step)
                && self.recipe.steps[self.place..].iter().any(|step| !step.expect.sent.is_empty()),
        });
        let terms = Terms {
            write_limit,
            enter: self.recipe.enter_takes(self.place),
            typed: self.recipe.typed_for_key(self.place, self.values),
            opens: expect.page.clone().filter(|_| expect.opens_record()),
            turns: step.turns,
            ..context.terms.clone()
        };
        let report = in_page::step(context, Step::new(tool.name(), params, terms)).await;
        self.tabs.used.extend(report.tab.filter(|tab| !self.tabs.used.contains(tab)));
        self.edits.extend(report.observed.edits);
        self.alerts.extend(report.outcome.iter().flat_map(|result| result.effects.alerts()).cloned());
        self.is_cut_off |=
            may_send && report.outcome.as_ref().is_err_and(|failure| failure.outcome == Outcome::Interrupted);
        report.outcome
    }
}

/// Whoever keeps the run's statuses hears of a step before it runs. If it may send, its row is `unknown` on disk by then.
async fn mark_row(context: &Context, may_send: bool) -> Result<(), Failure> {
    let may_send = may_send && !context.is_rehearsal && !context.terms.signs_in;
    if context.run.is_followed {
        orders::give(context, Order::BeforeStep { may_send }).await?;
    }
    let Some((run, row)) = context.kept_row.filter(|_| may_send) else { return Ok(()) };
    let mark = |_: &KeptRun, row: &mut KeptRow| {
        (row.result, row.rehearsal) = (Some(RowResult::new(Status::Unknown, Reason::CutOff)), None);
    };
    context
        .worker
        .runs
        .change_row(run, row, mark)
        .await
        .map_err(|why| Failure::new(format!("The run cannot be stored: {why}")))
}
