//! `wu-browser run`: a recipe for one set of values or for each row of a table, one call a row.

mod input;
mod report;

use std::sync::Mutex;

use anyhow::{Context, Error, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use wu_core::failure::Outcome;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::run;
use wu_core::tools::recipe::Ran;
use wu_core::wire::agent::{ClientRequest, RawCall, RunInput};
use wu_core::{Failure, Tool};

use self::report::{Report, Status};
use crate::cli::RunArgs;
use crate::client::Client;
use crate::terminal;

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
    let mut statuses: Vec<_> =
        (1..=total).map(|row| report.as_ref().and_then(|report| report.status(row))).collect();
    let last = statuses.iter().rposition(Option::is_none).map_or(0, |place| place + 1);
    let progress = ProgressBar::new(statuses.iter().filter(|status| status.is_none()).count() as u64);
    progress.set_style(ProgressStyle::with_template("{wide_bar} {pos} of {len} rows, {eta} left")?);
    let job = Job { client, recipe, args, report: Mutex::new(report), progress };

    let rows = table.iter().flat_map(|table| table.iter()).chain(table.is_none().then(Map::new));
    for ((mut values, row), status) in rows.zip(1..).zip(&mut statuses).filter(|(_, status)| status.is_none())
    {
        values.extend(shared.clone());
        let (ended, goes_on) = job.row(row, last, values).await?;
        *status = Some(ended);
        if !goes_on {
            break;
        }
    }
    job.progress.finish_and_clear();
    job.with_report(Report::rewrite)?;
    sum_up(&statuses, args)
}

impl Job<'_> {
    /// Gives the row's status, and whether the run goes on.
    async fn row(&self, row: usize, last: usize, values: Map<String, Value>) -> Result<(Status, bool)> {
        let call = RawCall {
            tool: Tool::Recipes.name().into(),
            params: json!({ "op": "run", "name": self.recipe.name, "from": row, "origin": self.args.origin }),
            run: Some(Box::new(RunInput {
                recipe: Some(json!(self.recipe)),
                rows: vec![values],
                total: last,
                is_patient: true,
                is_followed: true,
            })),
            ..RawCall::default()
        };
        let may_have_sent = std::sync::atomic::AtomicBool::new(false);
        let before_sending = || {
            self.with_report(|report| report.mark_sending(row))
                .map_err(|error| Failure::new(format!("The report cannot be written: {error:#}")))?;
            may_have_sent.store(true, std::sync::atomic::Ordering::Relaxed);
            Ok(())
        };
        let outcome = self.client.follow(call, &before_sending).await;
        let (status, reason) = match &outcome {
            Ok(_) => (Status::Done, ""),
            Err(failure)
                if run::stored_nothing(failure) || !(run::is_stop(failure) || may_have_sent.into_inner()) =>
            {
                (Status::Failed, first_line(&failure.reason))
            }
            Err(failure) => (Status::Unknown, first_line(&failure.reason)),
        };
        let reason = reason.replace(" 0 rows were done.", "");
        self.with_report(|report| report.conclude(row, status, &reason))?;
        self.progress.inc(1);
        self.progress.suspend(|| match outcome {
            Ok(ran) => print_outputs(row, serde_json::from_value(ran)?).map(|()| (status, true)),
            Err(failure) => {
                // Whatever is not about the row would fail every other row too.
                let goes_on =
                    self.args.keep_going && run::is_stop(&failure) && failure.outcome != Outcome::Denied;
                let reason = if run::is_stop(&failure) { reason } else { format!("Row {row}: {reason}") };
                terminal::warn(&Failure { reason, ..failure }.to_string());
                Ok((status, goes_on))
            }
        })
    }

    fn with_report(&self, change: impl FnOnce(&mut Report) -> Result<()>) -> Result<()> {
        self.report.lock().map_err(|error| Error::msg(error.to_string()))?.as_mut().map_or(Ok(()), change)
    }
}

fn first_line(reason: &str) -> &str {
    reason.lines().next().unwrap_or_default()
}

fn print_outputs(row: usize, Ran { outputs, moved, .. }: Ran) -> Result<()> {
    if outputs.is_empty() && moved.is_empty() {
        return Ok(());
    }
    let mut line =
        json!({ "row": row, "outputs": outputs.into_iter().map(|output| output.value).collect::<Vec<_>>() });
    if !moved.is_empty() {
        line["moved"] = json!(moved);
    }
    terminal::print(&line.to_string())
}

fn sum_up(statuses: &[Option<Status>], args: &RunArgs) -> Result<()> {
    let count = |wanted| statuses.iter().filter(|status| **status == wanted).count();
    let kinds = [(Some(Status::Failed), "failed"), (Some(Status::Unknown), "unknown"), (None, "not reached")];
    let others: String = kinds
        .into_iter()
        .filter(|(status, _)| count(*status) > 0)
        .map(|(status, name)| format!(", {} {name}", count(status)))
        .collect();
    let summary = format!("Rows: {} of {} done{others}.", count(Some(Status::Done)), statuses.len());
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
