//! What a person or a caller is shown of a recipe, its steps and their results.

use serde_json::{Value, json};

use super::document::{Recipe, RecipeStep};
use super::signs::Signs;
use super::template::{self, Values};
use crate::matching::without_label_mark;
use crate::named::{NamedElement, Part};
use crate::result::ToolResult;
use crate::secrets::Secrets;
use crate::shown_step::{SET_FIELD, SUBMIT_FORM, ShownStep};
use crate::tools::facts::{Bulk, InRecipe};
use crate::tools::recipe::ListedRecipe;
use crate::{Tool, mask};

impl Recipe {
    pub fn listed(&self) -> ListedRecipe {
        let origin = self.origin().map(|origin| origin.to_string()).unwrap_or_default();
        ListedRecipe {
            name: self.name.clone(),
            origin,
            params: self.param_names(),
            steps: self.steps.len(),
            author: self.author,
        }
    }

    pub fn shown(&self, values: &Values) -> Vec<ShownStep> {
        let values = self.shown_values(values);
        self.steps.iter().flat_map(|step| step.shown(&values)).collect()
    }

    /// The values as a person may see them. A parameter with no value shows as its name.
    pub fn shown_values(&self, values: &Values) -> Values {
        let shown = |name: String| {
            let is_secret =
                |value| self.param(&name).is_some_and(|param| param.secret) || mask::is_card_number(value);
            let value = values
                .get(&name)
                .map(|value| if is_secret(value) { mask::FILLED.into() } else { value.clone() });
            (name.clone(), value.unwrap_or_else(|| format!("‹{name}›")))
        };
        self.param_names().into_iter().chain(self.kept_names()).map(shown).collect()
    }
}

impl RecipeStep {
    /// What a run gives back of the step's result.
    pub fn output(&self, result: &ToolResult, secrets: &Secrets) -> Option<Value> {
        let facts = result.output.tool().facts();
        if facts.in_recipe != InRecipe::Output {
            return secrets
                .hidden(&json!(result.effects.download.as_ref().filter(|file| file.path.is_some())?));
        }
        let alone = ToolResult { output: result.output.clone(), effects: Default::default() };
        let alone = alone.for_agent(&Value::Null, secrets);
        let Bulk::Text(field) = facts.bulk else { return Some(alone) };
        // An outline begins with lines about the page, which are for a model.
        let is_outline = self.params.get("format").is_none_or(|format| format == "outline");
        let lines = alone[field].as_str().unwrap_or_default().lines();
        Some(
            lines
                .skip_while(|line| is_outline && line.starts_with("# "))
                .collect::<Vec<_>>()
                .join("\n")
                .into(),
        )
    }

    pub fn shown(&self, values: &Values) -> Vec<ShownStep> {
        let named = |signs: &Signs| signs.map(|text| template::fill(text, values)).named();
        let step = |action: &str, mut params: Value, target: Option<&Signs>| {
            template::map_strings(&mut params, &mut |text| template::fill(without_label_mark(text), values));
            Secrets::default().hide_in(&mut params);
            ShownStep {
                action: action.into(),
                params,
                target: target.map(named),
                to: self.to.as_ref().map(named),
                ..ShownStep::default()
            }
        };
        if !self.is(Tool::Fill) {
            return vec![step(&self.tool, json!(self.params), self.target.as_ref())];
        }
        let submit = (self.target.is_some() || self.params.contains_key("submit"))
            .then(|| step(SUBMIT_FORM, json!({}), self.target.as_ref()));
        self.fields
            .iter()
            .map(|field| step(SET_FIELD, json!({ "value": field.value }), Some(&field.target)))
            .chain(submit)
            .collect()
    }
}

impl Signs {
    pub fn named(self) -> NamedElement {
        let Self { role, name, row, .. } = self;
        NamedElement { role, name, within: (!row.is_empty()).then(|| row.join(" ")), part: Part::Row }
    }
}
