//! Reads JSON as models send it, which may be quoted in a string.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::Failure;

/// The list or object that a string of JSON spells, else the value itself.
pub fn unquoted(value: &Value) -> Cow<'_, Value> {
    let json = value.as_str().filter(|text| text.trim_start().starts_with(['[', '{']));
    json.and_then(|json| serde_json::from_str(json).ok()).map_or(Cow::Borrowed(value), Cow::Owned)
}

/// A call's parameters, which may be absent or quoted.
pub fn fields(params: &Value) -> Result<Map<String, Value>, Failure> {
    match unquoted(params).into_owned() {
        Value::Null => Ok(Map::new()),
        Value::Object(fields) => Ok(fields),
        other => {
            Err(Failure::invalid_params(format!("the parameters must be object, got {}", kind_of(&other))))
        }
    }
}

pub fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
