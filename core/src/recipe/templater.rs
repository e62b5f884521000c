//! Rewrites a recorded step, with a parameter's name wherever its value stood.

use serde_json::{Value, json};

use super::document::{ADDRESSES, RecipeField, RecipeStep};
use super::entered::{CHOICES, name_of, strings};
use super::expect::Expect;
use super::learn;
use super::recording::RecordedStep;
use super::signs::{Family, Seen, SignIn};
use super::takes::{Takes, ValueKind};
use super::template::{self, Values};
use crate::Tool;
use crate::keys::Chord;
use crate::matching::BY_LABEL;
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

#[derive(Clone, Default)]
pub struct Templater {
    /// These are looked for in addresses and in the signs of elements.
    pub values: Values,
    /// These are looked for in what was typed, chosen or uploaded.
    pub entered: Values,
    /// The parameters whose values were chosen in a list, each with the fields that are named like it. Such a value is
    /// no part of a typed text, and with such a field it is no other's.
    pub chosen: Vec<(String, Vec<String>)>,
    /// The values that earlier steps keep. A short one may stand in a table's row by chance.
    pub kept: Vec<String>,
    /// The parameters that vary in one typed field. They are not the name of a box or a radio button of the same words.
    pub of_one_field: Vec<String>,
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
                "value" if step.is(Tool::Select) => *value = self.chosen(value, telling_labels(step), &field),
                "paths" => {
                    *value = self.whole_list(&strings(value), "").unwrap_or_else(|| self.texts(value, &field))
                }
                "checked" => *value = self.ticked(value, &field),
                "params" => self.numbers_as_text(value),
                _ => {}
            }
            let is_done = step.is(Tool::Select) || ["checked", "paths"].contains(&name.as_str());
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
                .filter(|(name, value)| {
                    // A password that is a plain word may be a button's name by chance.
                    let is_word = self.secrets.contains(name) && value.chars().all(char::is_alphabetic);
                    !(is_word
                        || is_choice(seen) && self.of_one_field.contains(name)
                        || is_own_choice(step, seen, value))
                })
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect();
            let short = self.kept.iter().filter(|name| self.values[*name].len() < 3);
            learn::signs(seen, &open, &self.incidental.iter().chain(short).collect::<Vec<_>>())
                .ok_or("the page did not describe one of the elements")
        };
        let field = |(seen, value): &(Seen, Value)| {
            let (target, name, mut value) = (signs(seen)?, name_of(seen), value.clone());
            let takes = takes_of(seen, &value);
            // A cell that is no label must not be taken for an option's hidden value.
            let plain = |text: &str| crate::text::squeeze(text).to_lowercase();
            let is_label = |text: &str| {
                takes.kind == ValueKind::List
                    && !text.is_empty()
                    && seen.chosen.iter().any(|label| plain(label) == plain(text))
            };
            let prefix = if strings(&value).iter().all(|text| is_label(text)) { BY_LABEL } else { "" };
            if let Some(value) = self.whole_list(&strings(&value), prefix) {
                return Ok(RecipeField { target, value, takes });
            }
            if target.family() == Family::Ticked
                && value.as_str().is_some_and(|state| ticked(state).is_some())
                && self.named(value.as_str().unwrap_or_default(), &name).is_none()
            {
                return Ok(RecipeField { target, value, takes });
            }
            let is_list = CHOICES.contains(&target.role.as_str()) || target.family() != Family::Field;
            template::map_strings(
                &mut value,
                &mut |text| match text.strip_prefix("text:").filter(|_| is_list) {
                    _ if is_label(text) => format!("{BY_LABEL}{}", self.text(text, &name)),
                    Some(label) if template::has_params(&self.text(label.trim(), &name)) => {
                        format!("{BY_LABEL}{}", self.text(label.trim(), &name))
                    }
                    _ => self.text(text, &name),
                },
            );
            Ok(RecipeField { target, value, takes })
        };
        let first = step.fields.first().map(|(seen, _)| seen).or(step.target.as_ref());
        let signed_in = first.is_some_and(|seen| seen.sign_in == SignIn::No);
        let own = ["value", "paths", "text", "checked"].iter().find_map(|name| step.params.get(*name));
        let is_shut = |seen: &Seen| seen.own().is_some_and(|own| own.is_open == Some(false));
        let is_plain_click = step.is(Tool::Click)
            && own.is_none()
            && step.params.get("count").is_none_or(|count| count == 1)
            && step.params.get("button").is_none_or(|button| button == "left");
        // In a box or an option, Enter may send the form.
        let takes_enter = |seen: &Seen| {
            seen.own().is_some_and(|own| ["button", "switch", "menuitemcheckbox"].contains(&&*own.signs.role))
        };
        let key = step.params.get("key").and_then(Value::as_str).and_then(|key| Chord::parse(key).ok());
        let is_its_key = |seen: &Seen| {
            let key = key.as_ref().filter(|chord| chord.held.is_empty()).map(|chord| chord.key.name.as_str());
            key == Some(" ") || (key == Some("Enter") && takes_enter(seen))
        };
        Ok(RecipeStep {
            turns: step
                .target
                .as_ref()
                .filter(|seen| is_plain_click || is_its_key(seen))
                .and_then(|seen| seen.turns),
            takes: step.target.as_ref().zip(own).map(|(seen, own)| takes_of(seen, own)).unwrap_or_default(),
            opens: step.is(Tool::Click) && own.is_none() && step.target.as_ref().is_some_and(is_shut),
            tool: step.tool.clone(),
            params,
            fields: step.fields.iter().map(field).collect::<Result<_, String>>()?,
            target: step.target.as_ref().map(signs).transpose()?,
            to: step.to.as_ref().map(signs).transpose()?,
            expect: Expect { signed_in, ..expect },
            ..RecipeStep::default()
        })
    }

    /// The list of just that parameter which has all these parts in one value.
    fn whole_list(&self, parts: &[String], prefix: &str) -> Option<Value> {
        let several = Takes { many: true, ..Takes::default() };
        let (name, _) =
            self.entered.iter().find(|(_, value)| parts.len() > 1 && several.parts(value) == parts)?;
        Some(json!([format!("{prefix}{}", template::placeholder(name))]))
    }

    fn texts(&self, value: &Value, field: &str) -> Value {
        let mut value = value.clone();
        template::map_strings(&mut value, &mut |text| self.text(text, field));
        value
    }

    /// The parameter that has just this value. Of several, the one that is named like the field.
    fn named(&self, value: &str, field: &str) -> Option<&String> {
        let is_others = |name: &String| {
            self.chosen.iter().any(|(own, fields)| {
                own == name && !fields.is_empty() && fields.iter().all(|own| own != field)
            })
        };
        let having =
            self.entered.iter().filter(|(name, own)| *own == value && !is_others(name)).map(|(name, _)| name);
        having
            .rev()
            .max_by_key(|name| (template::key(name) == template::key(field), is_named_like(name, field)))
    }

    fn telling(&self) -> Values {
        self.values
            .iter()
            .filter(|(name, _)| !self.incidental.contains(name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    fn text(&self, text: &str, field: &str) -> String {
        let mut inner = self.entered.clone();
        inner.retain(|name, _| {
            !self.incidental.contains(name) && self.chosen.iter().all(|(own, _)| own != name)
        });
        self.named(text, field)
            .map_or_else(|| template::of_text(text, &inner), |name| template::placeholder(name))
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
            (Some(label), _) => format!("{BY_LABEL}{}", self.text(label, field)),
            (None, _) => self.text(&given, field),
        };
        if let Some(list) = self.whole_list(labels, BY_LABEL) {
            return list;
        }
        let options: Vec<_> = strings(given).into_iter().enumerate().map(option).collect();
        if given.is_array() { json!(options) } else { json!(options.concat()) }
    }

    fn ticked(&self, state: &Value, field: &str) -> Value {
        let is_its = |(name, value): &(&String, &String)| {
            let is_alone = ["true", "false"].contains(&value.as_str())
                && self.entered.values().filter(|other| other == value).count() == 1;
            ticked(value) == state.as_bool()
                && (is_alone || template::key(field).contains(&template::key(name)))
        };
        self.entered.iter().find(is_its).map_or(state.clone(), |(name, _)| template::placeholder(name).into())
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

/// Where two options have the chosen label, the step keeps the values that it was given.
fn telling_labels(step: &RecordedStep) -> &[String] {
    let choices = step.target.iter().flat_map(|seen| &seen.takes.choices);
    let has_twin = |label: &String| choices.clone().filter(|own| *own == label).count() > 1;
    if step.labels.iter().any(has_twin) { &[] } else { &step.labels }
}

pub fn is_named_like(name: &str, field: &str) -> bool {
    let [name, field] = [name, field].map(template::key);
    !field.is_empty() && (field.contains(&name) || name.contains(&field))
}

/// A box that was given a label stands for its group.
fn takes_of(seen: &Seen, value: &Value) -> Takes {
    let (takes, parts) = (seen.takes.clone(), strings(value));
    let is_group =
        takes.kind == ValueKind::Box && (value.is_array() || parts.iter().any(|part| ticked(part).is_none()));
    Takes {
        kind: if is_group { ValueKind::List } else { takes.kind },
        many: takes.many || is_group || parts.len() > 1,
        ..takes
    }
}

/// A group that is named by its options has the chosen one's label in its name, and will whichever is chosen.
fn is_own_choice(step: &RecordedStep, seen: &Seen, value: &str) -> bool {
    seen.own().is_some_and(|own| !own.is_listed && own.signs.family() != Family::Ticked)
        && step.fields.iter().any(|(field, given)| {
            field.reference == seen.reference && strings(given).iter().any(|given| given == value)
        })
}

/// A box in a table's row stands for that record.
fn is_choice(seen: &Seen) -> bool {
    seen.own().is_some_and(|own| {
        own.signs.family() == Family::Ticked
            && own.signs.column.is_empty()
            && (own.signs.role == "radio" || !own.is_listed)
    })
}
