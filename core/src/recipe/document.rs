//! The recipe format.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::expect::Expect;
use super::keep::Keep;
use super::run::Status;
use super::saves::TO_WORKER;
use super::signs::Signs;
use super::takes::Takes;
use super::template::{self, Values};
use crate::named::{NamedElement, Part};
use crate::result::ToolResult;
use crate::secrets::Secrets;
use crate::shown_step::{SET_FIELD, SUBMIT_FORM, ShownStep};
use crate::tools::facts::{Bulk, InRecipe};
use crate::tools::fill::ticked;
use crate::tools::recipe::{Author, ListedRecipe, StepOutput};
use crate::{Failure, Origin, Tool, limits, mask, reference, text, validate};

/// Raise this, and migrate in [`Recipe::read`], when the stored shape changes. Versions 1 and 2 lack only what is optional.
pub const FORMAT_VERSION: u32 = 3;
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
    /// The name of the recipe that signs in, if a row finds the site signed out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sign_in: Option<String>,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Param {
    pub name: String,
    /// Its values are kept out of questions, reports and the log.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    /// An empty value clears its field. Otherwise it leaves the field alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub clears: bool,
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
    /// What its element takes.
    #[serde(default, skip_serializing_if = "Takes::is_plain")]
    pub takes: Takes,
    /// It is skipped when its element is absent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// It opens something, and is skipped when that is open already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub opens: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<Keep>,
    /// The other fields of the form that it saves. A run leaves them alone, and the manager can make one vary.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untouched: Vec<RecipeField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeField {
    pub target: Signs,
    /// A text, or a list of them.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub value: Value,
    #[serde(default, skip_serializing_if = "Takes::is_plain")]
    pub takes: Takes,
}

pub fn schema() -> Value {
    schemars::schema_for!(Recipe).to_value()
}

/// A recipe's name as it is stored.
pub fn name(given: &str) -> Result<String, String> {
    let name = text::squeeze(given).to_lowercase();
    // The command takes a name with a slash for a file.
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || " -_.,'’()&+#:!?¿¡".contains(letter));
    if is_plain && name.chars().count() <= NAME_CHARS {
        return Ok(name);
    }
    Err(format!(
        "the name {} must begin with a letter or a digit, and be up to {NAME_CHARS} letters, digits, spaces and plain marks, with no slash",
        text::quote(&text::cut(given, 80))
    ))
}

/// Several choices as one value. Its last semicolon says that a comma parts none of them.
pub fn joined(choices: &[Value]) -> String {
    let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
    choices.join("; ") + if matches!(choices[..], [only] if only.contains(',')) { ";" } else { "" }
}

fn params_in(mut json: Value) -> Vec<String> {
    let mut used = Vec::new();
    template::map_strings(&mut json, &mut |text| {
        used.extend(template::params_of(text).map(String::from));
        String::new()
    });
    used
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

    pub fn kept_names(&self) -> Vec<String> {
        self.steps.iter().flat_map(|step| &step.keep).map(|keep| keep.name.clone()).collect()
    }

    /// Whether a step after the one at this place has a save that every row must send.
    pub fn saves_after(&self, place: usize) -> bool {
        self.steps.iter().skip(place + 1).any(|step| step.expect.must_save())
    }

    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    /// The sites that it opens.
    pub fn origins(&self) -> Vec<Origin> {
        let addresses =
            self.steps.iter().flat_map(|step| ADDRESSES.map(|name| step.params.get(name)?.as_str()));
        self.origin().into_iter().chain(addresses.flatten().filter_map(Origin::of)).collect()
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
    /// Its fields and its own element, in the order in which it comes to them.
    pub fn elements(&self) -> impl Iterator<Item = &Signs> {
        self.fields.iter().map(|field| &field.target).chain(&self.target)
    }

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
