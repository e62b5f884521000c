//! The recipe format.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::expect::Expect;
use super::run::Status;
use super::saves::TO_WORKER;
use super::signs::Signs;
use super::template::{self, Values};
use crate::named::{NamedElement, Part};
use crate::result::ToolResult;
use crate::secrets::Secrets;
use crate::shown_step::{SET_FIELD, SUBMIT_FORM, ShownStep};
use crate::tools::facts::{Bulk, InRecipe};
use crate::tools::fill::ticked;
use crate::tools::recipe::{Author, ListedRecipe, StepOutput};
use crate::{Failure, Origin, Tool, limits, mask, reference, text, validate};

/// Raise this, and migrate in [`Recipe::read`], when the stored shape changes. Version 1 lacks only what is optional.
pub const FORMAT_VERSION: u32 = 2;
/// The parameters of a tool that hold an address.
pub(super) const ADDRESSES: [&str; 2] = ["url", "route"];
const NAME_CHARS: usize = 60;

/// A job that wu-browser runs with no model. In its texts, `{{name}}` stands for a parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Recipe {
    /// For an editor.
    #[serde(default, rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// Of the format.
    #[schemars(range(min = 1, max = FORMAT_VERSION))]
    pub version: u32,
    pub name: String,
    #[serde(default)]
    pub author: Author,
    /// The address at which each row begins.
    pub start: String,
    #[serde(default)]
    pub params: Vec<Param>,
    #[schemars(length(min = 1, max = limits::RECIPE_STEPS))]
    pub steps: Vec<RecipeStep>,
    /// Writes that typing or choosing set off in the recording, and that may come at any time or not at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub may_send: Vec<String>,
    /// Writes that are no save, and that were answered with an error in the recording too, such as a check of a half-filled form.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub may_fail: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Param {
    pub name: String,
    /// Its values are kept out of questions, reports and the log.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeStep {
    pub tool: String,
    /// The tool's own, without those that name an element.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub params: Map<String, Value>,
    /// Those of a fill.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<RecipeField>,
    /// Its element. Of a fill, the button that submits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Signs>,
    /// Where a drag ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Signs>,
    #[serde(default, skip_serializing_if = "Expect::is_empty")]
    pub expect: Expect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeField {
    pub target: Signs,
    /// A text, or a list of them.
    pub value: Value,
}

pub fn schema() -> Value {
    schemars::schema_for!(Recipe).to_value()
}

/// A recipe's name as it is stored.
pub fn name(given: &str) -> Result<String, String> {
    let name = text::squeeze(given).to_lowercase();
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || " -_.".contains(letter))
        && name.starts_with(char::is_alphanumeric);
    if is_plain && name.chars().count() <= NAME_CHARS {
        return Ok(name);
    }
    Err(format!(
        "the name {} must be up to {NAME_CHARS} letters, digits, spaces, dots, hyphens and underscores",
        text::quote(&text::cut(given, 80))
    ))
}

impl Recipe {
    /// Whether this step ended on the recording's first page, and none before it had left that.
    pub fn stays_on_page(&self, place: usize) -> bool {
        let mut so_far = self.steps.iter().take(place + 1);
        self.steps.get(place).is_some_and(|step| step.expect.page.is_some())
            && so_far.all(|step| step.expect.is_page(&self.start))
    }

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
        let keys: std::collections::BTreeSet<_> =
            self.params.iter().map(|param| template::key(&param.name)).collect();
        if keys.len() < self.params.len()
            || keys.contains("")
            || self
                .params
                .iter()
                .any(|param| param.name.contains(['{', '}', '=']) || param.name != param.name.trim())
        {
            return Err("its parameters need names that differ in more than letter case and marks, with no brace or '='".into());
        }
        self.origin().ok_or("its 'start' is no http(s) address")?;
        if let Some(unknown) =
            self.used_params().into_iter().find(|used| self.params.iter().all(|param| param.name != *used))
        {
            return Err(format!(
                "it uses {}, which is not among its 'params'",
                template::placeholder(&text::cut(&unknown, 60))
            ));
        }
        let samples = self.params.iter().map(|param| (param.name.clone(), "1".into())).collect();
        self.steps.iter().zip(1..).try_for_each(|(step, number)| {
            step.check(&samples).map_err(|why| format!("step {number}: {why}"))
        })
    }

    pub(super) fn used_params(&self) -> Vec<String> {
        let mut used = Vec::new();
        template::map_strings(&mut json!([self.start, self.steps]), &mut |text| {
            used.extend(template::params_of(text).map(String::from));
            String::new()
        });
        used
    }

    /// A parameter cannot choose the site.
    pub fn origin(&self) -> Option<Origin> {
        Origin::of(&self.start).filter(|origin| !origin.as_str().contains('{'))
    }

    /// For another deployment of the same application.
    pub fn moved_to(mut self, origin: &Origin) -> Self {
        let Some(own) = self.origin() else { return self };
        let moved = |address: &str| match address
            .split_once("://")
            .filter(|_| Origin::of(address).as_ref() == Some(&own))
        {
            Some((_, rest)) => {
                format!("{origin}{}", &rest[rest.find(['/', '?', '#']).unwrap_or(rest.len())..])
            }
            None => address.into(),
        };
        self.start = moved(&self.start);
        for (_, address) in self
            .steps
            .iter_mut()
            .flat_map(|step| &mut step.params)
            .filter(|(name, _)| ADDRESSES.contains(&name.as_str()))
        {
            template::map_strings(address, &mut |address| moved(address));
        }
        self
    }

    /// Whether the recording showed a save, by which a row can be known to be done.
    pub fn has_save(&self) -> bool {
        self.steps.iter().any(|step| !step.expect.sent.is_empty())
    }

    /// The status of a row whose steps have all passed. With no save to go by, only a job that ends by reading is done.
    pub fn status_when_passed(&self, outputs: &[StepOutput]) -> Status {
        let ends_in_output = outputs.iter().any(|output| output.step == self.steps.len());
        let may_save_unseen =
            self.steps.iter().any(|step| step.expect.may_send.iter().any(|write| write == TO_WORKER));
        if self.has_save() || (ends_in_output && !may_save_unseen) { Status::Done } else { Status::Unknown }
    }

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

    pub fn param_names(&self) -> Vec<String> {
        self.params.iter().map(|param| param.name.clone()).collect()
    }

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

    /// The values of a row that must not leave the extension.
    pub fn secrets(&self, values: &Values) -> Secrets {
        Secrets::of(
            self.params.iter().filter(|param| param.secret).filter_map(|param| values.get(&param.name)),
        )
    }

    /// A parameter with no value shows as its name.
    pub fn shown(&self, values: &Values) -> Vec<ShownStep> {
        let shown = |param: &Param| {
            let value = values.get(&param.name).map(|value| {
                if param.secret || mask::is_card_number(value) { mask::FILLED.into() } else { value.clone() }
            });
            (param.name.clone(), value.unwrap_or_else(|| format!("‹{}›", param.name)))
        };
        let values = self.params.iter().map(shown).collect();
        self.steps.iter().flat_map(|step| step.shown(&values)).collect()
    }
}

impl RecipeStep {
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

    /// What a run gives back of the step's result.
    pub fn output(&self, result: &ToolResult, secrets: &Secrets) -> Option<Value> {
        let facts = result.output.tool().facts();
        if facts.in_recipe != InRecipe::Output {
            return secrets.hidden(&json!(result.effects.download.as_ref()?));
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

    pub fn is(&self, tool: Tool) -> bool {
        Tool::from_name(&self.tool) == Some(tool)
    }

    pub fn shown(&self, values: &Values) -> Vec<ShownStep> {
        let named = |signs: &Signs| {
            let Signs { role, name, row, .. } = signs.map(|text| template::fill(text, values));
            NamedElement { role, name, within: (!row.is_empty()).then(|| row.join(" ")), part: Part::Row }
        };
        let step = |action: &str, mut params: Value, target: Option<&Signs>| {
            template::map_strings(&mut params, &mut |text| {
                template::fill(text.strip_prefix("label:").unwrap_or(text), values)
            });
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

impl RecipeField {
    /// As `browser_fill` takes it.
    pub fn entry(&self, reference: &str, values: &Values) -> Value {
        let mut value = self.value.clone();
        template::map_strings(&mut value, &mut |text| template::fill(text, values));
        json!({ "selector": reference, "value": value })
    }
}
