//! Rewrites a recorded step, with a parameter's name wherever its value stood.

use serde_json::{Value, json};

use super::document::{ADDRESSES, RecipeField, RecipeStep};
use super::entered::{CHOICES, name_of, strings};
use super::expect::Expect;
use super::learn;
use super::recording::RecordedStep;
use super::signs::{Family, Seen};
use super::template::{self, Values};
use crate::Tool;
use crate::tools::fill::ticked;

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

pub struct Templater {
    pub values: Values,
    pub secrets: Vec<String>,
    /// The parameters whose values may stand in any text by chance.
    pub incidental: Vec<String>,
}

impl Templater {
    pub fn step(&self, step: &RecordedStep, expect: Expect) -> Result<RecipeStep, String> {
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

    pub fn address(&self, address: &str) -> String {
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
