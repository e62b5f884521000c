//! Enforces the limits on the size of parameters, before anything else reads them.

use serde_json::Value;

use crate::limits::{PARAMS_BYTES, PARAMS_DEPTH, TEXT_BYTES};
use crate::tools::facts::Sensitive;
use crate::{Failure, Tool};

/// `tool` is None for a page's own action. A built-in tool's `text`, and in a batch those of all
/// its steps together, have a limit of their own.
pub fn check_size(tool: Option<Tool>, params: &Value) -> Result<(), Failure> {
    let text_depth = tool.map(|tool| if tool.facts().sensitive == Sensitive::Steps { 3 } else { 0 });
    let (mut text_bytes, mut other_bytes) = (0, 0);
    let mut pending = vec![(params, 0)];
    while let Some((value, depth)) = pending.pop() {
        other_bytes += match value {
            Value::Array(_) | Value::Object(_) if depth >= PARAMS_DEPTH => {
                return Err(Failure::invalid_params(format!("over the limit of {PARAMS_DEPTH} levels deep")));
            }
            Value::Array(items) => {
                pending.extend(items.iter().take(PARAMS_BYTES).map(|item| (item, depth + 1)));
                items.len() + 1
            }
            Value::Object(fields) => {
                for (name, field) in fields.iter().take(PARAMS_BYTES) {
                    match field.as_str().filter(|_| name == "text" && text_depth == Some(depth)) {
                        Some(text) => text_bytes += text.len(),
                        None => pending.push((field, depth + 1)),
                    }
                }
                fields.keys().map(|name| name.len() + 4).sum::<usize>() + 1
            }
            Value::String(text) => text.len() + 2,
            scalar => scalar.to_string().len(),
        };
        if text_bytes > TEXT_BYTES {
            return Err(Failure::invalid_params("'text' is over the limit of 1 MB"));
        }
        if other_bytes > PARAMS_BYTES {
            return Err(Failure::invalid_params("the parameters are over the limit of 64 KB"));
        }
    }
    Ok(())
}
