//! Keeps a result within what a model can take.

use serde_json::{Map, Value, json};

use crate::limits::RESULT_TOKENS;
use crate::outline::tokens::estimate;
use crate::tools::batch::StepResult;
use crate::tools::facts::Bulk;
use crate::{Tool, text, validate};

const CUT: &str = "Cut at the limit of 20,000 tokens";
/// Left for the note that says so.
const NOTE_TOKENS: usize = 60;

/// The result, cut to the limit on tokens. A `cut` field then says what is missing.
pub fn bounded(tool: Tool, params: &Value, result: Value) -> Value {
    match (result, tool.facts().bulk) {
        (Value::Object(fields), Bulk::Steps) => steps_within(fields, &validate::unquoted(params)).into(),
        (Value::Object(fields), Bulk::Changes) => within(fields, RESULT_TOKENS).into(),
        (result, Bulk::Text(_) | Bulk::Image(_) | Bulk::Steps | Bulk::Changes) => result,
    }
}

/// The results of a batch that has stopped, one a line. A failure is text alone, so images are left out.
pub fn of_steps_that_ran(mut steps: Vec<StepResult>) -> Option<Box<str>> {
    for fields in steps.iter_mut().filter_map(|step| step.result.as_object_mut()) {
        fields.shift_remove("base64");
    }
    let batch = bounded(Tool::Batch, &Value::Null, json!({ "steps": steps }));
    let line = |(step, number): (&Value, usize)| format!("# step {number}: {}", step["result"]);
    let lines: Vec<_> = batch["steps"].as_array()?.iter().zip(1..).map(line).collect();
    (!lines.is_empty()).then(|| lines.join("\n").into())
}

/// What a batch keeps of a result's room, so that each of its steps can say something.
pub fn tokens_kept_for(steps: usize) -> usize {
    steps * 2 * NOTE_TOKENS
}

/// Later steps tell more of how the page is now, so earlier ones are cut first.
fn steps_within(mut batch: Map<String, Value>, params: &Value) -> Map<String, Value> {
    let asked = validate::unquoted(&params["steps"]);
    let steps =
        batch.get_mut("steps").and_then(Value::as_array_mut).map(Vec::as_mut_slice).unwrap_or_default();
    let mut left = RESULT_TOKENS.saturating_sub(tokens_kept_for(steps.len()));
    for (index, step) in steps.iter_mut().enumerate().rev() {
        let budget = &validate::unquoted(&asked[index]["params"])["budget"];
        let is_exempt = step["result"].get("base64").is_some() || *budget == 0 || budget == "0";
        if let Some(Value::Object(fields)) = step.get_mut("result").filter(|_| !is_exempt) {
            *fields = within(std::mem::take(fields), left + NOTE_TOKENS);
            left = left.saturating_sub(cost(fields));
        }
    }
    batch
}

fn within(mut fields: Map<String, Value>, most: usize) -> Map<String, Value> {
    while cost(&fields) > most {
        fields.shift_remove("cut");
        let total = cost(&fields);
        let longest = fields.iter_mut().max_by_key(|(_, value)| value.to_string().len());
        let Some((name, value)) = longest else { break };
        let size = estimate(&value.to_string());
        let room = (most + size).saturating_sub(total + NOTE_TOKENS);
        if room == 0 {
            // No one field is to blame, so they are cut as one.
            let whole = start_within(&Value::from(fields).to_string(), most.saturating_sub(NOTE_TOKENS));
            return Map::from_iter([("start".into(), whole.into()), ("cut".into(), CUT.into())]);
        }
        let note = format!("{CUT}: {}", shrink(name, value, room));
        if let Some(Value::Array(shown)) = fields.get("messages").or(fields.get("requests")) {
            let showing = shown.len().into();
            fields.get_mut("showing").map(|count| std::mem::replace(count, showing));
        }
        // An extract whose rows were cut has not given its whole table.
        if fields.contains_key("csv") && !fields.contains_key("path") {
            fields.insert("complete".into(), false.into());
        }
        fields.insert("cut".into(), note.into());
        if cost(&fields) >= total {
            break;
        }
    }
    fields
}

/// Returns what is now missing.
fn shrink(name: &str, value: &mut Value, room: usize) -> String {
    let name = text::cut(name, 20);
    match value {
        Value::Array(items) => {
            // A log's newest entries are its last.
            let is_log = matches!(&*name, "messages" | "requests");
            let mut left = room;
            let fits = |item: &&Value| {
                left.checked_sub(estimate(&item.to_string()) + 1).map(|rest| left = rest).is_some()
            };
            let kept = if is_log {
                items.iter().rev().take_while(fits).count()
            } else {
                items.iter().take_while(fits).count()
            };
            let dropped = items.len() - kept;
            items.drain(if is_log { 0..dropped } else { kept..items.len() });
            format!("the {} {dropped} of {name} are left out", if is_log { "oldest" } else { "last" })
        }
        _ => {
            let whole = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            *value = json!(start_within(&whole, room));
            format!("only the start of {name} is given")
        }
    }
}

fn start_within(whole: &str, room: usize) -> String {
    let mut chars = room.saturating_mul(4);
    loop {
        let start = text::cut(whole, chars);
        if chars <= 1 || estimate(&text::quote(&start)) <= room {
            return start.into_owned();
        }
        chars -= chars.div_ceil(10);
    }
}

fn cost(fields: &Map<String, Value>) -> usize {
    estimate(&json!(fields).to_string())
}
