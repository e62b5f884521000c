//! `wu-browser run`: a recipe for one set of values or for each row of a table, one call a row.

mod input;
mod report;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Error, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::run::{Run, Status};
use wu_core::tools::recipe::Ran;
use wu_core::wire::agent::{ClientRequest, RawCall, RunInput};
use wu_core::{Failure, Kind, Tool};

use self::report::Report;
use crate::cli::RunArgs;
use crate::client::Client;
use crate::terminal;

const UNVERIFIED: &str = "unverified: every step passed, and the recipe has no save that can be seen.";

struct Job<'a> {
    client: &'a Client,
    recipe: Recipe,
    args: &'a RunArgs,
    report: Mutex<Option<Report>>,
    progress: ProgressBar,
}

pub async fn run(mut args: RunArgs) -> Result<()> {
    let from_file = input::recipe_in_file(&args.recipe)?;
    let client = Client::start(std::mem::take(&mut args.connection)).await?.with_own_tab();
    let outcome = run_with(&client, &args, from_file).await;
    client.stop().await;
    outcome
}

async fn run_with(client: &Client, args: &RunArgs, from_file: Option<Recipe>) -> Result<()> {
    let recipe = match from_file {
        Some(recipe) => recipe,
        None => client.ask(ClientRequest::Recipes { name: Some(args.recipe.clone()) }).await?,
    };
    let shared = input::shared_values(args, &recipe)?;
    let table = args.csv.as_deref().map(|path| input::table(path, &recipe, &shared)).transpose()?;
    if table.is_none() {
        recipe
            .values(&shared, &Map::new())
            .map_err(|why| anyhow!("{why}. Give each with --set NAME=VALUE, or --csv FILE"))?;
    }
    let total = table.as_ref().map_or(1, |table| table.rows);
    let open = |path| {
        Report::open(path, args.resume, total)
            .with_context(|| format!("Cannot use the report {}", std::path::Path::display(path)))
    };
    let report = args.report.as_deref().map(open).transpose()?;
    let statuses = (1..=total).map(|row| report.as_ref().and_then(|report| report.status(row)));
    let mut run = Run::new(1, statuses.collect(), args.keep_going);
    let progress = ProgressBar::new(run.count(None) as u64);
    progress.set_style(ProgressStyle::with_template("{wide_bar} {pos} of {len} rows, {eta} left")?);
    let job = Job { client, recipe, args, report: Mutex::new(report), progress };

    let mut rows = table.iter().flat_map(|table| table.iter()).chain(table.is_none().then(Map::new)).zip(1..);
    let last = run.last_row().unwrap_or_default();
    while let Some(row) = run.next_row(0.0, f64::INFINITY) {
        let (mut values, _) = rows.find(|(_, number)| *number == row).unwrap_or_default();
        values.extend(shared.clone());
        job.row(&mut run, [row, last], values).await?;
    }
    job.progress.finish_and_clear();
    job.with_report(Report::rewrite)?;
    sum_up(&run, total, args)
}

impl Job<'_> {
    async fn row(&self, run: &mut Run, [row, last]: [usize; 2], values: Map<String, Value>) -> Result<()> {
        let call = RawCall {
            tool: Tool::Recipes.name().into(),
            params: json!({ "op": "run", "name": self.recipe.name, "from": row, "origin": self.args.origin }),
            run: Some(Box::new(RunInput {
                recipe: Some(json!(self.recipe)),
                rows: vec![values],
                total: last,
                waits_for_user: true,
                is_followed: true,
            })),
            ..RawCall::default()
        };
        let may_have_sent = AtomicBool::new(false);
        let before_sending = || {
            self.with_report(|report| report.mark_sending(row))
                .map_err(|error| Failure::new(format!("The report cannot be written: {error:#}")))?;
            may_have_sent.store(true, Ordering::Relaxed);
            Ok(())
        };
        let outcome = self.client.follow(call, &before_sending).await;
        let outcome = outcome.map(|ran| serde_json::from_value::<Ran>(ran).unwrap_or_default());
        let passed = outcome.as_ref().map(|ran| self.recipe.status_when_passed(&ran.outputs));
        let status = run.end_row(passed, may_have_sent.into_inner());
        let reason = match &outcome {
            Ok(ran) if ran.unverified => UNVERIFIED,
            Ok(_) => "",
            Err(failure) => failure.reason.lines().next().unwrap_or_default(),
        };
        self.with_report(|report| report.conclude(row, status, reason))
            .context("The report cannot be written")?;
        self.progress.inc(1);
        self.progress.suspend(|| match outcome {
            Ok(ran) => print_outputs(row, ran),
            Err(failure) => {
                let start =
                    if failure.is(Kind::RecipeStopped) { String::new() } else { format!("Row {row}: ") };
                terminal::warn(&format!("{start}{failure}"));
                Ok(())
            }
        })
    }

    fn with_report(&self, change: impl FnOnce(&mut Report) -> Result<()>) -> Result<()> {
        self.report.lock().map_err(|error| Error::msg(error.to_string()))?.as_mut().map_or(Ok(()), change)
    }
}

fn print_outputs(row: usize, Ran { outputs, moved, unverified, .. }: Ran) -> Result<()> {
    if outputs.is_empty() && moved.is_empty() && !unverified {
        return Ok(());
    }
    let mut line =
        json!({ "row": row, "outputs": outputs.into_iter().map(|output| output.value).collect::<Vec<_>>() });
    if !moved.is_empty() {
        line["moved"] = json!(moved);
    }
    if unverified {
        line["unverified"] = true.into();
    }
    terminal::print(&line.to_string())
}

fn sum_up(run: &Run, total: usize, args: &RunArgs) -> Result<()> {
    let count = |status| run.count(status);
    let kinds = [(Some(Status::Failed), "failed"), (Some(Status::Unknown), "unknown"), (None, "not reached")];
    let others: String = kinds
        .into_iter()
        .filter(|(status, _)| count(*status) > 0)
        .map(|(status, name)| format!(", {} {name}", count(status)))
        .collect();
    let summary = format!("Rows: {} of {} done{others}.", count(Some(Status::Done)), total);
    let advice = match &args.report {
        Some(_) if count(Some(Status::Unknown)) > 0 => {
            " --resume runs the rest, but no unknown row: look for those on the site, and set each to done or failed in the report."
        }
        Some(_) => " --resume runs the rest.",
        None => "",
    };
    ensure!(others.is_empty(), "{summary}{advice}");
    terminal::warn(&summary);
    Ok(())
}
