//! Makes a recipe of a recording: each value that varies, and each secret, becomes a parameter.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{ADDRESSES, FORMAT_VERSION, Param, Recipe, RecipeField, RecipeStep};
use super::expect::Expect;
use super::recording::{RecordedStep, Recording};
use super::signs::{Family, Seen};
use super::template::{self, Values};
use super::{learn, made_up, saves};
use crate::secrets::given;
use crate::shown_step::ShownStep;
use crate::tools::fill::ticked;
use crate::tools::recipe::Author;
use crate::{Tool, mask, text};

/// The parameters of a tool that hold the job's own data, and not a setting of the tool.
const DATA: [&str; 11] = [
    "text",
    "value",
    "replace",
    "paths",
    "promptText",
    "params",
    "query",
    "within",
    "label",
    "out",
    "message",
];
const CHOICES: [&str; 2] = ["combobox", "listbox"];

/// A recording as its user reviews it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub start: String,
    pub steps: Vec<ShownStep>,
    /// The values that could vary, each with a name to suggest.
    pub values: Vec<(String, String)>,
    /// The names of the secrets, which always do.
    pub secrets: Vec<String>,
    pub warnings: Vec<Warning>,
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

struct Saver {
    values: Values,
    secrets: Vec<String>,
    /// The parameters whose values may stand in any text by chance.
    incidental: Vec<String>,
}

/// `given` has the value that each parameter had in the recording.
pub fn recipe(
    recording: &Recording,
    name: &str,
    author: Author,
    given: &[(String, String)],
) -> Result<Recipe, String> {
    let start =
        recording.fault.clone().map_or(recording.start.as_ref().ok_or("nothing was recorded".into()), Err)?;
    let mut saver =
        Saver { values: given.iter().cloned().collect(), secrets: Vec::new(), incidental: Vec::new() };
    let mut names: Vec<_> = given.iter().map(|(name, _)| name.clone()).collect();
    for (hint, secret) in secrets(recording) {
        let name = saver.values.iter().find(|(_, value)| **value == secret).map(|(name, _)| name.clone());
        let name = name.unwrap_or_else(|| add_name(&mut names, &hint));
        saver.values.insert(name.clone(), secret);
        saver.secrets.push(name);
    }
    let typed: Vec<_> = recording.steps.iter().flat_map(entered).map(|(_, value)| value).collect();
    let is_incidental = |value: &String| {
        value.chars().count() < 3 && !value.contains(char::is_alphabetic) && typed.contains(value)
    };
    saver.incidental =
        saver.values.iter().filter(|(_, value)| is_incidental(value)).map(|(name, _)| name.clone()).collect();

    let as_text: Vec<_> = recording.steps.iter().flat_map(typed_as_text).collect();
    let is_typed = |(_, value): &(&String, &String)| as_text.iter().any(|text| text.contains(*value));
    let typed: Vec<_> = saver.values.iter().filter(is_typed).map(|(name, _)| name).collect();
    let (expects, may_send) = saves::learn(recording, &saver.values, &typed);
    let steps = recording.steps.iter().zip(expects).map(|(step, expect)| saver.step(step, expect));
    let steps = steps.collect::<Result<Vec<_>, _>>()?;
    if steps.is_empty() {
        return Err("no step was recorded. Do the job between 'record' and 'save'".into());
    }
    let params =
        names.into_iter().map(|name| Param { secret: saver.secrets.contains(&name), name }).collect();
    let recipe = Recipe {
        may_send,
        schema: None,
        version: FORMAT_VERSION,
        name: name.into(),
        author,
        start: saver.address(start),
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

pub fn draft(recording: &Recording) -> Result<Draft, String> {
    let plain = recipe(recording, "draft", Author::User, &[])?;
    let (mut names, mut values): (_, Vec<(String, String)>) = (plain.param_names(), Vec::new());
    let hidden: Vec<_> = secrets(recording).into_iter().map(|(_, secret)| secret).collect();
    for (recorded, step) in recording.steps.iter().zip(&plain.steps) {
        let own = recorded.target.as_ref().and_then(Seen::own);
        let is_picked = |role: &str| {
            matches!(role, "option" | "radio") || (role == "link" && own.is_some_and(|own| own.is_listed))
        };
        let named = step
            .target
            .iter()
            .flat_map(|signs| signs.row.first().or(is_picked(&signs.role).then_some(&signs.name)));
        for (hint, value) in entered(recorded)
            .into_iter()
            .chain(named.map(|words| ("item".into(), template::fill(words, &Values::new()))))
        {
            if !value.is_empty()
                && !hidden.contains(&value)
                && values.iter().all(|(_, known)| *known != value)
            {
                values.push((add_name(&mut names, &hint), value));
            }
        }
    }
    let masked = plain.params.iter().map(|param| (param.name.clone(), String::new())).collect();
    Ok(Draft {
        start: mask::urls(&plain.start).into(),
        steps: plain.shown(&masked),
        values,
        secrets: plain.param_names(),
        warnings: warnings(recording, &plain),
    })
}

/// Adds a name like `hint` that is not taken, and gives it.
fn add_name(taken: &mut Vec<String>, hint: &str) -> String {
    let words: Vec<_> = hint
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(4)
        .map(str::to_lowercase)
        .collect();
    let stem = if words.is_empty() { "value".into() } else { words.join("_") };
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
    let name = names
        .find(|name| taken.iter().all(|other| template::key(other) != template::key(name)))
        .unwrap_or_default();
    taken.push(name.clone());
    name
}

fn name_of(seen: &Seen) -> String {
    seen.own()
        .map(|own| if own.signs.name.is_empty() { own.signs.field.clone() } else { own.signs.name.clone() })
        .unwrap_or_default()
}

fn strings(json: &Value) -> Vec<String> {
    let mut found = Vec::new();
    template::map_strings(&mut json.clone(), &mut |text| {
        found.push(text.to_owned());
        String::new()
    });
    found
}

/// What a step typed, chose or uploaded, each with the name of its field.
fn entered(step: &RecordedStep) -> Vec<(String, String)> {
    let own = match () {
        () if step.is(Tool::Select) => step.labels.clone(),
        () if step.is(Tool::Type) || step.is(Tool::Upload) => {
            ["text", "paths"].iter().filter_map(|name| step.params.get(*name)).flat_map(strings).collect()
        }
        () => Vec::new(),
    };
    let name = step.target.as_ref().map(name_of).unwrap_or_default();
    let fields = step
        .fields
        .iter()
        .flat_map(|(seen, value)| strings(value).into_iter().map(|value| (name_of(seen), value)));
    own.into_iter().map(|value| (name.clone(), value)).chain(fields).collect()
}

/// What a step typed into plain fields, as against what it chose.
fn typed_as_text(step: &RecordedStep) -> Vec<String> {
    let takes_text = |seen: &Seen| {
        seen.own().is_some_and(|own| {
            own.signs.family() == Family::Field && !CHOICES.contains(&own.signs.role.as_str())
        })
    };
    let own = step
        .params
        .get("text")
        .filter(|_| step.is(Tool::Type) && step.target.as_ref().is_none_or(takes_text));
    step.fields
        .iter()
        .filter(|(seen, _)| takes_text(seen))
        .map(|(_, value)| value)
        .chain(own)
        .flat_map(strings)
        .collect()
}

/// What the user must know before they rely on a recipe.
pub fn warnings(recording: &Recording, recipe: &Recipe) -> Vec<Warning> {
    let numbers = made_up::in_fixed_texts(recording, recipe)
        .into_iter()
        .map(|(step, text)| Warning::MadeUp { step, text });
    (!recipe.has_save()).then_some(Warning::NoSave).into_iter().chain(numbers).collect()
}

/// Each with a word for it.
fn secrets(recording: &Recording) -> Vec<(String, String)> {
    let mut found: Vec<_> = recording.start.iter().flat_map(|start| secrets_in_address(start)).collect();
    for step in &recording.steps {
        let secret_fields: Vec<_> = step
            .fields
            .iter()
            .map(|(seen, _)| seen)
            .chain(&step.target)
            .filter(|seen| seen.is_secret)
            .map(name_of)
            .collect();
        found.extend(
            entered(step)
                .into_iter()
                .filter(|(name, value)| secret_fields.contains(name) || mask::is_card_number(value)),
        );
        found.extend(
            step.params
                .iter()
                .filter(|(name, _)| ADDRESSES.contains(&name.as_str()))
                .filter_map(|(_, address)| address.as_str())
                .flat_map(secrets_in_address),
        );
        let own = step
            .params
            .get("params")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .filter(|(name, _)| mask::is_secret_name(name.as_bytes()));
        found.extend(
            own.flat_map(|(name, value)| strings(value).into_iter().map(|value| (name.clone(), value))),
        );
    }
    found.retain(|(_, secret)| !secret.is_empty() && given::name_in(secret).is_none());
    found
}

fn secrets_in_address(address: &str) -> Vec<(String, String)> {
    let query = address
        .split(['?', '#'])
        .skip(1)
        .flat_map(|part| url::form_urlencoded::parse(part.as_bytes()).into_owned());
    query.filter(|(name, _)| mask::is_secret_name(name.as_bytes())).collect()
}

impl Saver {
    fn step(&self, step: &RecordedStep, expect: Expect) -> Result<RecipeStep, String> {
        let field = step.target.as_ref().map(name_of).unwrap_or_default();
        let mut params = step.params.clone();
        for (name, value) in &mut params {
            match name.as_str() {
                "value" if step.is(Tool::Select) => *value = self.chosen(value, &step.labels, &field),
                "checked" => *value = self.ticked(value, &field),
                "params" => self.numbers_as_text(value),
                _ => {}
            }
            let is_done = step.is(Tool::Select) || name == "checked";
            template::map_strings(value, &mut |text| match name.as_str() {
                _ if is_done => text.into(),
                name if ADDRESSES.contains(&name) => self.address(text),
                "selector" => template::of_text(text, &self.telling()),
                name if DATA.contains(&name) => self.text(text, &field),
                _ => template::escaped(text),
            });
        }
        let signs = |seen: &Seen| {
            let open: Values = self
                .values
                .iter()
                .filter(|(name, _)| !self.secrets.contains(name))
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect();
            learn::signs(seen, &open, &self.incidental.iter().collect::<Vec<_>>())
                .ok_or("the page did not describe one of the elements")
        };
        let field = |(seen, value): &(Seen, Value)| {
            let (target, name, mut value) = (signs(seen)?, name_of(seen), value.clone());
            if target.family() == Family::Ticked
                && value.as_str().is_some_and(|state| ticked(state).is_some())
                && self.named(value.as_str().unwrap_or_default(), &name).is_none()
            {
                return Ok(RecipeField { target, value });
            }
            let is_choice = CHOICES.contains(&target.role.as_str()) || target.family() != Family::Field;
            template::map_strings(&mut value, &mut |text| match text
                .strip_prefix("text:")
                .filter(|_| is_choice)
            {
                Some(label) if template::has_params(&self.text(label.trim(), &name)) => {
                    format!("label:{}", self.text(label.trim(), &name))
                }
                _ => self.text(text, &name),
            });
            Ok(RecipeField { target, value })
        };
        Ok(RecipeStep {
            tool: step.tool.clone(),
            params,
            fields: step.fields.iter().map(field).collect::<Result<_, String>>()?,
            target: step.target.as_ref().map(signs).transpose()?,
            to: step.to.as_ref().map(signs).transpose()?,
            expect,
        })
    }

    /// The parameter that has just this value. Of several, the one that is named like the field.
    fn named(&self, value: &str, field: &str) -> Option<&String> {
        let (field, mut having) =
            (template::key(field), self.values.iter().filter(|(_, own)| *own == value).map(|(name, _)| name));
        let likeness = |name: &&String| {
            (
                template::key(name) == field,
                !field.is_empty()
                    && (field.contains(&template::key(name)) || template::key(name).contains(&field)),
            )
        };
        having.by_ref().rev().max_by_key(likeness)
    }

    fn telling(&self) -> Values {
        self.values
            .iter()
            .filter(|(name, _)| !self.incidental.contains(name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    fn text(&self, text: &str, field: &str) -> String {
        self.named(text, field)
            .map_or_else(|| template::of_text(text, &self.telling()), |name| template::placeholder(name))
    }

    fn address(&self, address: &str) -> String {
        let mut address = address.to_owned();
        if let Ok(mut url) = url::Url::parse(&address)
            && url.password().is_some()
            && url.set_username("").and(url.set_password(None)).is_ok()
        {
            address = url.into();
        }
        template::of_address(&address, &self.telling())
    }

    /// An option goes by its whole label, unless a parameter is its value.
    fn chosen(&self, given: &Value, labels: &[String], field: &str) -> Value {
        let option = |(place, given): (usize, String)| match (labels.get(place), self.named(&given, field)) {
            (label, Some(name)) if label != Some(&given) => template::placeholder(name),
            (Some(label), _) => format!("label:{}", self.text(label, field)),
            (None, _) => self.text(&given, field),
        };
        let options: Vec<_> = strings(given).into_iter().enumerate().map(option).collect();
        if given.is_array() { json!(options) } else { json!(options.concat()) }
    }

    fn ticked(&self, state: &Value, field: &str) -> Value {
        let is_its = |(name, value): &(&String, &String)| {
            let is_alone = ["true", "false"].contains(&value.as_str())
                && self.values.values().filter(|other| other == value).count() == 1;
            ticked(value) == state.as_bool()
                && (is_alone || template::key(field).contains(&template::key(name)))
        };
        self.values.iter().find(is_its).map_or(state.clone(), |(name, _)| template::placeholder(name).into())
    }

    /// A page's action takes a number in quotes, so one that is a value can become a template.
    fn numbers_as_text(&self, params: &mut Value) {
        for value in params
            .as_object_mut()
            .into_iter()
            .flat_map(|params| params.values_mut())
            .filter(|value| value.is_number())
        {
            if self.named(&value.to_string(), "").is_some() {
                *value = value.to_string().into();
            }
        }
    }
}
