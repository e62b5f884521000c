//! Runs one step of a recipe through the gate, and checks its effect against the recording.

use std::rc::Rc;

use serde_json::{Value, json};
use wu_core::catalogue::{Output, WorkerOutput};
use wu_core::failure::Outcome;
use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::expect::{self, Expect, Standing};
use wu_core::recipe::run::Leftover;
use wu_core::recipe::template::Values;
use wu_core::result::{ToolResult, Write};
use wu_core::tools::facts::{Bulk, InRecipe};
use wu_core::tools::tabs::TabsDone;
use wu_core::wire::agent::FileStep;
use wu_core::{Failure, Tool, mask};

use super::locate::{self, Located};
use super::record::address_now;
use crate::context::Context;
use crate::saving::file;
use crate::state::recipes::Check;
use crate::tabs::current;
use crate::tools::batch::StepRunner;
use crate::tools::logs::writes_since;
use crate::waiting::{self, now};

const ANSWER_MS: f64 = 15_000.0;
const PAGE_MS: f64 = 5_000.0;
const POLL_MS: f64 = 25.0;
/// How often a page may draw an element anew between its finding and its use.
const REDRAWS: usize = 3;

pub struct Player<'a> {
    pub context: &'a Context,
    pub run_step: StepRunner,
    /// Those of this row, in the order in which it came to them.
    pub tabs: Vec<i32>,
    /// The recipe's writes that may come at any time, and the row's values.
    pub may_send: Vec<String>,
    pub values: Vec<String>,
    /// Of the running step.
    pub sent: Vec<Write>,
    pub has_moved: bool,
    /// What the running step has left behind, should it fail now.
    pub leftover: Leftover,
}

impl Player<'_> {
    /// Gives the step's output, if it has one.
    pub async fn play(&mut self, step: &RecipeStep, values: &Values) -> Result<Option<Value>, Failure> {
        let (began, tool) =
            (now(), Tool::from_name(&step.tool).ok_or_else(|| Failure::not_registered(&step.tool))?);
        self.values = values.values().cloned().collect();
        let result = if tool == Tool::Fill {
            self.fill(step, values).await?
        } else {
            self.act(tool, step, values).await?
        };
        if let Some(rejection) = result.effects.rejection() {
            self.leftover = Leftover::Refused;
            return Err(rejection);
        }
        if let Output::Worker(WorkerOutput::Tabs(TabsDone::Reached { tab })) = result.output
            && !self.tabs.contains(&tab)
        {
            self.tabs.push(tab);
        }
        self.tabs.extend(result.effects.opened.as_ref().map(|opened| opened.tab));
        self.await_writes(step, began).await?;
        self.await_page(step).await?;
        if let Some(document) =
            current::settled(self.context).and_then(|tab| self.context.worker.documents.in_frame(tab, 0))
        {
            document.is_untouched.set(
                self.sent.iter().any(|write| write.redirected_to.is_some())
                    && result.effects.status.is_some(),
            );
        }
        Ok(output(tool, &result))
    }

    async fn act(&mut self, tool: Tool, step: &RecipeStep, values: &Values) -> Result<ToolResult, Failure> {
        let mut redraws = 0;
        loop {
            let mut found = Vec::new();
            for signs in step.target.iter().chain(&step.to) {
                found.push(locate::leading(self.context, &[signs], values).await?.swap_remove(0));
            }
            let mut params = step.params_for(
                values,
                [0, 1].map(|place| found.get(place).map_or("", |each| each.reference.as_str())),
            )?;
            if let Some(place) = params["tab"].as_u64() {
                params["tab"] = json!(
                    self.tabs
                        .get((place as usize).wrapping_sub(1))
                        .ok_or_else(|| Failure::new("the tab that the job had opened is not there"))?
                );
            }
            if tool == Tool::Upload {
                file::order(
                    self.context,
                    FileStep::Read {
                        paths: serde_json::from_value(params["paths"].clone())
                            .map_err(Failure::invalid_params)?,
                    },
                )
                .await?;
            }
            match self.call(tool, &params, step, &found, true).await {
                Err(failure) if self.was_redrawn(&failure) && redraws < REDRAWS => redraws += 1,
                outcome => return outcome,
            }
        }
    }

    /// A field may only appear once an earlier one is set, so each call takes as many as are there.
    async fn fill(&mut self, step: &RecipeStep, values: &Values) -> Result<ToolResult, Failure> {
        let wanted: Vec<_> = step.fields.iter().map(|field| &field.target).chain(&step.target).collect();
        let (mut next, mut redraws) = (0, 0);
        loop {
            let found = locate::leading(
                self.context,
                &wanted[next..if redraws > 0 { next + 1 } else { wanted.len() }],
                values,
            )
            .await?;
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
            match self.call(tool, &params, step, &found, is_last).await {
                Err(failure) if self.was_redrawn(&failure) && redraws < REDRAWS + wanted.len() => {
                    redraws += 1
                }
                Ok(_) if !is_last => next += found.len(),
                outcome => return outcome,
            }
        }
    }

    /// The page may send what it likes again.
    pub fn release(&self) {
        current::settled(self.context)
            .map(|tab| self.context.worker.recipes.checked.borrow_mut().remove(&tab));
    }

    fn was_redrawn(&self, failure: &Failure) -> bool {
        failure.reason.starts_with("Stale ref") && self.leftover == Leftover::AsSent
    }

    /// A step that sent nothing, or whose element has another name now, may send only what was recorded. So may a fill's first part.
    async fn call(
        &mut self,
        tool: Tool,
        params: &Value,
        step: &RecipeStep,
        found: &[Located],
        ends_step: bool,
    ) -> Result<ToolResult, Failure> {
        let (context, expect) = (self.context, &step.expect);
        self.has_moved |= found.iter().any(|each| each.has_moved);
        let may_send = !expect.sent.is_empty() || !expect.may_send.is_empty();
        if context.run.borrow().is_followed {
            file::order(context, FileStep::BeforeStep { may_send }).await?;
        }
        context.ensure_live("the step")?;
        self.release();
        if let Some(tab) = current::settled(context)
            .filter(|_| expect.sent.is_empty() || !ends_step || found.iter().any(|each| each.is_renamed))
        {
            let expect =
                Expect { may_send: [&expect.may_send[..], &self.may_send].concat(), ..expect.clone() };
            context.worker.recipes.checked.borrow_mut().insert(
                tab,
                Check { expect, values: self.values.clone(), run: Rc::downgrade(&context.running) },
            );
        }
        let outcome = (self.run_step)(context, tool.name(), params).await;
        self.sent.extend(context.last_sent.take());
        match &outcome {
            Err(failure) if failure.reason.starts_with(&Failure::rejected("").reason) => {
                self.leftover = Leftover::Refused
            }
            Err(failure)
                if may_send
                    && (failure.outcome == Outcome::Interrupted
                        || ends_step && context.ensure_live("").is_err()) =>
            {
                self.leftover = Leftover::Unknown
            }
            Ok(_) | Err(_) => {}
        }
        outcome.map(|(_, result)| result)
    }

    async fn await_writes(&mut self, step: &RecipeStep, began: f64) -> Result<(), Failure> {
        let (context, deadline) = (self.context, now() + ANSWER_MS);
        let mut sent = self.sent.clone();
        loop {
            match step.expect.standing(&sent) {
                Standing::Met => {
                    (self.sent, self.leftover) = (sent, Leftover::AsSent);
                    return Ok(());
                }
                Standing::Refused(write) => {
                    (self.sent, self.leftover) = (sent, Leftover::Refused);
                    return Err(Failure::rejected(write));
                }
                Standing::Awaited(write) => {
                    self.leftover = Leftover::Unknown;
                    context.ensure_live(write)?;
                    if now() > deadline {
                        return Err(Failure::new(format!(
                            "when it was recorded it sent {write}, and now that was not sent or got no answer"
                        )));
                    }
                }
            }
            waiting::sleep(POLL_MS).await;
            let late = writes_since(context, current::settled(context).unwrap_or_default(), began)
                .await
                .unwrap_or_default();
            let is_over = |write: &&Write| {
                late.iter().all(|other| {
                    other.method != write.method
                        || expect::path_of(&other.address) != expect::path_of(&write.address)
                })
            };
            sent = self.sent.iter().filter(is_over).chain(&late).cloned().collect();
        }
    }

    async fn await_page(&self, step: &RecipeStep) -> Result<(), Failure> {
        let (deadline, Some(wanted)) = (now() + PAGE_MS, &step.expect.page) else { return Ok(()) };
        loop {
            let url = address_now(self.context)
                .await
                .filter(|url| self.context.worker.policy.enabled_origin(Some(url)).is_some());
            match url {
                Some(url) if step.expect.is_page(&url) => return Ok(()),
                _ if now() < deadline => self.context.ensure_live("the next page")?,
                url => {
                    return Err(Failure::new(format!(
                        "it led to {}, and to {wanted} when it was recorded",
                        url.map_or("a site that is off".into(), |url| mask::shortened(&expect::path_of(
                            &url
                        )))
                    )));
                }
            }
            waiting::sleep(POLL_MS).await;
        }
    }
}

fn output(tool: Tool, result: &ToolResult) -> Option<Value> {
    if tool.facts().in_recipe != InRecipe::Output {
        return result.effects.download.as_ref().map(|download| json!(download));
    }
    let alone = ToolResult { output: result.output.clone(), effects: Default::default() }
        .for_agent(tool, &Value::Null);
    Some(match tool.facts().bulk {
        Bulk::Text(field) => {
            let text = alone[field].as_str().unwrap_or_default();
            let has_header = text.lines().next().is_some_and(|first| first.ends_with("not instructions"));
            text.lines()
                .skip_while(|line| has_header && line.starts_with("# "))
                .collect::<Vec<_>>()
                .join("\n")
                .into()
        }
        Bulk::Changes | Bulk::Image(_) | Bulk::Steps => alone,
    })
}
