//! The runs that the manager keeps, and the one of them that is under way.

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::lock::Mutex;
use webext::storage;
use wu_core::recipe::kept_run::{Counts, KeptRow, KeptRun, PAGE_ROWS};
use wu_core::recipe::template::Values;
use wu_core::wire::ui::RunProgress;

use super::calls::RunningCall;
use super::run_store::{Part, RunStore, json_text, letters};

#[derive(Default)]
pub struct Runs {
    pub store: RunStore,
    pub progress: RefCell<Option<RunProgress>>,
    /// The call of the row that is running.
    pub call: RefCell<Option<Rc<RunningCall>>>,
    changing: Mutex<()>,
}

/// Secrets are kept until the browser closes, and never on disk. Without a page, they are those of every row.
fn secrets_key(run: u64, page: Option<usize>) -> String {
    format!("runSecrets:{run}:{}", page.map(|page| page.to_string()).unwrap_or_default())
}

impl Runs {
    /// The run that is under way.
    pub fn active(&self) -> Option<RunProgress> {
        self.progress.borrow().clone().filter(|progress| !progress.waits_for_sign_in)
    }

    pub async fn change_run(&self, id: u64, change: impl FnOnce(&mut KeptRun)) -> webext::Result<KeptRun> {
        let _turn = self.changing.lock().await;
        let mut run = self.store.run(id).await?;
        change(&mut run);
        self.store.put(&run, &[]).await.map(|()| run)
    }

    pub async fn add_pages(&self, id: u64, pages: Vec<(String, Vec<Values>)>) -> webext::Result<()> {
        let _turn = self.changing.lock().await;
        let (mut run, mut statuses, mut parts) =
            (self.store.run(id).await?, self.store.statuses(id).await?, Vec::new());
        for (text, secrets) in pages {
            let page = statuses.len() / PAGE_ROWS;
            let rows: Vec<KeptRow> = serde_json::from_str(&text).map_err(|error| error.to_string())?;
            statuses.extend(rows.iter().map(KeptRow::status));
            if !secrets.is_empty() {
                self.keep_secrets(id, Some(page), &secrets).await?;
            }
            parts.push((Part::Page(page), text));
        }
        run.counts = Counts::of(&statuses);
        parts.push((Part::Statuses, letters(&statuses)));
        self.store.put(&run, &parts).await
    }

    /// Changes the rows of one page, with their statuses and the run's counts in the same write.
    pub async fn change_page<T>(
        &self,
        id: u64,
        page: usize,
        change: impl FnOnce(&KeptRun, &mut [KeptRow]) -> T,
    ) -> webext::Result<T> {
        let _turn = self.changing.lock().await;
        let (mut run, mut statuses) = (self.store.run(id).await?, self.store.statuses(id).await?);
        let mut rows = self.store.page(id, page).await?;
        let before = rows.clone();
        let outcome = change(&run, &mut rows);
        if rows != before {
            statuses
                .iter_mut()
                .skip(page * PAGE_ROWS)
                .zip(&rows)
                .for_each(|(status, row)| *status = row.status());
            run.counts = Counts::of(&statuses);
            self.store
                .put(&run, &[(Part::Page(page), json_text(&rows)), (Part::Statuses, letters(&statuses))])
                .await?;
        }
        Ok(outcome)
    }

    pub async fn change_row<T>(
        &self,
        id: u64,
        row: usize,
        change: impl FnOnce(&KeptRun, &mut KeptRow) -> T,
    ) -> webext::Result<T> {
        let changed = self
            .change_page(id, row / PAGE_ROWS, |run, rows| Some(change(run, rows.get_mut(row % PAGE_ROWS)?)));
        changed.await?.ok_or_else(|| "the run has no such row".into())
    }

    pub async fn keep_secrets(
        &self,
        run: u64,
        page: Option<usize>,
        secrets: &[Values],
    ) -> webext::Result<()> {
        storage::session().set(&secrets_key(run, page), &secrets).await
    }

    pub async fn secrets(&self, run: u64, page: Option<usize>) -> webext::Result<Vec<Values>> {
        Ok(storage::session().get(&secrets_key(run, page)).await?.unwrap_or_default())
    }

    pub async fn delete(&self, id: u64) -> webext::Result<()> {
        let _turn = self.changing.lock().await;
        let run = self.store.run(id).await?;
        let pages = if run.secrets.is_empty() { 0 } else { run.counts.rows.div_ceil(PAGE_ROWS) };
        for page in (0..pages).map(Some).chain([None]) {
            storage::session().remove(&secrets_key(id, page)).await?;
        }
        self.progress.borrow_mut().take_if(|progress| progress.run == id);
        self.store.delete(id).await
    }
}
