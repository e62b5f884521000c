//! Reads a recipe from its file, and refuses one that could not run.

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{FORMAT_VERSION, Recipe, RecipeStep, name};
use super::template::{self, Values};
use crate::tools::facts::InRecipe;
use crate::{Tool, limits, reference, text, validate};

impl Recipe {
    /// From a file, as any editor saves it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() > limits::RECIPE_BYTES {
            return Err("it is over the limit of 4 MB a recipe".into());
        }
        let (json, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
        if has_errors {
            return Err("it is not UTF-8 text".into());
        }
        Self::read(&serde_json::from_str(&json).map_err(|error| format!("it is not JSON: {error}"))?)
    }

    /// Refuses whatever would only fail once some steps had run.
    pub fn read(json: &Value) -> Result<Self, String> {
        // As `show` gives it.
        let json = json.get("recipe").unwrap_or(json);
        match json["version"].as_u64() {
            Some(version) if version > FORMAT_VERSION.into() => {
                return Err(format!("its format, version {version}, is from a newer wu-browser"));
            }
            None if !json["version"].is_null() => {
                return Err(format!(
                    "it is damaged: its 'version' must be a whole number, such as {FORMAT_VERSION}"
                ));
            }
            None | Some(0) => return Err("it is no recipe: it has no format version".into()),
            Some(_) => {}
        }
        let mut recipe = Self::deserialize(json).map_err(|error| format!("it is damaged: {error}"))?;
        recipe.name = name(&recipe.name)?;
        recipe.sign_in = recipe.sign_in.as_deref().map(name).transpose()?;
        recipe.check().map(|()| recipe)
    }

    fn check(&self) -> Result<(), String> {
        if self.steps.is_empty() || self.steps.len() > limits::RECIPE_STEPS {
            return Err(format!(
                "it has {} steps, and a recipe takes from 1 to {}",
                self.steps.len(),
                limits::RECIPE_STEPS
            ));
        }
        let names = [self.param_names(), self.kept_names()].concat();
        let keys: std::collections::BTreeSet<_> = names.iter().map(|name| template::key(name)).collect();
        if keys.len() < names.len()
            || keys.contains("")
            || names.iter().any(|name| name.contains(['{', '}', '=']) || name != name.trim())
        {
            return Err("its parameters need names that differ in more than letter case and marks, with no brace or '='".into());
        }
        self.origin().ok_or("its 'start' is no http(s) address")?;
        let mut samples: Values = self.params.iter().map(|param| (param.name.clone(), "1".into())).collect();
        let ensure_known =
            |used: Vec<String>, samples: &Values| match used.iter().find(|used| !samples.contains_key(*used))
            {
                Some(unknown) => Err(format!(
                    "it uses {}, which is not among its 'params', and which no earlier step keeps",
                    template::placeholder(&text::cut(unknown, 60))
                )),
                None => Ok(()),
            };
        ensure_known(params_in(json!(self.start)), &samples)?;
        for (place, step) in self.steps.iter().enumerate() {
            ensure_known(step.used_params(), &samples)?;
            let is_last_save = step.expect.must_save() && !self.saves_after(place);
            let checked = match () {
                () if step.optional
                    && (is_last_save || !step.keep.is_empty() || step.elements().next().is_none()) =>
                {
                    Err("it cannot be optional, since it is the job's save, keeps a value or has no element"
                        .into())
                }
                () if step
                    .keep
                    .iter()
                    .any(|keep| !keep.pattern.contains(&template::placeholder(&keep.name))) =>
                {
                    Err("the pattern of a value that it keeps must have that value's name in braces".into())
                }
                () => step.check(&samples),
            };
            checked.map_err(|why| format!("step {}: {why}", place + 1))?;
            samples.extend(step.keep.iter().map(|keep| (keep.name.clone(), "1".into())));
            ensure_known(params_in(json!(step.keep)), &samples)?;
        }
        Ok(())
    }

    pub(super) fn used_params(&self) -> Vec<String> {
        let of_steps = self.steps.iter().flat_map(RecipeStep::used_params);
        params_in(json!(self.start)).into_iter().chain(of_steps).collect()
    }
}

impl RecipeStep {
    fn used_params(&self) -> Vec<String> {
        let values: Vec<_> = self.fields.iter().map(|field| &field.value).collect();
        params_in(json!([self.params, values, self.elements().chain(&self.to).collect::<Vec<_>>()]))
    }

    fn check(&self, samples: &Values) -> Result<(), String> {
        let tool = Tool::from_name(&self.tool).filter(|tool| tool.facts().in_recipe != InRecipe::Never);
        let tool = tool.ok_or_else(|| {
            format!("{} is no tool that a recipe runs", text::quote(&text::cut(&self.tool, 60)))
        })?;
        if ["selector", "to", "within", "next"]
            .iter()
            .any(|name| self.params.get(*name).and_then(Value::as_str).is_some_and(reference::is_ref))
        {
            return Err("a recipe holds no ref".into());
        }
        let mut params = self.params_for(samples, ["@a1", "@a2"]).map_err(|failure| failure.reason)?;
        if tool == Tool::Fill {
            params["fields"] = self.fields.iter().map(|field| field.entry("@a1", samples)).collect();
        }
        validate::tool_call(tool, &params).map(drop).map_err(|failure| failure.reason)
    }
}

fn params_in(mut json: Value) -> Vec<String> {
    let mut used = Vec::new();
    template::map_strings(&mut json, &mut |text| {
        used.extend(template::params_of(text).map(String::from));
        String::new()
    });
    used
}
