//! Saves a run's table with its results, as a CSV file that a spreadsheet opens.

use js_sys::Array;
use wu_core::recipe::kept_run::{KeptRow, KeptRun, csv_line};
use wu_core::recipe::template::key;
use wu_core::wire::ui::{RowsPage, RunRequest};

use crate::i18n::{say, say_with};
use crate::manage::files;
use crate::problem::Fallible;
use crate::wording::runs;
use crate::worker;

const ROWS_A_REQUEST: usize = 2_000;

pub async fn save(run: KeptRun) -> Fallible {
    let mut rows = Vec::new();
    while rows.len() < run.counts.rows {
        let request =
            RunRequest::Rows { run: run.id, statuses: Vec::new(), skip: rows.len(), count: ROWS_A_REQUEST };
        let page: RowsPage = worker::about_runs(request).await?;
        if page.rows.is_empty() {
            break;
        }
        rows.extend(page.rows.into_iter().map(|(_, row)| row));
    }
    let mut outputs: Vec<&String> = Vec::new();
    for (name, _) in rows.iter().flat_map(|row| &row.result).flat_map(|result| &result.outputs) {
        outputs.extend((!outputs.contains(&name)).then_some(name));
    }
    // The file can be picked as a table again, so none of its own columns may be named like one of the table's.
    let own = [say("sheetRow"), say("status"), say("whatHappened"), say("page")].into_iter();
    let own = own
        .chain(outputs.iter().map(|name| if name.is_empty() { say("whatWasRead") } else { (*name).clone() }));
    let own = own.map(|name| {
        if run.headings.iter().any(|other| key(other) == key(&name)) {
            say_with("ofTheRun", &[&name])
        } else {
            name
        }
    });
    let lines = Array::of1(
        &format!("\u{feff}{}", csv_line(&run.headings.iter().cloned().chain(own).collect::<Vec<_>>())).into(),
    );
    for row in &rows {
        lines.push(&csv_line(&cells(&run, row, &outputs)).into());
    }
    let stem = run.file.rsplit_once('.').map_or(run.recipe.as_str(), |(stem, _)| stem);
    files::save(&format!("{}.csv", say_with("resultsFile", &[stem])), "text/csv", &lines)
}

fn cells(run: &KeptRun, row: &KeptRow, outputs: &[&String]) -> Vec<String> {
    let mut cells = row.cells.clone();
    cells.resize(run.headings.len(), String::new());
    let rehearsed = row
        .rehearsal
        .iter()
        .flat_map(|told| told.changes.iter().map(runs::of_change).chain([runs::of_rehearsal(told)]));
    let story = row.result.iter().map(runs::of_result).chain(rehearsed).collect::<Vec<_>>().join("\n");
    let url = row.result.as_ref().and_then(|result| result.url.clone()).unwrap_or_default();
    let output = |wanted: &&String| {
        let own = row.result.iter().flat_map(|result| &result.outputs).filter(|(name, _)| name == *wanted);
        own.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join("\n")
    };
    cells.extend(
        [row.line.to_string(), runs::of_status(row.status()), story, url]
            .into_iter()
            .chain(outputs.iter().map(output)),
    );
    cells
}
