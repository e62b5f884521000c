//! Runs or rehearses the rows that a kept run has left, one call a row.

use serde_json::{Map, Value, json};
use wu_core::catalogue::{JobOutput, Output};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::fault::{Fault, Why};
use wu_core::recipe::for_row::Needs;
use wu_core::recipe::kept_run::{Halt, KeptRow, KeptRun, PAGE_ROWS, Reason, Rehearsal, RowResult, Stopped};
use wu_core::recipe::run::{Run, Status, is_rows_own};
use wu_core::recipe::table;
use wu_core::recipe::template::Values;
use wu_core::shown_step::ShownStep;
use wu_core::tools::recipe::{Ran, RecipeDone};
use wu_core::wire::agent::{RunInput, UploadedFile};
use wu_core::wire::ui::RunProgress;
use wu_core::{Failure, Kind, Tool, text};

use super::earlier;
use crate::job::{Caller, Job};
use crate::jobs;
use crate::state::run_store::Part;
use crate::tabs::current;
use crate::waiting::now;
use crate::worker::Worker;
use crate::writes::hold;

/// So many rows in a row that stop mean that something is wrong with the site, and not with them.
const MOST_STOPS: usize = 10;
const OUTPUT_CHARS: usize = 2_000;

/// One go at a run, from its start or from Go on.
struct Playing {
    worker: &'static Worker,
    run: KeptRun,
    recipe: Recipe,
    rehearses: bool,
    /// It names the run's tab, and what the user has allowed for it.
    session: String,
}

pub async fn start(worker: &'static Worker, id: u64, rehearses: bool, secrets: Values) -> webext::Result<()> {
    let runs = &worker.runs;
    let run = runs.change_run(id, |run| (run.is_whole, run.halt) = (true, None)).await?;
    if !secrets.is_empty() {
        runs.keep_secrets(id, None, &[secrets]).await?;
    }
    if runs.active().is_some() {
        return Err("another run is under way".into());
    }
    let (recipe, total) = (run.recipe.clone(), run.counts.left());
    let progress = RunProgress {
        run: id,
        recipe,
        rehearses,
        passed: 0,
        total,
        row: None,
        is_stopping: false,
        waits_for_sign_in: false,
    };
    runs.progress.replace(Some(progress));
    worker.spawn("keep a run", async move {
        let session = format!("manager-{}", now());
        let halt = match worker.recipes.get(&run.recipe).await {
            Ok(recipe) if !run.is_of(&recipe) => Ok(Some(Halt::RecipeChanged)),
            Ok(recipe) if rehearses && !recipe.has_save() => Ok(Some(Halt::NoSave)),
            Ok(recipe) => Playing { worker, run, recipe, rehearses, session: session.clone() }.play().await,
            Err(_) => Ok(Some(Halt::RecipeChanged)),
        };
        hold::end_run(worker, &session);
        let waits_for_sign_in = matches!(halt, Ok(Some(Halt::By { cause: Kind::SignedOut, .. })));
        let stored = runs.change_run(id, |run| run.halt = halt.clone().unwrap_or_default()).await;
        let waiting = runs.progress.take().filter(|_| waits_for_sign_in);
        runs.progress.replace(waiting.map(|progress| RunProgress {
            waits_for_sign_in,
            row: None,
            ..progress
        }));
        worker.news.announce();
        halt.and(stored).map(drop)
    });
    Ok(())
}

impl Playing {
    async fn play(&self) -> webext::Result<Option<Halt>> {
        let (runs, id, needs) = (&self.worker.runs, self.run.id, self.recipe.needs());
        earlier::catch_up(self.worker, &self.run, &self.recipe).await?;
        let statuses = runs
            .store
            .statuses(id)
            .await?
            .into_iter()
            .map(|status| status.filter(|status| *status != Status::Failed));
        let (mut course, mut stops) = (Run::new(0, statuses.collect(), true), 0);
        let (total, last) = (course.count(None), course.last_row().unwrap_or_default());
        for passed in 0.. {
            let is_stopping = runs.active().is_none_or(|progress| progress.is_stopping);
            let Some(place) = course.next_row(0.0, f64::INFINITY).filter(|_| !is_stopping) else { break };
            runs.progress
                .borrow_mut()
                .iter_mut()
                .for_each(|own| (own.passed, own.total, own.row) = (passed, total, Some(place)));
            self.worker.news.announce();
            let row = runs.change_row(id, place, |_, row| row.clone()).await?;
            let values = match self.values(place, &row).await? {
                Ok(values) => values,
                Err(halt) => return Ok(Some(halt)),
            };
            let files = match self.files_or_fault(&needs, &row, &values).await {
                Ok(files) => files,
                Err(fault) => {
                    let result = RowResult::new(Status::Failed, Reason::Fault(fault));
                    runs.change_row(id, place, |_, row| (row.result, row.rehearsal) = (Some(result), None))
                        .await?;
                    continue;
                }
            };
            let input = RunInput {
                // The stored one may be replaced meanwhile, and the user's yes was to this one.
                recipe: Some(json!(self.recipe)),
                rows: vec![as_json(&values)],
                total: last + 1,
                left: Some(total - passed),
                waits_for_user: true,
                ..RunInput::default()
            };
            let (outcome, tab) = self.call(place, input, files).await;
            let conclude =
                |_: &KeptRun, kept: &mut KeptRow| self.conclude(kept, row.result, &values, &outcome);
            runs.change_row(id, place, conclude).await?;
            stops = if outcome.is_ok() { 0 } else { stops + 1 };
            match outcome {
                Err(failure) if !is_rows_own(&failure) => {
                    let cause = failure.stop.map_or(failure.kind, |stop| stop.cause);
                    return Ok((cause != Kind::Cancelled).then_some(Halt::By { cause, tab }));
                }
                _ if stops >= MOST_STOPS && place < last => return Ok(Some(Halt::ManyStops)),
                _ => {}
            }
        }
        Ok(None)
    }

    async fn values(&self, place: usize, row: &KeptRow) -> webext::Result<Result<Values, Halt>> {
        let (runs, mut values) = (&self.worker.runs, self.run.values(row));
        if !self.run.secrets.is_empty() {
            let own =
                runs.secrets(self.run.id, Some(place / PAGE_ROWS)).await?.into_iter().nth(place % PAGE_ROWS);
            let secrets: Values =
                runs.secrets(self.run.id, None).await?.into_iter().chain(own).flatten().collect();
            let lost: Vec<_> =
                self.run.secrets.iter().filter(|name| !secrets.contains_key(*name)).cloned().collect();
            if !lost.is_empty() {
                return Ok(Err(Halt::NeedsSecrets(lost)));
            }
            values.extend(secrets);
        }
        Ok(self.recipe.values(&as_json(&values), &Map::new()).map_err(|_| Halt::RecipeChanged))
    }

    async fn files_or_fault(
        &self,
        needs: &Needs<'_>,
        row: &KeptRow,
        values: &Values,
    ) -> Result<Vec<UploadedFile>, Fault> {
        let cells =
            self.run.columns.iter().filter_map(|(name, _)| Some((name.as_str(), values.get(name)?.as_str())));
        let fault =
            row.flaw.map(Fault::of_row).or_else(|| table::spoilt(cells)).or_else(|| needs.fault(values));
        fault.map_or(Ok(()), |fault| Err(needs.masked(fault)))?;
        let mut files = Vec::new();
        for path in needs.files(values) {
            let file = self.worker.runs.store.part(self.run.id, Part::File(&path)).await;
            files.push(file.map_err(|_| Fault::of_value("", &path, Why::NoFile))?);
        }
        Ok(files)
    }

    /// It comes with the tab in which the row ended.
    async fn call(
        &self,
        place: usize,
        input: RunInput,
        files: Vec<UploadedFile>,
    ) -> (Result<Ran, Failure>, Option<i32>) {
        let worker = self.worker;
        let job = Job {
            kept_row: Some((self.run.id, place)),
            ..Job::new(worker, Caller::User { session: self.session.clone() }, input)
        };
        job.running.files.replace(files);
        worker.runs.call.replace(Some(job.running.clone()));
        let mut params = json!({ "op": "run", "name": self.recipe.name, "from": place + 1 });
        params
            .as_object_mut()
            .into_iter()
            .for_each(|params| params.extend(self.rehearses.then(|| ("dryRun".into(), true.into()))));
        let report = jobs::call(&job, Tool::Recipes.name(), params, None).await;
        worker.runs.call.take();
        let tab = current::settled(&if self.rehearses { job.rehearsing() } else { job });
        let ran = report.outcome.map(|result| match result.output {
            Output::Job(JobOutput::Recipes(RecipeDone::Ran(ran))) => {
                let rehearsed = ran.rehearsed.clone();
                Ran { rehearsed, ..report.secrets.hidden(&*ran).unwrap_or_default() }
            }
            _ => Ran::default(),
        });
        (ran, tab)
    }

    /// `before` is the row's result from before it ran. It is `unknown` by now if it may have sent something.
    fn conclude(
        &self,
        row: &mut KeptRow,
        before: Option<RowResult>,
        values: &Values,
        outcome: &Result<Ran, Failure>,
    ) {
        let shown = |step: usize| {
            let step = step.checked_sub(1).and_then(|place| self.recipe.steps.get(place));
            step.map(|step| step.shown(&self.recipe.shown_values(values))).unwrap_or_default()
        };
        let stopped = |failure: &Failure| {
            Reason::Stop(
                Stopped::of(failure, shown(failure.stop.as_ref().map_or(0, |stop| stop.step))).into(),
            )
        };
        match outcome {
            Ok(ran) if self.rehearses => {
                row.rehearsal = ran.rehearsed.first().map(|told| Rehearsal {
                    changes: told.edits.clone(),
                    saves: told.saving_step.and_then(|step| shown(step).pop()).map(|recorded| ShownStep {
                        target: told.pressed.clone().or(recorded.target),
                        ..recorded
                    }),
                    stop: told.failure.as_ref().map(stopped),
                    unreached: told.unreached.clone(),
                });
                // Its fault, such as a missing file, has been mended.
                row.result.take_if(|result| matches!(result.reason, Some(Reason::Fault(_))));
            }
            Err(_) if self.rehearses => {}
            Ok(ran) => {
                let kept = ran.kept.iter().flat_map(|kept| kept.values.clone());
                let read = ran.outputs.iter().map(|output| {
                    let text = output.value.as_str().map_or_else(|| output.value.to_string(), String::from);
                    (String::new(), text::cut(&text, OUTPUT_CHARS).into())
                });
                let status = self.recipe.status_when_passed(&ran.outputs);
                let reason = (status == Status::Unknown).then_some(Reason::Unverified);
                (row.result, row.rehearsal) = (
                    Some(RowResult {
                        status,
                        reason,
                        url: ran.url.clone(),
                        outputs: kept.chain(read).collect(),
                    }),
                    None,
                );
            }
            Err(failure) => {
                let status = Status::after(failure, row.status() == Some(Status::Unknown));
                let stop = failure.stop.as_deref().cloned().unwrap_or_default();
                // A row that was only in the way of a pause or a sign-out has not failed, and waits as before.
                row.result = match status {
                    Status::Failed if !is_rows_own(failure) && stop.cause != Kind::SendingBlocked => before,
                    status => Some(RowResult {
                        status,
                        reason: Some(stopped(failure)),
                        url: stop.url,
                        outputs: stop.kept,
                    }),
                };
                row.rehearsal = None;
            }
        }
    }
}

fn as_json(values: &Values) -> Map<String, Value> {
    values.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect()
}
