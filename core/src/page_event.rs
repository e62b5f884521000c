//! What a page is told of a call on it: the `ai:action:*` event, and the answer to its own
//! `wu.ai.execute`. It must learn nothing of other tabs, frames or sites, or of the user's files.

use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::gate::CallerKind;
use crate::result::ToolResult;
use crate::tools::facts::PageHears;
use crate::{Failure, Tool, mask};

/// `{name, data}`, unless the page hears nothing. `params` are those of the audit entry, so they hold no
/// typed text.
pub fn of(
    caller: CallerKind,
    action: &str,
    params: &Value,
    outcome: Result<&ToolResult, &Failure>,
) -> Option<Value> {
    let named = Tool::from_name(action);
    let tool = named.unwrap_or(Tool::PageCall);
    let hears = match (tool.facts().page_hears, caller) {
        (PageHears::Nothing, _) => return None,
        (_, CallerKind::Page) => PageHears::Everything,
        (hears, CallerKind::Agent) => hears,
    };
    let (name, field, value) = match outcome {
        Ok(_) if hears == PageHears::NoResult => ("ai:action:executed", "result", Value::Null),
        Ok(result) => {
            let mut result = result.clone();
            result.effects.opened.take_if(|_| caller == CallerKind::Agent);
            ("ai:action:executed", "result", result.for_page(tool, params))
        }
        Err(failure) => {
            let reason = if hears == PageHears::NoParams { "The upload failed" } else { &failure.reason };
            let is_denied = failure.outcome == Outcome::Denied;
            let (name, field) =
                if is_denied { ("ai:action:denied", "reason") } else { ("ai:action:error", "error") };
            (name, field, reason.into())
        }
    };
    let (action, params) = match params["name"].as_str().filter(|_| named == Some(Tool::PageCall)) {
        Some(own) => (own, params.get("params").cloned().unwrap_or_else(|| json!({}))),
        None if hears == PageHears::NoParams => (action, Value::Null),
        None => (action, params.clone()),
    };
    let mut data = json!({ "action": action, "params": params, field: value });
    mask::urls_in_json(&mut data);
    Some(json!({ "name": name, "data": data }))
}

/// What `wu.ai.execute` resolves to.
pub fn answer(outcome: Result<Value, Failure>) -> Value {
    match outcome {
        Ok(result) => json!({ "success": true, "result": result }),
        Err(Failure { reason, hint: Some(hint), .. }) => {
            json!({ "success": false, "reason": reason, "hint": hint })
        }
        Err(Failure { reason, .. }) => json!({ "success": false, "reason": reason }),
    }
}
