//! What a user sees of a recording that they review, or of a recipe that they edit.

use serde::{Deserialize, Serialize};

use super::document::{Recipe, RecipeStep};
use super::editing::text_at;
use super::entered::add_name;
use super::keep::has_digit;
use super::recording::Recording;
use super::signs::Seen;
use super::slots::{Entry, PICKED, Place, sole_param};
use super::takes::ValueKind;
use super::template::{self, Values};
use super::{made_up, save};
use crate::shown_step::ShownStep;
use crate::text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    pub sign_in: Option<String>,
    pub start: String,
    pub steps: Vec<DraftStep>,
    /// The names of the secrets, which always vary.
    pub secrets: Vec<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftStep {
    /// A fill has one for each field.
    pub shown: Vec<ShownStep>,
    /// It is None for a step that cannot be optional.
    pub optional: Option<bool>,
    pub keeps: Vec<String>,
    pub values: Vec<DraftValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftValue {
    pub place: Place,
    /// Its field's. It is empty for an address, or for a text that says which record or option is meant.
    pub label: String,
    /// It is None for those too.
    pub kind: Option<ValueKind>,
    /// The template that it is now.
    pub text: String,
    /// The parameter that it is, or a name to suggest for one.
    pub name: String,
    pub varies: bool,
    pub clears: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Warning {
    /// No save was seen, so no row can be known to be done.
    NoSave,
    /// This step, from 1, holds a text that the page made up after an earlier save.
    MadeUp { step: usize, text: String },
}

impl Warning {
    pub fn for_agent(&self) -> String {
        match self {
            Self::NoSave => "No save was seen in the recording, so its rows will be unverified.".into(),
            Self::MadeUp { step, text } => format!(
                "Step {step} holds {}, which the page made up after an earlier step. Every row will use that same one.",
                text::quote(text)
            ),
        }
    }
}

pub fn of_recording(recording: &Recording) -> Result<Draft, String> {
    let plain = save::templated(recording, &[], save::Varies::InElements(&[]))?;
    let is_listed = |place: usize| {
        recording.steps[place].target.as_ref().and_then(Seen::own).is_some_and(|own| own.is_listed)
    };
    Ok(Draft { warnings: warnings(recording, &plain), ..draft(&plain, &is_listed) })
}

pub fn of_recipe(recipe: &Recipe) -> Draft {
    draft(recipe, &|_| false)
}

/// `is_listed` tells whether the element of the step at a place is known to stand in a list of records.
fn draft(recipe: &Recipe, is_listed: &dyn Fn(usize) -> bool) -> Draft {
    let secrets: Values = recipe
        .params
        .iter()
        .filter(|param| param.secret)
        .map(|param| (param.name.clone(), String::new()))
        .collect();
    let (mut names, shown) =
        ([recipe.param_names(), recipe.kept_names()].concat(), recipe.shown_values(&secrets));
    let typed: Vec<_> = recipe.steps.iter().flat_map(RecipeStep::entries).map(|entry| entry.text()).collect();
    let is_secret = |name: &str| recipe.param(name).is_some_and(|param| param.secret);
    let mut value = |place, label: String, kind, text: String| {
        let param = sole_param(&text).and_then(|name| recipe.param(name));
        let name = param.map_or_else(
            || add_name(&mut names, if label.is_empty() { "item" } else { &label }),
            |param| param.name.clone(),
        );
        let is_open = !template::params_of(&text).any(is_secret);
        is_open.then(|| DraftValue {
            place,
            label,
            kind,
            name,
            varies: param.is_some(),
            clears: param.is_some_and(|param| param.clears),
            text,
        })
    };
    let mut steps = Vec::new();
    for (place, step) in recipe.steps.iter().enumerate() {
        let untouched = step
            .untouched
            .iter()
            .enumerate()
            .map(|(place, field)| Entry::of_field(Place::Untouched(place), field));
        let mut values = Vec::new();
        for entry in step.entries().chain(untouched) {
            let label =
                entry.target.map(|target| if target.name.is_empty() { &target.field } else { &target.name });
            values.extend(value(
                entry.place,
                template::fill(label.map_or("", String::as_str), &shown),
                Some(entry.takes.kind),
                entry.text(),
            ));
        }
        let names_record = step.target.as_ref().is_some_and(|target| {
            let is_records_link = is_listed(place) || has_digit(&target.href) || typed.contains(&target.name);
            template::has_params(&target.name)
                || (PICKED.contains(&target.role.as_str()) && step.own_name().is_none())
                || (target.role == "link" && is_records_link && target.row.is_empty())
        });
        let others =
            [(Place::Own, step.own_name().is_none()), (Place::Name, names_record), (Place::Row, true)];
        for (place, _) in others.into_iter().filter(|(_, applies)| *applies) {
            values.extend(text_at(step, place).and_then(|(text, _)| value(place, String::new(), None, text)));
        }
        let is_needed = (step.expect.must_save() && !recipe.saves_after(place)) || !step.keep.is_empty();
        steps.push(DraftStep {
            shown: step.shown(&shown),
            optional: (!is_needed && step.elements().next().is_some()).then_some(step.optional),
            keeps: step.keep.iter().map(|keep| keep.name.clone()).collect(),
            values,
        });
    }
    Draft {
        name: recipe.name.clone(),
        sign_in: recipe.sign_in.clone(),
        start: recipe.start.clone(),
        steps,
        secrets: recipe.param_names().into_iter().filter(|name| is_secret(name)).collect(),
        warnings: (!recipe.has_save()).then_some(Warning::NoSave).into_iter().collect(),
    }
}

/// What the user must know before they rely on a recipe.
pub fn warnings(recording: &Recording, recipe: &Recipe) -> Vec<Warning> {
    let numbers = made_up::in_fixed_texts(recording, recipe)
        .into_iter()
        .map(|(step, text)| Warning::MadeUp { step, text });
    (!recipe.has_save()).then_some(Warning::NoSave).into_iter().chain(numbers).collect()
}
