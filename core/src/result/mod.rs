//! What a call gives, and its one conversion to the JSON that callers get.

mod bounds;
mod effects;
mod sent;

use serde_json::{Map, Value, json};

pub use self::bounds::{bounded, bounded_failure, of_steps_that_ran};
pub use self::effects::{Dialog, Download, Effects, FailedRequest, OpenedTab, Rejection};
pub use self::sent::{Landing, Write, WriteState};

/// Effects that came later than [`ALWAYS_NESTED`]. Where a page's own object has a field of such a name, it keeps
/// it, and the effect gets a `$` in front.
const YIELDING: [&str; 6] = ["sent", "rejected", "missed", "unverified", "copied", "downloads"];
use crate::catalogue::{Output, Tool, WorkerOutput};
use crate::mask;
use crate::tools::page_call::PageValue;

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
    /// As an agent gets it: one object, masked, and within the limit on tokens. `params` are as it sent them.
    pub fn for_agent(&self, tool: Tool, params: &Value) -> Value {
        let effects = self.effects.to_json();
        let mut fields = match (self.page_value(), self.output.to_json()) {
            (None, Value::Object(fields)) => fields,
            (_, value) => unless_nested(value, &effects).unwrap_or_else(nested),
        };
        for (name, effect) in effects {
            let is_taken = YIELDING.contains(&name.as_str()) && fields.contains_key(&name);
            fields.insert(if is_taken { format!("${name}") } else { name }, effect);
        }
        publish(tool, params, fields)
    }

    /// As a page gets it. That of its own action is the handler's value alone.
    pub fn for_page(&self, tool: Tool, params: &Value) -> Value {
        let Some(PageValue(value)) = self.page_value() else { return self.for_agent(tool, params) };
        match unless_nested(value.clone(), &Map::new()) {
            Ok(fields) => publish(tool, params, fields),
            Err(value) => publish(tool, params, nested(value))["result"].take(),
        }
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

fn publish(tool: Tool, params: &Value, fields: Map<String, Value>) -> Value {
    let mut result = json!(fields);
    mask::urls_in_json(&mut result);
    bounded(tool, params, result)
}
