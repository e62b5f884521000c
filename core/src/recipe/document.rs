//! The recipe format.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::expect::Expect;
use super::keep::Keep;
use super::run::Status;
use super::saves::TO_WORKER;
use super::signs::Signs;
use super::takes::Takes;
use super::template;
use super::toggled::Toggled;
use crate::tools::recipe::{Author, StepOutput};
use crate::{Origin, Tool, limits, text};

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
    /// The words of the `alert` boxes and red sentences that its pages showed in the recording. Any other stops a row. With no list, none does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alerts: Option<Vec<String>>,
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
    /// It turns a control on or off, and does not click one that is so already.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turns: Option<Toggled>,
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

impl Recipe {
    /// Whether this step ended on the recording's first page, and none before it had left that.
    pub fn stays_on_page(&self, place: usize) -> bool {
        let mut so_far = self.steps.iter().take(place + 1);
        self.steps.get(place).is_some_and(|step| step.expect.page.is_some())
            && so_far.all(|step| step.expect.is_page(&self.start))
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

    pub fn param_names(&self) -> Vec<String> {
        self.params.iter().map(|param| param.name.clone()).collect()
    }
}

impl RecipeStep {
    /// Its fields and its own element, in the order in which it comes to them.
    pub fn elements(&self) -> impl Iterator<Item = &Signs> {
        self.fields.iter().map(|field| &field.target).chain(&self.target)
    }

    pub fn is(&self, tool: Tool) -> bool {
        Tool::from_name(&self.tool) == Some(tool)
    }
}
