//! Keeps a run from doing a row that another run of its recipe has done.

use std::collections::HashSet;

use wu_core::recipe::document::Recipe;
use wu_core::recipe::kept_run::{self, KeptRow, KeptRun, PAGE_ROWS, Reason, RowResult, SettledRow};
use wu_core::recipe::run::Status;

use crate::worker::Worker;

/// The rows of tables that must not run again, run by run.
pub async fn settled(
    worker: &Worker,
    recipe: &Recipe,
    except: Option<u64>,
) -> webext::Result<Vec<SettledRow>> {
    let (store, params, mut found) = (&worker.runs.store, recipe.param_names(), Vec::new());
    let is_other =
        |run: &&KeptRun| run.is_of(recipe) && Some(run.id) != except && !run.file.is_empty() && run.is_whole;
    for run in store.all().await?.iter().filter(is_other) {
        // The user has said that this run's rows are to be done again, so what earlier runs did for them no longer counts.
        // That takes more than a rehearsal.
        let (mut again, does_again) =
            (HashSet::new(), !run.skips_done && run.counts.done + run.counts.unknown > 0);
        for page in (0..run.counts.rows.div_ceil(PAGE_ROWS)).filter(|_| does_again) {
            again.extend(store.page(run.id, page).await?.iter().map(|row| run.key(row)));
        }
        found.retain(|row: &SettledRow| !row.keys.iter().any(|key| again.contains(key)));
        let statuses = store.statuses(run.id).await?;
        let has_any = |(_, of_page): &(usize, &[Option<Status>])| {
            of_page.iter().any(|status| matches!(status, Some(Status::Done | Status::Unknown)))
        };
        for (page, _) in statuses.chunks(PAGE_ROWS).enumerate().filter(has_any) {
            let settled = |row: KeptRow| {
                let keys = [run.key(&row)].into_iter().chain(row.first_key.clone()).collect();
                Some(SettledRow {
                    run: run.id,
                    keys,
                    rough_key: run.rough_key(&row, &params),
                    result: row.result.filter(|result| result.status != Status::Failed)?,
                })
            };
            found.extend(store.page(run.id, page).await?.into_iter().filter_map(settled));
        }
    }
    Ok(found)
}

/// Gives the run's open rows the status that rows of the same values have in other runs.
pub async fn catch_up(worker: &Worker, run: &KeptRun, recipe: &Recipe) -> webext::Result<()> {
    let others = if run.skips_done { settled(worker, recipe, Some(run.id)).await? } else { Vec::new() };
    if others.is_empty() {
        return Ok(());
    }
    let (mut open, mut keys) = (Vec::new(), Vec::new());
    for page in 0..run.counts.rows.div_ceil(PAGE_ROWS) {
        for (place, row) in (page * PAGE_ROWS..).zip(worker.runs.store.page(run.id, page).await?) {
            // Those that are settled here come first, since the other run's row may be that very one.
            if row.is_open() { open.push((place, run.key(&row))) } else { keys.push(run.key(&row)) }
        }
    }
    let own_count = keys.len();
    keys.extend(open.iter().map(|(_, key)| key.clone()));
    let found = kept_run::settled_before(&keys, &others).into_iter().skip(own_count);
    let found: Vec<_> =
        open.iter().zip(found).filter_map(|((place, _), other)| Some((*place, other?))).collect();
    for of_page in found.chunk_by(|(one, _), (next, _)| one / PAGE_ROWS == next / PAGE_ROWS) {
        let carry = |_: &KeptRun, rows: &mut [KeptRow]| {
            for (place, other) in of_page {
                let row = &mut rows[place % PAGE_ROWS];
                let is_users_word =
                    row.result.as_ref().is_some_and(|own| own.reason == Some(Reason::Settled));
                // The user's word is not about an attempt that came after it.
                let is_newer = other.result.reason != Some(Reason::OtherRun)
                    && row.settled_at.is_some_and(|at| other.run > at);
                if other.result.status == Status::Done || !is_users_word || is_newer {
                    row.result = Some(RowResult { reason: Some(Reason::OtherRun), ..other.result.clone() });
                }
            }
        };
        worker.runs.change_page(run.id, of_page[0].0 / PAGE_ROWS, carry).await?;
    }
    Ok(())
}
