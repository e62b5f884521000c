//! What a page is told of a call on it: the `ai:action:*` event, and the answer to its own
//! `wu.ai.execute`. It must learn nothing of other tabs, frames or sites, or of the user's files.

use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::gate::CallerKind;
use crate::result::ToolResult;
use crate::secrets::Secrets;
use crate::tools::facts::PageHears;
use crate::{Failure, Kind, Tool};

/// How far an agent's call got before it ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// The gate did not let it run, so its parameters were not for the page.
    Refused,
    /// It failed in a page around this frame, whose content the reason may quote.
    StoppedOutside,
    Ran,
}

/// `{name, data}`, unless the page hears nothing. `params` are those of the audit entry, so they hold no
/// typed text.
pub fn of(
    caller: CallerKind,
    action: &str,
    params: &Value,
    progress: Progress,
    outcome: Result<&ToolResult, &Failure>,
) -> Option<Value> {
    let named = Tool::from_name(action);
    let tool = named.unwrap_or(Tool::PageCall);
    let hears = match (tool.facts().page_hears, caller) {
        (PageHears::Nothing, _) => return None,
        (_, CallerKind::Page) => PageHears::Everything,
        (hears, CallerKind::Agent | CallerKind::User) => hears,
    };
    let (name, field, value) = match outcome {
        Ok(_) if hears == PageHears::NoResult => ("ai:action:executed", "result", Value::Null),
        Ok(result) => {
            let mut result = result.clone();
            result.effects.opened.take_if(|_| caller != CallerKind::Page);
            result.effects.frame.take_if(|_| caller != CallerKind::Page);
            ("ai:action:executed", "result", result.for_page(params, &Secrets::default()))
        }
        Err(failure) => {
            let is_denied = failure.outcome == Outcome::Denied;
            let reason = match progress {
                Progress::StoppedOutside => "Not actionable: the frame is out of reach",
                _ if hears == PageHears::NoParams => "The upload failed",
                // What is wrong with a parameter tells of its value.
                Progress::Refused if caller != CallerKind::Page && !is_denied => match failure.kind {
                    Kind::NotRegistered => &failure.reason,
                    Kind::Other => "The call failed",
                    kind => kind.start(),
                },
                Progress::Refused | Progress::Ran => &failure.reason,
            };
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
    let was_let_through = progress == Progress::Ran && name != "ai:action:denied";
    if let Some(fields) = data.as_object_mut().filter(|_| caller != CallerKind::Page && !was_let_through) {
        fields.shift_remove("params");
    }
    Secrets::default().hide_in(&mut data);
    Some(json!({ "name": name, "data": data }))
}

/// What `wu.ai.execute` resolves to.
pub fn answer(outcome: Result<Value, Failure>) -> Value {
    match outcome {
        Ok(result) => json!({ "success": true, "result": result }),
        Err(Failure { reason, hint, earlier_results, .. }) => {
            let more = [("hint", hint), ("earlierResults", earlier_results.map(String::from))];
            let given = more.into_iter().filter_map(|(name, text)| Some((name, json!(text?))));
            [("success", json!(false)), ("reason", json!(reason))].into_iter().chain(given).collect()
        }
    }
}
