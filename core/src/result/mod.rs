//! What a call gives, and its one conversion to the JSON that callers get.

mod account;
pub mod asking;
mod bounds;
mod effects;

use serde_json::{Map, Value};

pub use self::account::Account;
pub use self::bounds::{bounded, of_steps_that_ran, tokens_kept_for};
pub use self::effects::{Dialog, Download, Effects, FailedRequest, OpenedTab, Rejection};
use crate::catalogue::{JobOutput, Output, WorkerOutput};
use crate::secrets::Secrets;
use crate::tools::page_call::PageValue;

/// Where a page's own object has a field named like one of these effects, it keeps it, and the effect gets a `$` in front.
const YIELDING: [&str; 8] =
    ["loading", "sent", "held", "rejected", "missed", "unverified", "copied", "downloads"];
/// A page's object that has one of these fields goes under `result`, so that it cannot pass its own off as
/// the extension's. Programs rely on which objects do, so this list never grows.
const ALWAYS_NESTED: [&str; 11] = [
    "result",
    "url",
    "title",
    "status",
    "opened",
    "closed",
    "download",
    "dialogs",
    "errors",
    "failedRequests",
    "changes",
];

#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    pub output: Output,
    pub effects: Effects,
}

impl ToolResult {
    pub fn of_job(output: JobOutput, effects: Effects) -> Self {
        Self { output: Output::Job(output), effects }
    }

    /// As an agent gets it: one object, masked, and within the limit on tokens. `params` are as it sent them.
    pub fn for_agent(&self, params: &Value, secrets: &Secrets) -> Value {
        bounded(self.output.tool(), params, self.whole(secrets))
    }

    /// The same with no limit.
    pub fn whole(&self, secrets: &Secrets) -> Value {
        let effects = self.effects.to_json();
        let mut fields = match (self.page_value(), self.output.to_json()) {
            (None, Value::Object(fields)) => fields,
            (_, value) => unless_nested(value, &effects).unwrap_or_else(nested),
        };
        for (name, effect) in effects {
            let is_taken = YIELDING.contains(&name.as_str()) && fields.contains_key(&name);
            fields.insert(if is_taken { format!("${name}") } else { name }, effect);
        }
        let mut result = Value::Object(fields);
        secrets.hide_in(&mut result);
        result
    }

    /// As a page gets it. That of its own action is the handler's value alone.
    pub fn for_page(&self, params: &Value, secrets: &Secrets) -> Value {
        let Some(PageValue(value)) = self.page_value() else { return self.for_agent(params, secrets) };
        match unless_nested(value.clone(), &Map::new()) {
            Ok(fields) => self.publish(fields, params, secrets),
            Err(value) => self.publish(nested(value), params, secrets)["result"].take(),
        }
    }

    fn publish(&self, fields: Map<String, Value>, params: &Value, secrets: &Secrets) -> Value {
        let mut result = Value::Object(fields);
        secrets.hide_in(&mut result);
        bounded(self.output.tool(), params, result)
    }

    fn page_value(&self) -> Option<&PageValue> {
        if let Output::Worker(WorkerOutput::PageCall(value)) = &self.output { Some(value) } else { None }
    }
}

/// The fields of a value that can stand beside the effects, else the value again.
fn unless_nested(value: Value, effects: &Map<String, Value>) -> Result<Map<String, Value>, Value> {
    let clashes = |name: &String| {
        name.starts_with('$')
            || ALWAYS_NESTED.contains(&name.as_str())
            || (effects.contains_key(name) && !YIELDING.contains(&name.as_str()))
    };
    match value {
        Value::Object(fields) if !fields.keys().any(clashes) => Ok(fields),
        other => Err(other),
    }
}

fn nested(value: Value) -> Map<String, Value> {
    Map::from_iter([("result".into(), value)])
}
