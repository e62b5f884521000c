//! What `wu-browser run` prints.

use anyhow::{Result, ensure};
use serde_json::json;
use wu_core::recipe::run::{Run, Status};
use wu_core::tools::recipe::{Ran, Rehearsed};

use crate::cli::RunArgs;
use crate::terminal;

pub fn of_row(row: usize, Ran { outputs, moved, unverified, kept, .. }: Ran) -> Result<()> {
    if outputs.is_empty() && moved.is_empty() && !unverified && kept.is_empty() {
        return Ok(());
    }
    let mut line =
        json!({ "row": row, "outputs": outputs.into_iter().map(|output| output.value).collect::<Vec<_>>() });
    if !moved.is_empty() {
        line["moved"] = json!(moved);
    }
    if let Some(kept) = kept.first() {
        line["kept"] = json!(kept.values);
    }
    if unverified {
        line["unverified"] = true.into();
    }
    terminal::print(&line.to_string())
}

/// `name` is the row's.
pub fn of_rehearsal(
    name: &str,
    Rehearsed { changes, presses, stops, unreached, .. }: &Rehearsed,
) -> Result<()> {
    let steps: Vec<_> = unreached.iter().map(usize::to_string).collect();
    let ends = [
        presses.as_ref().map(|element| format!("It would save with the {element}.")),
        stops.as_ref().map(|why| format!("It would stop at {why}")),
        (!steps.is_empty()).then(|| {
            format!("These steps come after something is sent, and were not tried: {}.", steps.join(", "))
        }),
    ];
    let lines: String =
        changes.iter().cloned().chain(ends.into_iter().flatten()).map(|line| format!("\n  {line}")).collect();
    terminal::print(&format!("{name}{lines}"))
}

/// It fails unless every row is done. In a rehearsal, a row that would stop counts as failed.
pub fn sum_up(run: &Run, total: usize, earlier: usize, args: &RunArgs) -> Result<()> {
    let count = |status| run.count(status);
    let failed = if args.dry_run { "would stop" } else { "failed" };
    let kinds = [(Some(Status::Failed), failed), (Some(Status::Unknown), "unknown"), (None, "not reached")];
    let others: String = kinds
        .into_iter()
        .filter(|(status, _)| count(*status) > 0)
        .map(|(status, name)| format!(", {} {name}", count(status)))
        .collect();
    let done = count(Some(Status::Done));
    let summary = match earlier {
        _ if args.dry_run => format!(
            "Rehearsed, and nothing was saved. Rows: {} of {} would be sent{others}.",
            done - earlier,
            total - earlier
        ),
        0 => format!("Rows: {done} of {total} done{others}."),
        _ => format!("Rows: {done} of {total} done{others}. Done before this run: {earlier}."),
    };
    let advice = match &args.report {
        _ if args.dry_run => "",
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
