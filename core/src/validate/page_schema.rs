//! Checks parameters against the whole of a page's JSON Schema.

use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::{Map, Value};

use super::coerce::{self, Author};
use super::size::check_size;

use crate::{Failure, text};

/// A schema of a few lines can take for ever, by `$ref`s that double the work at each step.
const MOST_STEPS: u32 = 200_000;
/// A long chain of `$ref`s can overflow the stack.
const DEEPEST: u32 = 128;
const PATTERN_BACKTRACKS: usize = 100_000;
const REASON_CHARS: usize = 300;

/// The keywords whose value is a map of subschemas.
const MAPS: [&str; 6] =
    ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];
/// The keywords whose subschemas apply to the value itself, and those for its members.
const IN_PLACE: [&str; 7] = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];
const FOR_MEMBERS: [&str; 8] = [
    "items",
    "prefixItems",
    "additionalItems",
    "contains",
    "unevaluatedItems",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
];

/// The parameters of a page's own action, converted and then checked.
pub fn page_params(schema: &Value, params: &Map<String, Value>) -> Result<Map<String, Value>, Failure> {
    let fitted = coerce::root(schema, params, Author::Page)?;
    let whole = Value::from(fitted.clone());
    check_size(None, &whole)?;
    check(schema, &whole)?;
    Ok(fitted)
}

fn check(schema: &Value, params: &Value) -> Result<(), Failure> {
    let unusable = |why: &str| {
        Failure::new(format!("The action's schema cannot be used: {}", text::cut(why, REASON_CHARS)))
    };
    Effort { root: schema, steps: 0 }.add(schema, params, 0).map_err(|why| unusable(&why))?;
    let validator = compile(schema).map_err(|why| unusable(&why))?;
    validator.validate(params).map_err(|error| {
        let path = error.instance_path().as_str().trim_start_matches('/').replace('/', ".");
        let subject = if path.is_empty() { "the parameters".into() } else { format!("'{path}'") };
        // The error is masked, since the value may be a secret.
        Failure::invalid_params(text::cut(&error.masked_with(subject).to_string(), REASON_CHARS))
    })
}

/// Pages seldom name their draft, so this takes the newest that can read the schema.
fn compile(schema: &Value) -> Result<Validator, String> {
    let mut schema = schema.clone();
    drop_required_flags(&mut schema);
    let build = |draft| {
        let patterns = PatternOptions::fancy_regex().backtrack_limit(PATTERN_BACKTRACKS);
        jsonschema::options()
            .with_draft(draft)
            .should_validate_formats(false)
            .with_pattern_options(patterns)
            .build(&schema)
    };
    build(Draft::Draft202012).or_else(|error| {
        build(Draft::Draft7).or_else(|_| build(Draft::Draft4)).map_err(|_| error.to_string())
    })
}

/// wu's shorthand puts `required: true` on a parameter, and pages carry that over into whole schemas.
fn drop_required_flags(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return schema.as_array_mut().into_iter().flatten().for_each(drop_required_flags);
    };
    keywords.retain(|keyword, value| keyword != "required" || !value.is_boolean());
    for (keyword, value) in keywords {
        if MAPS.contains(&keyword.as_str()) {
            value.as_object_mut().into_iter().flat_map(|map| map.values_mut()).for_each(drop_required_flags);
        } else if IN_PLACE.contains(&keyword.as_str()) || FOR_MEMBERS.contains(&keyword.as_str()) {
            drop_required_flags(value);
        }
    }
}

/// Counts, on the high side, the subschemas that validation will apply.
struct Effort<'a> {
    root: &'a Value,
    steps: u32,
}

impl Effort<'_> {
    fn add(&mut self, schema: &Value, value: &Value, depth: u32) -> Result<(), String> {
        self.steps += 1;
        if self.steps > MOST_STEPS || depth > DEEPEST {
            return Err("it is too complex to check".into());
        }
        if let Some(several) = schema.as_array() {
            return several.iter().try_for_each(|schema| self.add(schema, value, depth + 1));
        }
        let is_rebased = depth > 0 && schema.get("$id").is_some();
        if is_rebased || schema.get("$dynamicRef").or(schema.get("$recursiveRef")).is_some() {
            return Err("an inner $id and dynamic references are not supported".into());
        }
        if let Some(reference) = schema["$ref"].as_str() {
            let target = coerce::referenced(self.root, schema);
            let target =
                target.ok_or_else(|| format!("$ref {} points nowhere in it", text::quote(reference)))?;
            self.add(target, value, depth + 1)?;
        }
        let listed = |keyword| schema[keyword].as_object().into_iter().flat_map(|map| map.values());
        let in_place = IN_PLACE.iter().filter_map(|keyword| schema.get(keyword));
        for inner in in_place.chain(listed("dependentSchemas")).chain(listed("dependencies")) {
            self.add(inner, value, depth + 1)?;
        }
        let items = value.as_array().into_iter().flatten().map(|item| (None, item));
        let fields = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, field)| (schema["properties"].get(name), field));
        for (own, member) in items.chain(fields) {
            let shared = FOR_MEMBERS.iter().filter_map(|keyword| schema.get(keyword));
            for inner in shared.chain(listed("patternProperties")).chain(own) {
                self.add(inner, member, depth + 1)?;
            }
        }
        Ok(())
    }
}
