//! Reads the CSV file that an agent names for a recipe's run.

use serde_json::Value;
use wu_core::catalogue::JobCall;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::table::Table;
use wu_core::tools::recipe::{RecipeOp, Recipes};
use wu_core::wire::agent::RunInput;
use wu_core::{Failure, Tool, ToolCall, limits, text, validate};

use super::uploads::{Folders, read_at_most};

/// More than a call has the time for.
const ROWS_A_CALL: usize = 1_000;

/// Invalid parameters name no file: the worker refuses them.
pub fn run_with_csv(tool: &str, params: &Value) -> Option<Recipes> {
    match validate::tool_call(Tool::from_name(tool).filter(|tool| *tool == Tool::Recipes)?, params).ok()?.call
    {
        ToolCall::Job(JobCall::Recipes(run)) if run.op == RecipeOp::Run && run.csv.is_some() => Some(run),
        _ => None,
    }
}

pub fn rows(folders: &Folders, run: &Recipes, recipe: &Recipe) -> Result<RunInput, Failure> {
    let path = run.csv.as_deref().unwrap_or_default();
    let refuse =
        |why: String| Failure::invalid_params(format!("{} cannot be read: {why}", text::quote(path)));
    let bytes =
        read_at_most(&folders.find(path)?.0, limits::CSV_BYTES).map_err(|error| refuse(error.to_string()))?;
    let table =
        Table::read(&bytes, &recipe.columns(&run.params.clone().unwrap_or_default())).map_err(refuse)?;
    Ok(RunInput {
        rows: table.iter().skip(run.first_row() - 1).take(ROWS_A_CALL).collect(),
        total: table.rows,
        ..RunInput::default()
    })
}
