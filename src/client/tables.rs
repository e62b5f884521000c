//! Reads a run's table, and checks each of its rows before any runs.

use std::path::Path;

use serde_json::{Map, Value};
use wu_core::catalogue::JobCall;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::fault::{Fault, Why};
use wu_core::recipe::for_row::Needs;
use wu_core::recipe::table::{self, Reading, Table};
use wu_core::recipe::template::Values;
use wu_core::tools::recipe::{RecipeOp, Recipes};
use wu_core::wire::agent::RunInput;
use wu_core::{Failure, Tool, ToolCall, limits, text, validate};

use super::uploads::{Folders, read_at_most};

/// More than a call has the time for.
const ROWS_A_CALL: usize = 1_000;
const LISTED_ROWS: usize = 20;

/// A recipe's rows: those of a table, or with none the one that the shared values make. They count from 0.
pub struct Rows<'a> {
    pub table: Option<Table>,
    recipe: &'a Recipe,
    needs: Needs<'a>,
    shared: &'a Map<String, Value>,
}

/// What the check of some rows has found.
#[derive(Default)]
pub struct Findings {
    /// The rows that cannot run.
    pub faults: Vec<(usize, Fault)>,
    pub warnings: Vec<String>,
}

impl<'a> Rows<'a> {
    pub fn read(
        file: Option<(&Path, &Reading)>,
        recipe: &'a Recipe,
        shared: &'a Map<String, Value>,
    ) -> Result<Self, String> {
        let read = |(path, reading)| {
            let (bytes, columns) = (
                read_at_most(path, limits::CSV_BYTES).map_err(|error| error.to_string())?,
                recipe.columns(shared),
            );
            let given: Vec<_> =
                recipe.param_names().into_iter().filter(|name| !columns.contains(name)).collect();
            Table::read(&bytes, &columns, &given, reading).map_err(|error| error.to_string())
        };
        let rows = Self { table: file.map(read).transpose()?, recipe, needs: recipe.needs(), shared };
        recipe.values(&rows.cells(0), shared).map(|_| rows)
    }

    pub fn count(&self) -> usize {
        self.table.as_ref().map_or(1, Table::row_count)
    }

    pub fn cells(&self, row: usize) -> Map<String, Value> {
        self.table.as_ref().map(|table| table.values(row)).unwrap_or_default()
    }

    pub fn values(&self, row: usize) -> Values {
        self.recipe.values(&self.cells(row), self.shared).unwrap_or_default()
    }

    /// As a message names it.
    pub fn name(&self, row: usize) -> String {
        let line = self.table.as_ref().map(|table| format!(" (line {})", table.line(row)));
        format!("row {}{}", row + 1, line.unwrap_or_default())
    }

    pub(super) fn check(&self, rows: impl Iterator<Item = usize>, folders: &Folders) -> Findings {
        let (mut findings, mut doubts) = (Findings::default(), Vec::new());
        for row in rows {
            let values = self.values(row);
            let no_file = || {
                let missing = self.needs.files(&values).into_iter().find(|path| folders.find(path).is_err());
                missing.map(|path| Fault::of_value("", &path, Why::NoFile))
            };
            let fault = self
                .table
                .as_ref()
                .and_then(|table| table.fault(row))
                .or_else(|| self.needs.fault(&values))
                .or_else(no_file);
            doubts.extend(self.needs.doubt(&values).filter(|_| fault.is_none()).map(|doubt| (row, doubt)));
            findings.faults.extend(fault.map(|fault| (row, self.needs.masked(fault))));
        }
        if let Some(table) = &self.table {
            let unused = table.unused();
            findings.warnings.extend(
                (!unused.is_empty())
                    .then(|| format!("The recipe does not use these columns: {}", table::listed(&unused))),
            );
            let repeats = table.repeated_headers.iter().take(LISTED_ROWS);
            findings
                .warnings
                .extend(repeats.map(|line| format!("Line {line} repeats the header, and is left out")));
        }
        findings.warnings.extend(self.lines(&doubts));
        findings
    }

    /// A line for each of the first few.
    pub fn lines(&self, faults: &[(usize, Fault)]) -> Vec<String> {
        let line = |(row, fault): &(usize, Fault)| {
            format!(
                "{}: {fault}{}",
                self.name(*row),
                if fault.why == Why::NoFile { ", in any --files folder" } else { "" }
            )
        };
        let more = faults
            .len()
            .checked_sub(LISTED_ROWS)
            .filter(|more| *more > 0)
            .map(|more| format!("and {more} more rows"));
        faults.iter().take(LISTED_ROWS).map(line).chain(more).collect()
    }
}

/// Invalid parameters name no file: the worker refuses them.
pub fn run_with_csv(tool: &str, params: &Value) -> Option<Recipes> {
    match validate::tool_call(Tool::from_name(tool).filter(|tool| *tool == Tool::Recipes)?, params).ok()?.call
    {
        ToolCall::Job(JobCall::Recipes(run)) if run.op == RecipeOp::Run && run.csv.is_some() => Some(run),
        _ => None,
    }
}

/// The rows of an agent's call.
pub fn input(folders: &Folders, run: &Recipes, recipe: &Recipe) -> Result<RunInput, Failure> {
    let (path, shared) = (run.csv.as_deref().unwrap_or_default(), run.params.clone().unwrap_or_default());
    let reading = Reading { sheet: run.sheet.clone(), ..Reading::default() };
    let rows = Rows::read(Some((&folders.find(path)?.0, &reading)), recipe, &shared)
        .map_err(|why| Failure::invalid_params(format!("{} cannot be read: {why}", text::quote(path))))?;
    let left = run.first_row() - 1..rows.count();
    let Findings { faults, warnings } = rows.check(left.clone(), folders);
    if !faults.is_empty() {
        let lines = rows.lines(&faults).join("\n");
        return Err(Failure::invalid_params(format!(
            "{} has rows that cannot run, so none has run in this call:\n{lines}",
            text::quote(path)
        )));
    }
    Ok(RunInput {
        rows: left.take(ROWS_A_CALL).map(|row| rows.cells(row)).collect(),
        total: rows.count(),
        warnings,
        ..RunInput::default()
    })
}
