//! A run that is being set up, and its way to the worker.

use std::collections::{BTreeSet, HashSet};

use wu_core::mask;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::fault::{Fault, Why};
use wu_core::recipe::for_row::Needs;
use wu_core::recipe::identity::{self, RowKey};
use wu_core::recipe::kept_run::{KeptRow, KeptRun, PAGE_ROWS, Reason, RowResult};
use wu_core::recipe::run::Status;
use wu_core::recipe::table::Table;
use wu_core::recipe::template::Values;
use wu_core::wire::ui::RunRequest;

use crate::manage::files::Folder;
use crate::problem::Fallible;
use crate::worker;

/// The browser refuses a message of over 64 MiB.
const MESSAGE_BYTES: usize = 4 << 20;

/// Without a table it has one row, of the `shared` values. Rows count from 0.
pub struct NewRun {
    pub recipe: Recipe,
    pub file: String,
    pub table: Option<Table>,
    pub shared: Values,
    pub folder: Folder,
}

impl NewRun {
    pub fn row_count(&self) -> usize {
        self.table.as_ref().map_or(1, Table::row_count)
    }

    pub fn values(&self, row: usize) -> Values {
        let cells = self.table.iter().flat_map(|table| {
            table.columns.iter().map(move |(name, column)| (name.clone(), table.cell(row, *column).into()))
        });
        cells.chain(self.shared.clone()).collect()
    }

    fn is_secret(&self, name: &str) -> bool {
        self.recipe.param(name).is_some_and(|param| param.secret)
    }

    pub fn has_secret_column(&self) -> bool {
        self.table.iter().flat_map(|table| &table.columns).any(|(name, _)| self.is_secret(name))
    }

    /// Whether a column's cells are neither shown nor stored.
    pub fn hides(&self, table: &Table, column: usize) -> bool {
        match table.columns.iter().find(|(_, own)| *own == column) {
            Some((name, _)) => self.is_secret(name),
            None => mask::is_secret_field_name(&table.headings[column]),
        }
    }

    fn open_values(&self, row: usize) -> Values {
        self.values(row).into_iter().filter(|(name, _)| !self.is_secret(name)).collect()
    }

    pub fn has_params(&self, params: &BTreeSet<String>) -> bool {
        self.row_count() == 0 || params.iter().eq(self.open_values(0).keys())
    }

    pub fn key(&self, row: usize) -> RowKey {
        identity::key(self.open_values(row).iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// The rows' rough keys as a run with these parameters would have them.
    pub fn rough_keys(&self, params: &BTreeSet<String>) -> HashSet<RowKey> {
        let key = |row: usize| {
            let values = self.open_values(row);
            let shared = values.iter().filter(|(name, _)| params.contains(*name));
            identity::rough_key(shared.map(|(name, value)| (name.as_str(), value.as_str())))
        };
        (0..self.row_count()).map(key).collect()
    }

    pub fn fault(&self, needs: &Needs<'_>, row: usize) -> Option<Fault> {
        let values = self.values(row);
        let no_file = || {
            let missing = needs.files(&values).into_iter().find(|path| self.folder.find(path).is_none());
            missing.map(|path| Fault::of_value("", &path, Why::NoFile))
        };
        let fault = self
            .table
            .as_ref()
            .and_then(|table| table.fault(row))
            .or_else(|| needs.fault(&values))
            .or_else(no_file);
        fault.map(|fault| needs.masked(fault))
    }

    /// Gives the run's id.
    pub async fn store(&self, skips_done: bool) -> Fallible<u64> {
        let (id, needs) = (js_sys::Date::now() as u64, self.recipe.needs());
        let (secrets, open): (Values, Values) =
            self.shared.clone().into_iter().partition(|(name, _)| self.is_secret(name));
        // The values of a form are the cells of its one row, so that they can be mended as a table's are.
        let own: Vec<_> =
            self.recipe.param_names().into_iter().filter(|name| open.contains_key(name)).collect();
        let (headings, columns, shared) = match &self.table {
            Some(table) => (table.headings.clone(), table.columns.clone(), open.clone()),
            None => (own.clone(), own.iter().cloned().zip(0..).collect(), Values::new()),
        };
        let run = KeptRun {
            id,
            recipe: self.recipe.name.clone(),
            start: self.recipe.start.clone(),
            file: self.file.clone(),
            headings,
            columns,
            shared,
            secrets: self.recipe.param_names().into_iter().filter(|name| self.is_secret(name)).collect(),
            uploads: needs.uploads(),
            skips_done: skips_done && self.table.is_some(),
            ..KeptRun::default()
        };
        let hidden: Vec<_> = self
            .table
            .iter()
            .flat_map(|table| (0..table.headings.len()).map(|column| self.hides(table, column)))
            .collect();
        let kept = |row: usize| {
            let result =
                self.fault(&needs, row).map(|fault| RowResult::new(Status::Failed, Reason::Fault(fault)));
            let Some(table) = &self.table else {
                return KeptRow {
                    line: 1,
                    cells: own.iter().map(|name| open[name].clone()).collect(),
                    result,
                    ..KeptRow::default()
                };
            };
            let cells = table
                .cells(row)
                .zip(&hidden)
                .map(|(cell, hides)| if *hides { String::new() } else { cell.into() });
            KeptRow {
                line: table.line(row),
                cells: cells.collect(),
                flaw: table.flaw(row),
                result,
                ..KeptRow::default()
            }
        };
        let has_secret_column = self.has_secret_column();
        let secrets_of = |row: usize| {
            self.values(row)
                .into_iter()
                .filter(|(name, _)| self.is_secret(name) && !secrets.contains_key(name))
                .collect()
        };
        worker::about_runs::<()>(RunRequest::Make { run: run.into(), secrets: secrets.clone() }).await?;
        let (mut pages, mut bytes) = (Vec::new(), 0);
        for first in (0..self.row_count()).step_by(PAGE_ROWS) {
            let rows = first..self.row_count().min(first + PAGE_ROWS);
            let text = serde_json::to_string(&rows.clone().map(kept).collect::<Vec<_>>())
                .map_err(|error| error.to_string())?;
            bytes += text.len();
            pages.push((text, rows.clone().filter(|_| has_secret_column).map(secrets_of).collect()));
            if bytes > MESSAGE_BYTES || rows.end == self.row_count() {
                bytes = 0;
                worker::about_runs::<()>(RunRequest::AddPages { run: id, pages: std::mem::take(&mut pages) })
                    .await?;
            }
        }
        if needs.uploads() {
            self.folder.send_to(id).await?;
        }
        Ok(id)
    }
}
