//! Makes a recipe of a recording: each value that varies, and each secret, becomes a parameter.

use serde_json::{Value, json};

use super::document::{FORMAT_VERSION, Param, Recipe, RecipeField};
use super::entered::{add_name, entered, secrets, typed_as_text};
use super::recording::{RecordedStep, Recording};
use super::signs::{Candidate, Seen};
use super::takes::Takes;
use super::template::Values;
use super::templater::{Templater, is_named_like};
use super::{learn, made_up, saves};
use crate::text;
use crate::tools::recipe::Author;

/// An agent's recipe. `given` has the value that each parameter had in the recording, which varies wherever it stood.
pub fn recipe(
    recording: &Recording,
    name: &str,
    author: Author,
    given: &[(String, String)],
) -> Result<Recipe, String> {
    let mut recipe = Recipe { name: name.into(), author, ..templated(recording, given, Varies::Everywhere)? };
    recipe.drop_idle_choices();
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

/// Where the given values vary.
#[derive(Clone, Copy)]
pub(super) enum Varies<'a> {
    Everywhere,
    /// In addresses and in the signs of elements, and not in what was entered. It has the names of the typed ones.
    InElements(&'a [String]),
}

pub(super) fn templated(
    recording: &Recording,
    given: &[(String, String)],
    varies: Varies<'_>,
) -> Result<Recipe, String> {
    let start =
        recording.fault.clone().map_or(recording.start.as_ref().ok_or("nothing was recorded".into()), Err)?;
    if recording.steps.is_empty() {
        return Err("no step was recorded. Do the job between 'record' and 'save'".into());
    }
    let (mut templater, names) = templater(recording, given, varies);
    let as_text: Vec<_> = recording.steps.iter().flat_map(typed_as_text).collect();
    let is_typed = |(_, value): &(&String, &String)| as_text.iter().any(|text| text.contains(*value));
    let typed: Vec<_> = templater.values.iter().filter(is_typed).map(|(name, _)| name).collect();
    let (expects, may_send) = saves::learn(recording, &templater.values, &typed);
    let mut open = templater.values.clone();
    open.retain(|name, _| !templater.secrets.contains(name));
    let bindings = made_up::bindings(recording, &open, &expects, &names);
    let param = |name: String| Param { secret: templater.secrets.contains(&name), name, clears: false };
    let mut recipe = Recipe {
        may_send,
        may_fail: saves::refused(recording, &templater.values),
        alerts: Some(saves::alerts(recording, &templater.values, &typed)),
        schema: None,
        version: FORMAT_VERSION,
        name: String::new(),
        author: Author::User,
        start: templater.address(start),
        sign_in: None,
        params: names.into_iter().map(param).collect(),
        steps: Vec::new(),
    };
    for (place, (recorded, expect)) in recording.steps.iter().zip(expects).enumerate() {
        let mut step = templater.step(recorded, expect)?;
        if step.expect.must_save() {
            step.untouched = untouched(recording, recorded);
        }
        for binding in bindings.iter().filter(|binding| binding.place == place) {
            for values in [&mut templater.values, &mut templater.entered] {
                values.insert(binding.keep.name.clone(), binding.value.clone());
            }
            templater.kept.push(binding.keep.name.clone());
            step.keep.push(binding.keep.clone());
        }
        recipe.steps.push(step);
    }
    let used = recipe.used_params();
    recipe.steps.iter_mut().for_each(|step| step.keep.retain(|keep| used.contains(&keep.name)));
    Ok(recipe)
}

/// It comes with the names of the parameters, in their order.
fn templater(
    recording: &Recording,
    given: &[(String, String)],
    varies: Varies<'_>,
) -> (Templater, Vec<String>) {
    let mut templater = Templater { values: given.iter().cloned().collect(), ..Templater::default() };
    let mut names: Vec<_> = given.iter().map(|(name, _)| name.clone()).collect();
    for (hint, secret) in secrets(recording) {
        let name = templater.values.iter().find(|(_, value)| **value == secret).map(|(name, _)| name.clone());
        let name = name.unwrap_or_else(|| add_name(&mut names, &hint));
        templater.values.insert(name.clone(), secret);
        templater.secrets.push(name);
    }
    if let Varies::InElements(typed) = varies {
        templater.of_one_field = typed.to_vec();
    }
    let entries: Vec<_> = recording.steps.iter().flat_map(entered).collect();
    let as_text: Vec<_> = recording.steps.iter().flat_map(typed_as_text).collect();
    for (name, value) in &templater.values {
        let fields = || entries.iter().filter(|(_, own)| own == value).map(|(field, _)| field);
        if fields().next().is_some() && value.chars().count() < 3 && !value.contains(char::is_alphabetic) {
            templater.incidental.push(name.clone());
        }
        if fields().next().is_some() && !as_text.contains(value) {
            templater
                .chosen
                .push((name.clone(), fields().filter(|field| is_named_like(name, field)).cloned().collect()));
        }
        if matches!(varies, Varies::Everywhere) || templater.secrets.contains(name) {
            templater.entered.insert(name.clone(), value.clone());
        }
    }
    (templater, names)
}

/// The fields of the step's form that no step has set.
fn untouched(recording: &Recording, step: &RecordedStep) -> Vec<RecipeField> {
    let Some(form) = step.target.as_ref().map(|seen| &seen.form) else { return Vec::new() };
    let touched = || {
        recording.steps.iter().flat_map(|step| step.fields.iter().map(|(seen, _)| seen).chain(&step.target))
    };
    // A page may have drawn a field anew since it was set.
    let is_touched = |field: &Candidate| {
        touched().filter_map(Seen::own).any(|own| {
            own.reference == field.reference
                || (&own.signs.name, &own.signs.field) == (&field.signs.name, &field.signs.field)
        })
    };
    let candidates: Vec<_> = form.iter().map(|(field, _)| field.clone()).collect();
    let field = |(field, takes): &(Candidate, Takes)| {
        let seen =
            Seen { reference: field.reference.clone(), candidates: candidates.clone(), ..Seen::default() };
        Some(RecipeField {
            target: learn::signs(&seen, &Values::new(), &[])?,
            value: Value::Null,
            takes: takes.clone(),
        })
    };
    form.iter().filter(|(field, _)| !is_touched(field)).filter_map(field).collect()
}

impl Recipe {
    /// A list's labels may be people's names, so they are stored only where a run checks a value against them.
    pub(super) fn drop_idle_choices(&mut self) {
        let varies = |value: &Value| value.to_string().contains("{{");
        for step in &mut self.steps {
            if !step.params.get("value").is_some_and(varies) {
                step.takes.choices.clear();
            }
            let fields = step.fields.iter_mut().chain(&mut step.untouched);
            fields.filter(|field| !varies(&field.value)).for_each(|field| field.takes.choices.clear());
        }
    }
}
