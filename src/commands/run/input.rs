//! What a run is given: its recipe and its values, all checked before any row runs.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde_json::{Map, Value};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::table::Reading;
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

/// The names and values of `--set` and `--set-env`.
pub fn given_values(args: &RunArgs) -> impl Iterator<Item = Result<(String, String)>> {
    let from_environment = |(name, variable): &(String, String)| {
        std::env::var(variable.trim())
            .map(|value| (name.clone(), value))
            .map_err(|_| anyhow!("--set-env {name}: the variable that it names is not set"))
    };
    args.set.iter().cloned().map(Ok).chain(args.set_env.iter().map(from_environment))
}

/// The same, by the parameters that they are for.
pub fn shared_values(
    args: &RunArgs,
    recipe: &Recipe,
    sign_in: Option<&Recipe>,
) -> Result<Map<String, Value>> {
    let mut values = Map::new();
    for given in given_values(args) {
        let (name, value) = given?;
        let own = sign_in.and_then(|sign_in| sign_in.sign_in_param(recipe, &name));
        let param =
            own.map_or_else(|| param_name(recipe, &name), |param| Ok(format!("signIn.{}", param.name)));
        let param = param.map_err(|error| match sign_in {
            Some(sign_in) => anyhow!("{error}. Its sign-in takes: {}", sign_in.param_names().join(", ")),
            None => error,
        })?;
        ensure!(values.insert(param, value.into()).is_none(), "{} is set twice", text::quote(&name));
    }
    Ok(values)
}

fn param_name(recipe: &Recipe, name: &str) -> Result<String> {
    recipe.param_names().into_iter().find(|param| key(param) == key(name)).with_context(|| {
        format!(
            "The recipe has no parameter {}. It takes: {}",
            text::quote(name),
            recipe.param_names().join(", ")
        )
    })
}

pub fn reading(args: &RunArgs, recipe: &Recipe) -> Result<Reading> {
    let heading = |(name, heading): &(String, String)| Ok((param_name(recipe, name)?, heading.clone()));
    let headings = args.column.iter().map(heading).collect::<Result<_>>()?;
    Ok(Reading { sheet: args.sheet.clone(), encoding: args.encoding.clone(), headings })
}

/// The recipe that signs in for one that was read from a file, if it lies beside that as `NAME.json`.
pub fn sign_in_beside(file: &str, name: &str) -> Result<Option<Recipe>> {
    let beside = home::with_home_expanded(Path::new(file))?.with_file_name(format!("{name}.json"));
    if beside.is_file() { recipe_in_file(&beside.to_string_lossy()) } else { Ok(None) }
}
