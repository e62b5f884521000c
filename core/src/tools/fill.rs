use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::tools::element::ElementQuery;
use crate::tools::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};
use crate::tools::select::OneOrMany;
use crate::{Failure, Permission, limits, reference, text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fill {
    pub fields: Fields,
    pub within: Option<String>,
    #[serde(default)]
    pub submit: SubmitWith,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Fields {
    ByLabel(Map<String, Value>),
    Listed(Vec<Map<String, Value>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum SubmitWith {
    OwnButton(bool),
    Button(String),
}

/// The part of a fill that one document does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FormFill {
    pub fields: Vec<FieldValue>,
    /// A query that names no target stands for the form's own button.
    pub submit: Option<ElementQuery>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldValue {
    pub field: ElementQuery,
    pub value: OneOrMany,
}

/// Describes a field as it was read back after being set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetField {
    pub name: String,
    pub is_secret: bool,
    /// This is what the field shows, if it has respelled the text.
    pub respelled: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Filled {
    pub filled: usize,
    pub submitted: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reformatted: BTreeMap<String, String>,
    /// For each field, whether its value is known not to be secret.
    #[serde(skip)]
    pub is_loggable: Vec<bool>,
}

impl Default for SubmitWith {
    fn default() -> Self {
        Self::OwnButton(false)
    }
}

impl Definition for Fill {
    type Output = Filled;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_fill",
        description: "Use for any form: sets fields of every kind in one call. \
            fields is {label or ref: value}. submit is true or a button's text.",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::Fields,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        let count = self.form()?.fields.len();
        require(count > 0, "'fields' must hold a field")?;
        require(count <= limits::FILL_FIELDS, "'fields' is over the limit of 100 fields")
    }

    /// The document of the button, else that of the first field.
    fn destination(&self) -> Destination<'_> {
        let FormFill { fields, submit } = self.form().unwrap_or_default();
        let first = fields.into_iter().next().map(|first| first.field);
        Destination::element(submit.filter(ElementQuery::names_target).or(first).unwrap_or_default())
    }
}

impl Fill {
    pub fn form(&self) -> Result<FormFill, &'static str> {
        let field = |entry: Map<String, Value>| -> Result<FieldValue, &'static str> {
            let text = |name| entry.get(name).and_then(as_text);
            let within = text("within").filter(|within| !within.is_empty()).or_else(|| self.within.clone());
            let field =
                ElementQuery::new(&text("selector"), &within, &text("role")).with_label(&text("label"));
            let is_known =
                |name: &String| ["label", "selector", "value", "within", "role"].contains(&name.as_str());
            require(
                field.names_target() && entry.keys().all(is_known),
                "each of 'fields' takes 'label' or 'selector', and 'value'",
            )?;
            let value = match entry.get("value") {
                Some(Value::Array(items)) => {
                    items.iter().map(as_text).collect::<Option<_>>().map(OneOrMany::Many)
                }
                value => value.and_then(as_text).map(OneOrMany::One),
            };
            Ok(FieldValue {
                field,
                value: value.ok_or("a field's value must be text, a number, true, false or a list")?,
            })
        };
        let submit = match &self.submit {
            SubmitWith::Button(text)
                if !["true", "false"].iter().any(|word| text.trim().eq_ignore_ascii_case(word)) =>
            {
                let query = ElementQuery::new(&None, &self.within, &None);
                let text = Some(text.clone());
                Some(if text.as_deref().is_some_and(is_selector) {
                    ElementQuery { selector: text, ..query }
                } else {
                    query.with_text(&text)
                })
            }
            SubmitWith::Button(word) => word.trim().eq_ignore_ascii_case("true").then(ElementQuery::default),
            SubmitWith::OwnButton(submits) => submits.then(ElementQuery::default),
        };
        Ok(FormFill {
            fields: self.fields.listed().into_iter().map(field).collect::<Result<_, _>>()?,
            submit,
        })
    }
}

impl Fields {
    /// Lists the fields as `{label or selector, value}`, whichever way they were given.
    pub fn listed(&self) -> Vec<Map<String, Value>> {
        let entry = |(name, value): (&String, &Value)| {
            let kind = if is_selector(name) { "selector" } else { "label" };
            Map::from_iter([(kind.into(), name.as_str().into()), ("value".into(), value.clone())])
        };
        match self {
            Self::ByLabel(values) => values.iter().map(entry).collect(),
            Self::Listed(entries) => entries.clone(),
        }
    }
}

/// Whether the name is spelled as a ref, an id or an attribute's value, which no label is.
fn is_selector(name: &str) -> bool {
    let is_id = name
        .strip_prefix('#')
        .is_some_and(|id| id.starts_with(|first: char| first.is_ascii_alphabetic()) && !id.contains(' '));
    reference::parse(name).is_some()
        || is_id
        || (name.ends_with(']') && name.contains('[') && name.contains('='))
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// Reads the state that a value asks of a checkbox, as people and spreadsheets spell it.
pub fn ticked(value: &str) -> Option<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" | "x" | "[x]" | "checked" => Some(true),
        "false" | "no" | "n" | "off" | "0" | "" | "[ ]" | "unchecked" => Some(false),
        _ => None,
    }
}

/// Adds to a failure which fields had been set.
pub fn after_setting(set: &[SetField], failure: Failure) -> Failure {
    let names: Vec<_> = set.iter().map(|field| text::quote(&text::cut(&field.name, 30))).collect();
    if names.is_empty() {
        failure.and("No field was set.")
    } else {
        failure.and(format_args!("These fields were set: {}.", names.join(", ")))
    }
}
