//! An entry of the audit log, and what may go into one.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::catalogue::{JobOutput, Output, PageOutput, WorkerOutput};
use crate::edit::FieldChange;
use crate::failure::Outcome;
use crate::named::NamedElement;
use crate::result::{Account, ToolResult};
use crate::secrets::Secrets;
use crate::tools::facts::Sensitive;
use crate::tools::fill::Fields;
use crate::tools::tabs::TabsDone;
use crate::{Kind, Tool, limits, mask, text, validate};

/// Raise this, and migrate in the worker's database upgrade, when the stored shape changes.
pub const FORMAT_VERSION: u32 = 1;

/// The `caller` of a page's own calls. An agent's is `mcp:NAME` or `cli`.
pub const PAGE_CALLER: &str = "page";
/// The `caller` of what the user does in the extension's own pages.
pub const USER_CALLER: &str = "user";
/// The `action` of a policy change. Its caller is `user`, `browser` or `launch`.
pub const POLICY_ACTION: &str = "policy";

/// The `action` of a write that the user was asked about, or that was blocked between calls.
pub const SEND_ACTION: &str = "send";
/// The `action` of a change that the user made to their recipes.
pub const RECIPE_ACTION: &str = "recipe";
pub const CLEAR_ACTION: &str = "clearLog";

const LONGEST_REASON: usize = 500;
/// The kinds that a person is told apart in an entry of release 0.2.
const OLD_KINDS: [Kind; 7] = [
    Kind::SendingBlocked,
    Kind::SiteOff,
    Kind::PermissionDenied,
    Kind::UserDenied,
    Kind::Paused,
    Kind::NotFound,
    Kind::Rejected,
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// When the call arrived, in ISO 8601, UTC.
    pub time: String,
    pub caller: String,
    /// Null where the call has no site, or the browser does not name it.
    pub origin: Option<String>,
    pub tab: Option<i32>,
    pub action: String,
    pub params: Value,
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The kind of its failure. Entries that release 0.2 stored have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    pub ms: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<NamedElement>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<String>,
    /// It was denied because its question ran out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unanswered: bool,
    /// The same for all calls of one client's session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// The name of the recipe that it is a step of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<String>,
    /// It is a script's own entry, or one of its steps. They share a `run` that no other entry has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub script: bool,
    /// The title of the page that it was in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// The fields that it changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entered: Vec<FieldChange>,
    /// What became of its writes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Account>,
    /// The page's own words for a rejection.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page_says: Option<String>,
}

/// Which entries to show. An absent field matches all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    pub origin: Option<String>,
    pub action: Option<String>,
    pub outcome: Option<Outcome>,
    pub only_writes: bool,
    /// Words in lower case that must all stand in the entry as it is stored.
    pub words: Vec<String>,
}

impl Entry {
    /// Whether it sent something, or was stopped from doing so.
    pub fn is_write(&self) -> bool {
        !self.sent.is_empty()
            || self.action == SEND_ACTION
            || self.failure_kind() == Some(Kind::SendingBlocked)
    }

    /// Migrates an entry of release 0.2 as it is read: its reason is all that it has stored of its kind.
    pub fn failure_kind(&self) -> Option<Kind> {
        let starts_reason =
            |kind: &Kind| self.reason.as_ref().is_some_and(|reason| reason.starts_with(kind.start()));
        self.kind.or_else(|| OLD_KINDS.into_iter().find(starts_reason))
    }

    /// Takes the secrets out of all that a caller or a page has had a part in.
    pub fn hide(&mut self, secrets: &Secrets) {
        secrets.hide_in(&mut self.params);
        self.target = self.target.as_ref().and_then(|target| secrets.hidden(target));
        self.entered = secrets.hidden(&self.entered).unwrap_or_default();
        for text in
            self.sent.iter_mut().chain(&mut self.reason).chain(&mut self.page).chain(&mut self.page_says)
        {
            *text = secrets.hide(text).into_owned();
        }
    }

    /// A secret's length is not logged either.
    pub fn forget_lengths(&mut self) {
        let mut pending = vec![&mut self.params];
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => {
                    members.retain(|name, _| !name.ends_with("Length") && name != "cut");
                    pending.extend(members.values_mut());
                }
                _ => {}
            }
        }
    }
}

impl Filter {
    pub fn matches(&self, entry: &Entry) -> bool {
        (self.origin.is_none() || self.origin == entry.origin)
            && self.action.as_ref().is_none_or(|action| *action == entry.action)
            && self.outcome.is_none_or(|outcome| outcome == entry.outcome)
            && (!self.only_writes || entry.is_write())
            && (self.words.is_empty()
                || self.has_words(&serde_json::to_string(entry).unwrap_or_default().to_lowercase()))
    }

    fn has_words(&self, text: &str) -> bool {
        self.words.iter().all(|word| text.contains(word))
    }
}

/// Parameters as they may be logged: what is typed as its length, URLs masked, the whole cut.
pub fn loggable(action: &str, params: &Value) -> Value {
    bounded(without_typing(Tool::from_name(action), params))
}

/// Adds what only a call's result tells: its new tab, or that the text it typed was no secret.
pub fn complete(entry: &mut Entry, params: &Value, result: &ToolResult) {
    if let Output::Worker(WorkerOutput::Tabs(TabsDone::Reached { tab })) = result.output {
        entry.tab = Some(tab);
    }
    if matches!(&result.output, Output::Page(PageOutput::Type(typed)) if typed.typed != mask::FILLED && !mask::is_card_number(&typed.typed))
    {
        entry.params = with_typed_text(params);
    }
    if let Output::Job(JobOutput::Fill(filled)) = &result.output {
        let mut logged = without_typing(Some(Tool::Fill), params);
        logged["fields"] = logged_fields(&params["fields"], &filled.is_loggable);
        entry.params = bounded(logged);
    }
}

/// The logged parameters of a `browser_type`, once its field is known not to be secret.
pub fn with_typed_text(params: &Value) -> Value {
    let mut logged = without_typing(Some(Tool::Type), params);
    if let (Some(fields), Some(typed)) = (logged.as_object_mut(), params["text"].as_str()) {
        fields.insert("text".into(), text::cut(typed, limits::LOGGED_PARAMS_BYTES).into());
    }
    bounded(logged)
}

/// A failure's reason as it may be logged. It may quote what was to be typed, and a page's content.
pub fn loggable_reason(action: &str, params: &Value, reason: &str) -> String {
    let mut reason = reason.to_owned();
    hide_typing(Tool::from_name(action), params, &mut reason);
    text::cut(&reason, LONGEST_REASON).into_owned()
}

fn hide_typing(tool: Option<Tool>, params: &Value, reason: &mut String) {
    for (name, value) in validate::unquoted(params).as_object().into_iter().flatten() {
        if has_steps(tool) {
            let steps = validate::unquoted(value);
            for step in steps.as_array().into_iter().flatten().take(limits::BATCH_STEPS) {
                let tool =
                    step["tool"].as_str().and_then(Tool::from_name).filter(|&tool| !has_steps(Some(tool)));
                hide_typing(tool, &step["params"], reason);
            }
        } else if has_fields(tool) {
            for value in listed_fields(value).iter().filter_map(|field| field.get("value")) {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                hide_typing(Some(Tool::Type), &json!({ "text": text }), reason);
            }
        } else if let Some(typed) =
            value.as_str().filter(|typed| may_be_typed(tool, name) && !typed.is_empty())
        {
            *reason = reason.replace(&text::quote(typed), "\"…\"").replace(&format!("'{typed}'"), "'…'");
        }
    }
}

/// Refused calls are logged too, so this cannot count on valid names or shapes.
fn without_typing(tool: Option<Tool>, params: &Value) -> Value {
    let params = validate::unquoted(params);
    let Some(fields) = params.as_object() else {
        return if params.is_null() { json!({}) } else { json!({ "length": length(&params) }) };
    };
    let mut logged = Map::new();
    for (name, value) in fields {
        match name.as_str() {
            "steps" if has_steps(tool) => logged.insert(name.clone(), steps_without_typing(value)),
            "fields" if has_fields(tool) => logged.insert(name.clone(), logged_fields(value, &[])),
            _ if may_be_typed(tool, name) => logged.insert(format!("{name}Length"), length(value).into()),
            _ => logged.insert(name.clone(), value.clone()),
        };
    }
    logged.into()
}

fn has_steps(tool: Option<Tool>) -> bool {
    tool.is_some_and(|tool| tool.facts().sensitive == Sensitive::Steps)
}

fn has_fields(tool: Option<Tool>) -> bool {
    tool.is_some_and(|tool| tool.facts().sensitive == Sensitive::Fields)
}

fn listed_fields(fields: &Value) -> Vec<Map<String, Value>> {
    Fields::deserialize(&*validate::unquoted(fields)).map(|fields| fields.listed()).unwrap_or_default()
}

fn logged_fields(fields: &Value, is_loggable: &[bool]) -> Value {
    let logged = |(place, field): (usize, Map<String, Value>)| {
        let member = |(name, value): (String, Value)| match name.as_str() {
            "label" | "selector" | "within" | "role" => (name, value),
            _ if is_loggable.get(place) == Some(&true)
                && !value.as_str().is_some_and(mask::is_card_number) =>
            {
                (name, value)
            }
            _ => (format!("{name}Length"), length(&value).into()),
        };
        field.into_iter().map(member).collect::<Map<_, _>>()
    };
    listed_fields(fields).into_iter().take(limits::FILL_FIELDS).enumerate().map(logged).collect()
}

fn may_be_typed(tool: Option<Tool>, name: &str) -> bool {
    match tool.map(|tool| tool.facts().sensitive) {
        Some(Sensitive::AllBut(harmless)) => !harmless.contains(&name),
        Some(Sensitive::Steps) => true,
        Some(Sensitive::Fields) => !matches!(name, "within" | "submit"),
        Some(Sensitive::PromptText) => name.to_ascii_lowercase().starts_with("prompt"),
        // Perhaps a misspelt `browser_type`.
        None => matches!(name, "text" | "key" | "promptText"),
    }
}

fn steps_without_typing(steps: &Value) -> Value {
    let steps = validate::unquoted(steps);
    let logged = |step: &Value| {
        let step = validate::unquoted(step);
        let name = step["tool"].as_str().unwrap_or_default();
        json!({ "tool": name, "params": without_typing(Tool::from_name(name), &step["params"]) })
    };
    steps.as_array().into_iter().flatten().take(limits::BATCH_STEPS).map(logged).collect()
}

fn length(value: &Value) -> usize {
    match value {
        Value::Null => 0,
        Value::String(text) => text.chars().count(),
        other => other.to_string().chars().count(),
    }
}

fn bounded(mut params: Value) -> Value {
    Secrets::default().hide_in(&mut params);
    let mut json = params.to_string();
    if json.len() <= limits::LOGGED_PARAMS_BYTES {
        return params;
    }
    // Storing the text as a string escapes it again, so measure what is really stored.
    let mut chars = limits::LOGGED_PARAMS_BYTES;
    loop {
        json = text::cut(&json, chars).into_owned();
        let mut cut = json!({ "cut": json });
        // It says which of a tool's several things was done.
        if let Some(op) = params["op"].as_str() {
            cut["op"] = text::cut(op, 20).into();
        }
        if cut.to_string().len() <= limits::LOGGED_PARAMS_BYTES {
            return cut;
        }
        chars -= chars / 8;
    }
}
