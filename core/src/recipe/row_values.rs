//! Takes a row's values for a recipe's parameters, and puts them into its steps.

use serde_json::{Map, Value, json};

use super::document::{ADDRESSES, Param, Recipe, RecipeField, RecipeStep, joined};
use super::template::{self, Values};
use crate::secrets::Secrets;
use crate::tools::fill::ticked;
use crate::{Failure, Tool, text};

impl Recipe {
    /// Those that a table must have, where `shared` gives the rest.
    pub fn columns(&self, shared: &Map<String, Value>) -> Vec<String> {
        self.param_names()
            .into_iter()
            .filter(|name| shared.keys().all(|given| template::key(given) != template::key(name)))
            .collect()
    }

    /// One row's values, by the parameters' own names. Spare ones are left out, and `shared` gives those that it lacks.
    pub fn values(&self, row: &Map<String, Value>, shared: &Map<String, Value>) -> Result<Values, String> {
        let value = |param: &Param| {
            let given =
                row.iter().chain(shared).find(|(name, _)| template::key(name) == template::key(&param.name));
            match given.map(|(_, value)| value) {
                Some(Value::String(text)) => Ok((param.name.clone(), text.clone())),
                Some(plain @ (Value::Number(_) | Value::Bool(_))) => {
                    Ok((param.name.clone(), plain.to_string()))
                }
                Some(Value::Array(items)) if items.iter().all(Value::is_string) => {
                    Ok((param.name.clone(), joined(items)))
                }
                Some(Value::Array(_) | Value::Object(_)) => {
                    Err(format!("{} must be text, a number, true or false", text::quote(&param.name)))
                }
                None | Some(Value::Null) => Err(format!(
                    "{} has no value. The recipe takes: {}",
                    text::quote(&param.name),
                    self.param_names().join(", ")
                )),
            }
        };
        self.params.iter().map(value).collect()
    }

    /// The values that this recipe takes as the sign-in of `job`, from those that are given for every row.
    pub fn sign_in_values(&self, job: &Self, shared: &Map<String, Value>) -> Result<Values, String> {
        let own = |(name, value): (&String, &Value)| {
            Some((self.sign_in_param(job, name)?.name.clone(), value.clone()))
        };
        self.values(&shared.iter().filter_map(own).collect(), &Map::new())
    }

    /// The parameter of this sign-in that a name gives. Where `job` has one of that name too, it is `signIn.NAME`.
    pub fn sign_in_param(&self, job: &Self, name: &str) -> Option<&Param> {
        let key = template::key(name);
        let is_jobs = job.params.iter().any(|param| template::key(&param.name) == key);
        let is_named = |param: &&Param| {
            [template::key(&param.name), template::key(&format!("signIn{}", param.name))].contains(&key)
        };
        self.params.iter().find(is_named).filter(|_| !is_jobs)
    }

    /// The values of a row that must not leave the extension.
    pub fn secrets(&self, values: &Values) -> Secrets {
        Secrets::of(
            self.params.iter().filter(|param| param.secret).filter_map(|param| values.get(&param.name)),
        )
    }
}

impl RecipeStep {
    /// The tool's parameters, but for a fill's fields. `references` are those of `target` and `to`.
    pub fn params_for(&self, values: &Values, references: [&str; 2]) -> Result<Value, Failure> {
        let mut params = self.params.clone();
        for (name, value) in &mut params {
            let fill =
                if ADDRESSES.contains(&name.as_str()) { template::fill_address } else { template::fill };
            template::map_strings(value, &mut |text| fill(text, values));
        }
        if let Some(Value::String(state)) = params.get("checked") {
            let state = ticked(state).ok_or_else(|| {
                Failure::invalid_params(format!(
                    "{} is neither yes nor no",
                    text::quote(&text::cut(state, 40))
                ))
            })?;
            params.insert("checked".into(), state.into());
        }
        let own = if self.is(Tool::Fill) { "submit" } else { "selector" };
        for ((name, signs), reference) in [(own, &self.target), ("to", &self.to)].into_iter().zip(references)
        {
            params.extend(signs.as_ref().map(|_| (name.into(), reference.into())));
        }
        Ok(params.into())
    }
}

impl RecipeField {
    /// As `browser_fill` takes it.
    pub fn entry(&self, reference: &str, values: &Values) -> Value {
        let mut value = self.value.clone();
        template::map_strings(&mut value, &mut |text| template::fill(text, values));
        json!({ "selector": reference, "value": value })
    }
}
