//! Derives a tool's JSON Schema, and strips what would cost tokens and tell an agent nothing.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};

pub fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        // Some clients reject a schema that names a dialect other than theirs.
        settings.meta_schema = None;
    });
    let trim = RecursiveTransform(|schema: &mut schemars::Schema| trim(schema.ensure_object()));
    let settings = settings.with_transform(trim).with_transform(RecursiveTransform(leave_open));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    schema.remove("additionalProperties");
    schema.ensure_object().entry("properties").or_insert(json!({}));
    schema.to_value()
}

/// Some clients empty an object that has no properties, unless it is said to take others.
fn leave_open(schema: &mut schemars::Schema) {
    if schema.get("properties").is_none() && schema.get("type").is_some_and(|kind| kind == "object") {
        schema.insert("additionalProperties".into(), true.into());
    }
}

fn trim(schema: &mut Map<String, Value>) {
    for keyword in ["title", "format"] {
        schema.shift_remove(keyword);
    }
    if schema.get("default").is_some_and(|default| !default.is_number()) {
        schema.shift_remove("default");
    }
    // A null parameter counts as absent, so no schema needs to offer it.
    if let Some(Value::Array(options)) = schema.get_mut("enum") {
        options.retain(|option| !option.is_null());
    }
    if let Some(kind) = schema.get_mut("type").filter(|kind| kind.is_array()) {
        *kind = kind[0].take();
    }
}
