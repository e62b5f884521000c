//! What a run is given: its recipe and its values, all checked before any row runs.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde_json::{Map, Value};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::table::Table;
use wu_core::recipe::template::key;
use wu_core::{limits, text};

use crate::cli::RunArgs;
use crate::client::read_at_most;
use crate::home;

/// None for a name, which only the browser can look up.
pub fn recipe_in_file(named: &str) -> Result<Option<Recipe>> {
    let path = home::with_home_expanded(Path::new(named))?;
    if !named.contains(['/', '\\']) && !named.to_lowercase().ends_with(".json") && !path.is_file() {
        return Ok(None);
    }
    let read = || Recipe::from_bytes(&read_at_most(&path, limits::RECIPE_BYTES)?).map_err(Error::msg);
    read().map(Some).with_context(|| format!("Cannot run {}", path.display()))
}

/// The values of `--set` and `--set-env`.
pub fn shared_values(args: &RunArgs, recipe: &Recipe) -> Result<Map<String, Value>> {
    let from_environment = |(name, variable): &(String, String)| {
        std::env::var(variable.trim())
            .map(|value| (name.clone(), value))
            .map_err(|_| anyhow!("--set-env {name}: the variable that it names is not set"))
    };
    let mut values = Map::new();
    for given in args.set.iter().cloned().map(Ok).chain(args.set_env.iter().map(from_environment)) {
        let (name, value) = given?;
        let param = recipe.params.iter().find(|param| key(&param.name) == key(&name));
        let param = param.with_context(|| {
            format!(
                "The recipe has no parameter {}. It takes: {}",
                text::quote(&name),
                recipe.param_names().join(", ")
            )
        })?;
        ensure!(
            values.insert(param.name.clone(), value.into()).is_none(),
            "{} is set twice",
            text::quote(&name)
        );
    }
    Ok(values)
}

pub fn table(path: &Path, recipe: &Recipe, shared: &Map<String, Value>) -> Result<Table> {
    let read =
        || Table::read(&read_at_most(path, limits::CSV_BYTES)?, &recipe.columns(shared)).map_err(Error::msg);
    read().with_context(|| format!("Cannot read {}", path.display()))
}
