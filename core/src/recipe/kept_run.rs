//! A run that the manager keeps: its table, and what became of each row. This is a stored format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::document::Recipe;
use super::fault::{Fault, Why};
use super::identity::{self, RowKey};
use super::run::Status;
use super::template::Values;
use crate::edit::FieldChange;
use crate::outline::table::csv_of_cells;
use crate::shown_step::ShownStep;
use crate::{Failure, Kind, Origin};

/// Raise this, and migrate the database, when the stored shape changes.
pub const FORMAT_VERSION: u32 = 1;
/// Rows are stored and read this many at a time, so that a run's memory does not grow with its table.
pub const PAGE_ROWS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct KeptRun {
    /// It is the time at which the run was made, in milliseconds since 1970.
    pub id: u64,
    pub recipe: String,
    /// Where its recipe began. Another recipe may take that one's name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub start: String,
    /// The name of its table's file. It is empty for the one row of a form.
    pub file: String,
    pub headings: Vec<String>,
    /// Each parameter that has a column, with the place of that.
    pub columns: Vec<(String, usize)>,
    /// The values that hold for every row.
    pub shared: Values,
    /// The parameters whose values are not stored. Their cells are empty.
    pub secrets: Vec<String>,
    pub uploads: bool,
    /// It leaves out the rows that another run of its recipe has done.
    pub skips_done: bool,
    /// All its rows have arrived.
    pub is_whole: bool,
    pub counts: Counts,
    /// Why it last ended with rows left.
    pub halt: Option<Halt>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub rows: usize,
    pub done: usize,
    pub failed: usize,
    pub unknown: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Halt {
    /// A failure of this kind would stop every row. The tab shows it.
    By {
        cause: Kind,
        tab: Option<i32>,
    },
    ManyStops,
    /// Its recipe is gone, or takes other values now.
    RecipeChanged,
    /// The browser has restarted, and these are no longer known.
    NeedsSecrets(Vec<String>),
    NoSave,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct KeptRow {
    /// Its number in the sheet.
    pub line: u32,
    pub cells: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flaw: Option<Why>,
    /// Its key as the file has it, once the user has mended a cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_key: Option<RowKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<RowResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rehearsal: Option<Rehearsal>,
    /// When the user last said whether it was saved, in milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled_at: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowResult {
    pub status: Status,
    pub reason: Option<Reason>,
    pub url: Option<String>,
    /// What it kept, by name, and what it read, with no name.
    pub outputs: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reason {
    Fault(Fault),
    Stop(Box<Stopped>),
    /// The browser or its worker ended after the row may have sent something.
    CutOff,
    /// The recipe has no save by which to know.
    Unverified,
    /// The user has looked at the site, and set the status.
    Settled,
    /// Another run has had a row with these values.
    OtherRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stopped {
    pub cause: Kind,
    /// The step, from 1, and what it is. A fill is known by the field that it stopped at.
    pub step: usize,
    pub shown: Option<ShownStep>,
    pub has_sent: bool,
    pub page_says: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rehearsal {
    pub changes: Vec<FieldChange>,
    /// The step by which it would save.
    pub saves: Option<ShownStep>,
    pub stop: Option<Reason>,
    pub unreached: Vec<usize>,
}

/// A row that must not run again, as another run of its recipe hears of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettledRow {
    pub run: u64,
    /// A mended row has two: that of its values now, and that of its file.
    pub keys: Vec<RowKey>,
    pub rough_key: RowKey,
    pub result: RowResult,
}

impl KeptRun {
    /// A row's values, in which the secret ones are empty.
    pub fn values(&self, row: &KeptRow) -> Values {
        let cell = |(name, column): &(String, usize)| {
            (name.clone(), row.cells.get(*column).cloned().unwrap_or_default())
        };
        self.columns.iter().map(cell).chain(self.shared.clone()).collect()
    }

    pub fn key(&self, row: &KeptRow) -> RowKey {
        identity::key(self.values(row).iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// It is made of the values that the recipe still takes.
    pub fn rough_key(&self, row: &KeptRow, params: &[String]) -> RowKey {
        let values = self.values(row);
        let taken = values.iter().filter(|(name, _)| params.contains(name));
        identity::rough_key(taken.map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// The parameters by which its rows are known.
    pub fn open_params(&self) -> BTreeSet<String> {
        let names = self.columns.iter().map(|(name, _)| name).chain(self.shared.keys());
        names.filter(|name| !self.secrets.contains(name)).cloned().collect()
    }

    pub fn is_of(&self, recipe: &Recipe) -> bool {
        self.recipe == recipe.name
            && (self.start.is_empty() || Origin::of(&self.start) == Origin::of(&recipe.start))
    }
}

impl Counts {
    pub fn of(statuses: &[Option<Status>]) -> Self {
        let count = |status| statuses.iter().filter(|own| **own == Some(status)).count();
        Self {
            rows: statuses.len(),
            done: count(Status::Done),
            failed: count(Status::Failed),
            unknown: count(Status::Unknown),
        }
    }

    pub fn waiting(&self) -> usize {
        self.rows - self.done - self.failed - self.unknown
    }

    /// How many rows going on would run.
    pub fn left(&self) -> usize {
        self.rows - self.done - self.unknown
    }
}

impl KeptRow {
    pub fn status(&self) -> Option<Status> {
        self.result.as_ref().map(|result| result.status)
    }

    /// Whether it can run without storing anything twice.
    pub fn is_open(&self) -> bool {
        matches!(self.status(), None | Some(Status::Failed))
    }
}

impl RowResult {
    pub fn new(status: Status, reason: Reason) -> Self {
        Self { status, reason: Some(reason), url: None, outputs: Vec::new() }
    }
}

impl Stopped {
    /// `shown` is the step at which the row stopped, as [`super::document::RecipeStep::shown`] gives it.
    pub fn of(failure: &Failure, mut shown: Vec<ShownStep>) -> Self {
        let stop = failure.stop.as_deref().cloned().unwrap_or_default();
        let is_field = |step: &ShownStep| {
            step.target
                .as_ref()
                .zip(failure.field.as_deref())
                .is_some_and(|(own, field)| own.name.starts_with(field))
        };
        let place = shown
            .iter()
            .position(is_field)
            .or((shown.len() == 1 || stop.has_sent).then(|| shown.len().saturating_sub(1)));
        Self {
            cause: if failure.stop.is_some() { stop.cause } else { failure.kind },
            step: stop.step,
            shown: place.filter(|place| *place < shown.len()).map(|place| shown.swap_remove(place)),
            has_sent: stop.has_sent,
            page_says: failure.page_says.as_deref().map(String::from),
        }
    }
}

/// For each of a table's `keys`, the settled row that it is. Each of a run's rows stands for one row of the table, and a
/// row that is known to be done counts before one that may be.
pub fn settled_before<'a>(keys: &[RowKey], settled: &'a [SettledRow]) -> Vec<Option<&'a SettledRow>> {
    let mut found: Vec<Option<&SettledRow>> = vec![None; keys.len()];
    for of_run in settled.chunk_by(|one, next| one.run == next.run) {
        let by_key = |which: usize| -> Vec<_> {
            of_run.iter().map(|row| (usize::MAX, row.keys.get(which).or(row.keys.first()))).collect()
        };
        let (by_values, by_file) = (identity::places(keys, &by_key(0)), identity::places(keys, &by_key(1)));
        for (row, place) in
            of_run.iter().zip(by_values.into_iter().zip(by_file).map(|(own, first)| own.or(first)))
        {
            if let Some(place) =
                place.filter(|place| found[*place].is_none_or(|other| other.result.status != Status::Done))
            {
                found[place] = Some(row);
            }
        }
    }
    found
}

/// A line of the table that the user saves.
pub fn csv_line(cells: &[String]) -> String {
    csv_of_cells(&cells.iter().map(String::as_str).collect::<Vec<_>>()) + "\r\n"
}
