//! Makes a recipe of a recording: each value that varies, and each secret, becomes a parameter.

use serde_json::json;

use super::document::{FORMAT_VERSION, Param, Recipe};
use super::entered::{add_name, entered, secrets, typed_as_text};
use super::recording::Recording;
use super::saves;
use super::templater::Templater;
use crate::text;
use crate::tools::recipe::Author;

/// `given` has the value that each parameter had in the recording.
pub fn recipe(
    recording: &Recording,
    name: &str,
    author: Author,
    given: &[(String, String)],
) -> Result<Recipe, String> {
    let start =
        recording.fault.clone().map_or(recording.start.as_ref().ok_or("nothing was recorded".into()), Err)?;
    let mut templater =
        Templater { values: given.iter().cloned().collect(), secrets: Vec::new(), incidental: Vec::new() };
    let mut names: Vec<_> = given.iter().map(|(name, _)| name.clone()).collect();
    for (hint, secret) in secrets(recording) {
        let name = templater.values.iter().find(|(_, value)| **value == secret).map(|(name, _)| name.clone());
        let name = name.unwrap_or_else(|| add_name(&mut names, &hint));
        templater.values.insert(name.clone(), secret);
        templater.secrets.push(name);
    }
    let typed: Vec<_> = recording.steps.iter().flat_map(entered).map(|(_, value)| value).collect();
    let is_incidental = |value: &String| {
        value.chars().count() < 3 && !value.contains(char::is_alphabetic) && typed.contains(value)
    };
    templater.incidental = templater
        .values
        .iter()
        .filter(|(_, value)| is_incidental(value))
        .map(|(name, _)| name.clone())
        .collect();

    let as_text: Vec<_> = recording.steps.iter().flat_map(typed_as_text).collect();
    let is_typed = |(_, value): &(&String, &String)| as_text.iter().any(|text| text.contains(*value));
    let typed: Vec<_> = templater.values.iter().filter(is_typed).map(|(name, _)| name).collect();
    let (expects, may_send) = saves::learn(recording, &templater.values, &typed);
    let steps = recording.steps.iter().zip(expects).map(|(step, expect)| templater.step(step, expect));
    let steps = steps.collect::<Result<Vec<_>, _>>()?;
    if steps.is_empty() {
        return Err("no step was recorded. Do the job between 'record' and 'save'".into());
    }
    let params =
        names.into_iter().map(|name| Param { secret: templater.secrets.contains(&name), name }).collect();
    let recipe = Recipe {
        may_send,
        may_fail: saves::refused(recording, &templater.values),
        schema: None,
        version: FORMAT_VERSION,
        name: name.into(),
        author,
        start: templater.address(start),
        params,
        steps,
    };
    let recipe = Recipe::read(&json!(recipe))?;
    let used = recipe.used_params();
    let Some((unused, value)) = given.iter().find(|(name, _)| !used.contains(name)) else {
        return Ok(recipe);
    };
    Err(match given.iter().find(|(other, same)| other != unused && same == value) {
        Some((other, _)) => format!(
            "{} and {} had the same value, so nothing tells where each stands. Record the job with different ones",
            text::quote(unused),
            text::quote(other)
        ),
        None => format!(
            "the value of {} stands nowhere in the recording. Give it whole, as it was typed, chosen or shown",
            text::quote(unused)
        ),
    })
}
