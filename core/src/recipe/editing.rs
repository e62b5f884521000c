//! What a user changes in the manager, in a recording that they review or in a stored recipe.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::document::{FORMAT_VERSION, Param, Recipe, RecipeField, RecipeStep};
use super::expect::Expect;
use super::recording::Recording;
use super::save::{self, Varies};
use super::signs::{Family, Signs};
use super::slots::{Entry, Place, sole_param};
use super::takes::ValueKind;
use super::template::{self, Values, has_params};
use crate::Tool;
use crate::tools::recipe::Author;

/// A shorter typed text may stand in an element's name by chance.
const SHORTEST_TIED: usize = 3;

/// Steps count from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Edits {
    pub name: String,
    pub sign_in: Option<String>,
    /// It is None where it is as it was.
    pub start: Option<String>,
    pub dropped: Vec<usize>,
    pub optional: Vec<usize>,
    /// Only those that have changed.
    pub values: Vec<NewValue>,
    /// The parameters whose empty value clears the field.
    pub clearing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewValue {
    pub step: usize,
    pub place: Place,
    /// A template. A value that varies is `{{name}}`.
    pub text: String,
}

/// The template that stands in this place, and whether it is typed or names an element. A choice is neither.
pub(super) fn text_at(step: &RecipeStep, place: Place) -> Option<(String, bool)> {
    let target = step.target.as_ref();
    match (place, step.entries().find(|entry| entry.place == place)) {
        (_, Some(entry)) => {
            Some((entry.text(), ![ValueKind::List, ValueKind::Box].contains(&entry.takes.kind)))
        }
        (Place::Own, _) => Some((step.params[step.address_name()?].as_str()?.into(), false)),
        (Place::Name, _) => Some((target?.name.clone(), true)),
        (Place::Row, _) => Some((target?.row[step.naming_cell()?].clone(), true)),
        (Place::Field(_) | Place::Untouched(_), _) => None,
    }
}

/// A typed value that varies also varies where it names an element, since a job often searches for its record.
pub fn of_recording(recording: &Recording, edits: &Edits) -> Result<Recipe, String> {
    let plain = save::templated(recording, &[], Varies::InElements(&[]))?;
    let mut given: Vec<(String, String)> = Vec::new();
    for NewValue { step, place, text } in
        edits.values.iter().filter(|value| !edits.dropped.contains(&value.step))
    {
        if let Some((name, (old, true))) =
            sole_param(text).zip(plain.steps.get(*step).and_then(|step| text_at(step, *place)))
            && !old.is_empty()
            && !has_params(&old)
            && given.iter().all(|(other, _)| other != name)
        {
            given.push((name.into(), template::fill(&old, &Values::new())));
        }
    }
    let names_element = |name: &&String| {
        edits.values.iter().any(|value| {
            matches!(value.place, Place::Name | Place::Row) && sole_param(&value.text) == Some(name)
        })
    };
    let typed: Vec<_> =
        given.iter().map(|(name, _)| name).filter(|name| !names_element(name)).cloned().collect();
    let recipe = save::templated(&recording.as_reviewed(&edits.dropped), &given, Varies::InElements(&typed))?;
    let renumbered = |step: usize| {
        (!edits.dropped.contains(&step))
            .then(|| step - edits.dropped.iter().filter(|dropped| **dropped < step).count())
    };
    let moved = |value: &NewValue| {
        let step = renumbered(value.step)?;
        let is_learnt = matches!(value.place, Place::Name | Place::Row)
            && sole_param(&value.text).is_some_and(|name| {
                json!(recipe.steps[step].target).to_string().contains(&template::placeholder(name))
            });
        // A dropped step may have made another field untouched.
        let place = match value.place {
            Place::Untouched(place) => {
                let field = plain.steps[value.step].untouched.get(place)?;
                Place::Untouched(
                    recipe.steps[step].untouched.iter().position(|other| other.target == field.target)?,
                )
            }
            place => place,
        };
        (!is_learnt).then(|| NewValue { step, place, text: value.text.clone() })
    };
    let edits = Edits {
        dropped: Vec::new(),
        optional: edits.optional.iter().copied().filter_map(renumbered).collect(),
        values: edits
            .values
            .iter()
            .filter(|value| value.step < plain.steps.len())
            .filter_map(moved)
            .collect(),
        ..edits.clone()
    };
    apply(&recipe, &edits)
}

pub fn apply(before: &Recipe, edits: &Edits) -> Result<Recipe, String> {
    let mut recipe = Recipe {
        version: FORMAT_VERSION,
        author: Author::User,
        name: edits.name.clone(),
        sign_in: edits.sign_in.clone(),
        start: edits.start.clone().unwrap_or_else(|| before.start.clone()),
        ..before.clone()
    };
    for value in edits.values.iter().filter(|value| value.step < before.steps.len()) {
        let old = text_at(&before.steps[value.step], value.place)
            .filter(|(old, _)| !has_params(old) && !old.is_empty());
        set(&mut recipe.steps[value.step], value.place, &value.text);
        if let Some((old, is_tied)) = old {
            follow(&mut recipe, edits, (&template::fill(&old, &Values::new()), &value.text), is_tied);
        }
    }
    let steps = std::mem::take(&mut recipe.steps).into_iter().enumerate();
    for (place, mut step) in steps.filter(|(place, _)| !edits.dropped.contains(place)) {
        // Version 1 took any extract of one page as whole.
        step.expect.partial |=
            before.version == 1 && step.is(Tool::Extract) && !step.params.contains_key("next");
        step.optional = edits.optional.contains(&place);
        let added: Vec<_> = step.untouched.extract_if(.., |field| !field.value.is_null()).collect();
        if step.is(Tool::Fill) {
            step.fields.extend(added);
        } else if !added.is_empty() {
            let expect = Expect { signed_in: step.expect.signed_in, ..Expect::default() };
            recipe.steps.push(RecipeStep {
                tool: Tool::Fill.name().into(),
                fields: added,
                expect,
                ..RecipeStep::default()
            });
        }
        recipe.steps.push(step);
    }
    settle_params(&mut recipe, before, edits)?;
    recipe.drop_idle_choices();
    Recipe::read(&json!(recipe))
}

fn set(step: &mut RecipeStep, place: Place, text: &str) {
    let spelled = |entry: Entry<'_>| match entry.takes.kind {
        _ if has_params(text) => entry.spelled(&[text.into()]),
        ValueKind::List | ValueKind::File => {
            entry.spelled(&entry.takes.parts(text).into_iter().map(String::from).collect::<Vec<_>>())
        }
        _ => text.into(),
    };
    let (entered, cell) =
        (step.entries().find(|entry| entry.place == place).map(spelled), step.naming_cell());
    match (place, entered, step.address_name(), step.target.as_mut()) {
        (_, Some(value), ..) => step.enter(place, value),
        (Place::Own, _, Some(name), _) => step.params[name] = text.into(),
        (Place::Untouched(index), ..) => {
            if let Some(field) = step.untouched.get_mut(index).filter(|_| !text.is_empty()) {
                *field = RecipeField { value: spelled(Entry::of_field(place, field)), ..field.clone() };
            }
        }
        (Place::Name, _, _, Some(target)) => {
            *target =
                Signs { name: text.into(), row: Vec::new(), columns: Vec::new(), ..of_any_record(target) }
        }
        (Place::Row, _, _, Some(target)) => {
            let columns = cell.and_then(|cell| target.columns.get(cell).cloned()).into_iter().collect();
            *target = Signs { row: vec![text.into()], columns, ..of_any_record(target) }
        }
        _ => {}
    }
}

/// Without the signs that were of the record which the recording chose.
fn of_any_record(Signs { role, name, column, tag, classes, in_frame, .. }: &Signs) -> Signs {
    let [role, name, column, tag, classes] = [role, name, column, tag, classes].map(String::clone);
    Signs { role, name, column, tag, classes, in_frame: *in_frame, ..Signs::default() }
}

/// A fixed value has changed. Addresses that a step expects may hold it, and the names of the elements that it led to.
fn follow(recipe: &mut Recipe, edits: &Edits, (old, new): (&str, &str), is_tied: bool) {
    let values = Values::from([("old".into(), old.into())]);
    for (number, step) in recipe.steps.iter_mut().enumerate() {
        step.expect.loosen(&values);
        for place in
            [Place::Name, Place::Row].into_iter().filter(|_| is_tied && old.chars().count() >= SHORTEST_TIED)
        {
            let is_edited = edits.values.iter().any(|value| (value.step, value.place) == (number, place));
            let is_label = place == Place::Name
                && step.target.as_ref().is_some_and(|target| target.family() != Family::Pressed);
            if text_at(step, place).is_some_and(|(text, _)| text == template::escaped(old))
                && !is_edited
                && !is_label
            {
                set(step, place, new);
            }
        }
    }
}

/// The parameters are the names that the steps now use.
fn settle_params(recipe: &mut Recipe, before: &Recipe, edits: &Edits) -> Result<(), String> {
    let (used, was_used) = (recipe.used_params(), before.used_params());
    if let Some(lost) =
        before.kept_names().iter().find(|name| used.contains(name) && !recipe.kept_names().contains(name))
    {
        return Err(format!(
            "a later step needs {}, which a dropped step keeps",
            template::placeholder(lost)
        ));
    }
    for step in &mut recipe.steps {
        step.keep.retain(|keep| used.contains(&keep.name) || !was_used.contains(&keep.name));
        step.expect.answers.values_mut().for_each(|save| save.carries.retain(|name| used.contains(name)));
    }
    recipe.params.retain(|param| used.contains(&param.name));
    for name in used {
        if recipe.param(&name).is_none() && !recipe.kept_names().contains(&name) {
            recipe.params.push(Param { name, ..Param::default() });
        }
    }
    recipe.params.iter_mut().for_each(|param| param.clears = edits.clearing.contains(&param.name));
    Ok(())
}
