//! What the manager does with its runs. They live here, so that one goes on when the manager is closed.

mod earlier;
mod play;

use serde_json::{Value, json};
use wu_core::Failure;
use wu_core::recipe::kept_run::{Counts, KeptRow, KeptRun, PAGE_ROWS, Reason, RowResult};
use wu_core::recipe::run::Status;
use wu_core::recipe::template::Values;
use wu_core::wire::ui::{RowsPage, RunRequest};

use crate::questions;
use crate::state::run_store::{Part, json_text};
use crate::worker::Worker;

/// It gives null for a request that changes something.
pub async fn answer(worker: &'static Worker, request: RunRequest) -> webext::Result<Value> {
    let runs = &worker.runs;
    let ensure_idle = |run: u64, row: Option<usize>| match runs.active() {
        Some(active) if active.run == run && (row.is_none() || active.row == row) => {
            Err("it is running".to_owned())
        }
        _ => Ok(()),
    };
    match request {
        RunRequest::List => return Ok(json!(list(worker).await?)),
        RunRequest::Settled { recipe } => {
            return Ok(json!(earlier::settled(worker, &worker.recipes.get(&recipe).await?, None).await?));
        }
        RunRequest::WantedFiles { run } => return Ok(json!(wanted_files(worker, run).await?)),
        RunRequest::Rows { run, statuses, skip, count } => {
            return Ok(json!(rows(worker, run, &statuses, [skip, count]).await?));
        }
        RunRequest::Make { run, secrets } => make(worker, *run, secrets).await?,
        RunRequest::AddPages { run, pages } => runs.add_pages(run, pages).await?,
        RunRequest::AddFile { run, file } => {
            runs.store.put(&runs.store.run(run).await?, &[(Part::File(&file.path), json_text(&file))]).await?
        }
        RunRequest::Start { run, rehearses, secrets } => play::start(worker, run, rehearses, secrets).await?,
        RunRequest::Stop => stop(worker),
        RunRequest::Mend { run, row, column, text } => {
            ensure_idle(run, Some(row))?;
            runs.change_row(run, row, |run, row| mend(run, row, column, text)).await??
        }
        RunRequest::Settle { run, row, status } => {
            ensure_idle(run, Some(row))?;
            let settle = |_: &KeptRun, row: &mut KeptRow| {
                let unknown = row.result.take_if(|result| result.status == Status::Unknown);
                row.settled_at = unknown.as_ref().map(|_| js_sys::Date::now() as u64).or(row.settled_at);
                row.result = row.result.take().or(unknown.map(|result| RowResult {
                    status,
                    reason: Some(Reason::Settled),
                    ..result
                }));
            };
            runs.change_row(run, row, settle).await?
        }
        RunRequest::ShowTab { tab } => questions::show_tab(tab).await?,
        RunRequest::Delete { run } => {
            ensure_idle(run, None)?;
            runs.delete(run).await?
        }
    }
    Ok(Value::Null)
}

/// The row that is running is `unknown` on disk, in case it is cut off. Here it counts as waiting.
async fn list(worker: &Worker) -> webext::Result<Vec<KeptRun>> {
    let mut runs: Vec<_> =
        worker.runs.store.all().await?.into_iter().rev().filter(|run| run.is_whole).collect();
    if let Some(active) = worker.runs.active()
        && let Some(run) = runs.iter_mut().find(|run| run.id == active.run)
    {
        let mut statuses = worker.runs.store.statuses(run.id).await?;
        active.row.and_then(|row| statuses.get_mut(row)?.take_if(|status| *status == Status::Unknown));
        run.counts = Counts::of(&statuses);
    }
    Ok(runs)
}

async fn make(worker: &Worker, run: KeptRun, secrets: Values) -> webext::Result<()> {
    // A page that was closed while it sent a table leaves a part of a run behind.
    for half in worker.runs.store.all().await?.iter().filter(|other| !other.is_whole) {
        worker.runs.delete(half.id).await?;
    }
    worker.runs.keep_secrets(run.id, None, &[secrets]).await?;
    let run = KeptRun { is_whole: false, counts: Counts::default(), ..run };
    worker.runs.store.put(&run, &[(Part::Statuses, String::new())]).await
}

fn stop(worker: &Worker) {
    let mut progress = worker.runs.progress.borrow_mut();
    progress.take_if(|progress| progress.waits_for_sign_in);
    if progress.as_mut().is_some_and(|progress| std::mem::replace(&mut progress.is_stopping, true)) {
        worker.runs.call.borrow().iter().for_each(|call| call.stop(Failure::cancelled()));
    }
}

/// A row that may be stored keeps its values, since it is known by them.
fn mend(run: &KeptRun, row: &mut KeptRow, column: usize, text: String) -> webext::Result<()> {
    let is_open_column = run.columns.iter().any(|(name, own)| *own == column && !run.secrets.contains(name));
    if !row.is_open() || !is_open_column {
        return Err("that cell cannot be changed".into());
    }
    let key = run.key(row);
    row.first_key.get_or_insert(key);
    row.cells.resize(row.cells.len().max(column + 1), String::new());
    (row.cells[column], row.flaw, row.rehearsal) = (text, None, None);
    // The user's word that it was not saved still counts against another run's doubt.
    row.result.take_if(|result| result.reason != Some(Reason::Settled));
    Ok(())
}

async fn rows(
    worker: &Worker,
    run: u64,
    wanted: &[Option<Status>],
    [skip, count]: [usize; 2],
) -> webext::Result<RowsPage> {
    let statuses = worker.runs.store.statuses(run).await?;
    let places =
        || (0..statuses.len()).filter(|place| wanted.is_empty() || wanted.contains(&statuses[*place]));
    let (shown, mut rows): (Vec<_>, _) = (places().skip(skip).take(count).collect(), Vec::new());
    for of_page in shown.chunk_by(|one, next| one / PAGE_ROWS == next / PAGE_ROWS) {
        let page = worker.runs.store.page(run, of_page[0] / PAGE_ROWS).await?;
        rows.extend(of_page.iter().filter_map(|place| Some((*place, page.get(place % PAGE_ROWS)?.clone()))));
    }
    Ok(RowsPage { rows, total: places().count() })
}

async fn wanted_files(worker: &Worker, id: u64) -> webext::Result<Vec<String>> {
    let run = worker.runs.store.run(id).await?;
    let (recipe, mut paths) = (worker.recipes.get(&run.recipe).await?, std::collections::BTreeSet::new());
    let needs = recipe.needs();
    for page in 0..run.counts.rows.div_ceil(PAGE_ROWS) {
        let rows = worker.runs.store.page(id, page).await?;
        paths.extend(rows.iter().filter(|row| row.is_open()).flat_map(|row| needs.files(&run.values(row))));
    }
    Ok(paths.into_iter().collect())
}
