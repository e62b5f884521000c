//! Finds the values in a recording: what was typed or chosen, what is secret, and a name for each.

use serde_json::Value;

use super::document::ADDRESSES;
use super::recording::{RecordedStep, Recording};
use super::signs::{Family, Seen};
use super::template;
use crate::secrets::given;
use crate::{Tool, mask};

pub const CHOICES: [&str; 2] = ["combobox", "listbox"];

/// Adds a name like `hint` that is not taken, and gives it.
pub fn add_name(taken: &mut Vec<String>, hint: &str) -> String {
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

pub fn name_of(seen: &Seen) -> String {
    seen.own()
        .map(|own| if own.signs.name.is_empty() { own.signs.field.clone() } else { own.signs.name.clone() })
        .unwrap_or_default()
}

pub fn strings(json: &Value) -> Vec<String> {
    let mut found = Vec::new();
    template::map_strings(&mut json.clone(), &mut |text| {
        found.push(text.to_owned());
        String::new()
    });
    found
}

/// What a step typed, chose or uploaded, each with the name of its field.
pub fn entered(step: &RecordedStep) -> Vec<(String, String)> {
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
pub fn typed_as_text(step: &RecordedStep) -> Vec<String> {
    let takes_text = |seen: &Seen| {
        seen.own().is_some_and(|own| {
            // An editor may have any role, such as `document`.
            let is_field =
                step.is(Tool::Type) || [Family::Field, Family::Other].contains(&own.signs.family());
            is_field && !CHOICES.contains(&own.signs.role.as_str())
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

/// Each with a word for it.
pub fn secrets(recording: &Recording) -> Vec<(String, String)> {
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
