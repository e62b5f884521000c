//! Drops the fillers that some models put in every optional parameter: `false`, `0`, `""`, `[]` or `{}`.

use serde_json::{Map, Value};

/// Drops only the fillers that can be told from a value that the caller meant.
pub fn dropped(schema: &Value, mut params: Map<String, Value>) -> Map<String, Value> {
    let is_optional = |name: &str| {
        !schema["required"].as_array().is_some_and(|required| required.iter().any(|each| each == name))
    };
    let optional =
        || schema["properties"].as_object().into_iter().flatten().filter(|(name, _)| is_optional(name));
    // A zero by itself is meant, such as `depth: 0` for the root alone.
    let is_all_filled = optional().all(|(name, _)| params.contains_key(name))
        && optional().any(|(name, _)| params[name] == "");
    for (name, property) in optional() {
        let is_filler = match params.get(name) {
            Some(zero) if zero.as_f64() == Some(0.0) || zero == "0" && property["type"] == "integer" => {
                match name.as_str() {
                    "budget" | "dx" | "dy" => false,
                    "count" | "tab" | "amount" | "max" => true,
                    _ => property.get("enum").is_some() || (is_all_filled && property["type"] != "string"),
                }
            }
            Some(Value::Bool(false)) => property["type"] != "boolean",
            Some(Value::Array(items)) => items.is_empty(),
            Some(Value::Object(fields)) => fields.is_empty(),
            _ => false,
        };
        if is_filler {
            params.shift_remove(name);
        }
    }
    params
}
