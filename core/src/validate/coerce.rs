//! Converts a loose value to what a JSON Schema wants, such as `"5"` to `5`, and names the cause where
//! it cannot. It goes by the keywords for types, choices, members and bounds.

use std::cell::Cell;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Number, Value};

use super::loose::{kind_of, unquoted};
use crate::{Failure, text};

/// Nested `anyOf`s in a page's schema multiply the work, so it is bounded.
const MOST_STEPS: u32 = 200_000;
const DEEPEST: usize = 128;

/// Who wrote the schema.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// Unknown keys are errors, and an optional `""` is absent.
    Catalogue,
    /// The schema means just what it says, and its defaults are filled in.
    Page,
}

pub fn root(
    schema: &Value,
    params: &Map<String, Value>,
    author: Author,
) -> Result<Map<String, Value>, Failure> {
    let fitter = Fitter { root: schema, author, steps: Cell::new(0), depth: Cell::new(0) };
    fitter.object(fitter.resolved(schema), params, "").map_err(Failure::invalid_params)
}

/// The part of `root` that a schema's `$ref` points to.
pub fn referenced<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    let pointer = schema["$ref"].as_str()?.strip_prefix('#')?;
    root.pointer(&percent_decode_str(pointer).decode_utf8().ok()?)
}

struct Fitter<'a> {
    root: &'a Value,
    author: Author,
    steps: Cell<u32>,
    depth: Cell<usize>,
}

impl<'a> Fitter<'a> {
    /// Follows a schema's reference, unless the schema has members of its own.
    fn resolved(&self, schema: &'a Value) -> &'a Value {
        let has_members =
            |schema: &Value| schema["properties"].as_object().is_some_and(|members| !members.is_empty());
        let next = |schema: &&'a Value| referenced(self.root, schema).filter(|_| !has_members(schema));
        std::iter::successors(Some(schema), next).take(DEEPEST).last().unwrap_or(schema)
    }
    fn value(&self, schema: &'a Value, value: &Value, path: &str) -> Result<Value, String> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MOST_STEPS || self.depth.get() > DEEPEST {
            return Err("the action's schema is too complex to check".into());
        }
        self.depth.set(self.depth.get() + 1);
        let fitted = self.fit(self.resolved(schema), value, path);
        self.depth.set(self.depth.get() - 1);
        fitted
    }

    fn fit(&self, schema: &'a Value, value: &Value, path: &str) -> Result<Value, String> {
        if let Some(options) = schema.get("anyOf").or(schema.get("oneOf")).and_then(Value::as_array) {
            return self.any_of(options, value, path);
        }
        let value = match as_wanted_kind(schema, value, path)? {
            Value::Object(fields) => self.object(schema, &fields, path)?.into(),
            Value::Array(items) => {
                let item = |(index, item)| self.value(&schema["items"], item, &format!("{path}[{index}]"));
                items.iter().enumerate().map(item).collect::<Result<_, _>>()?
            }
            // The catalogue's counts are 32 bits wide, and a caller's 1e15 means "all".
            count if self.author == Author::Catalogue && count.as_u64() > Some(u32::MAX.into()) => {
                u32::MAX.into()
            }
            scalar => scalar,
        };
        check_bounds(schema, &value, path)?;
        as_listed(schema, value, path)
    }

    /// An option of the value's own kind goes before one that it could be converted to.
    fn any_of(&self, options: &'a [Value], value: &Value, path: &str) -> Result<Value, String> {
        let unfolded = unquoted(value);
        let (own, others): (Vec<_>, Vec<_>) =
            options.iter().partition(|option| kinds(option).any(|kind| is_kind(&unfolded, kind)));
        let mut first_error = None;
        for option in own.into_iter().chain(others) {
            match self.value(option, value, path) {
                Ok(fitted) => return Ok(fitted),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or_else(|| Ok(value.clone()), Err)
    }

    fn object(
        &self,
        schema: &'a Value,
        fields: &Map<String, Value>,
        path: &str,
    ) -> Result<Map<String, Value>, String> {
        let declared = schema["properties"].as_object();
        let is_open = match self.author {
            Author::Catalogue => declared.is_none(),
            Author::Page => {
                schema["additionalProperties"] != false || schema.get("patternProperties").is_some()
            }
        };
        let required: Vec<_> = schema["required"].as_array().into_iter().flatten().collect();
        let path_of = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let mut fitted = Map::new();
        for (name, value) in fields {
            match schema["properties"].get(name).map(|property| self.resolved(property)) {
                Some(property) if self.is_absent(name, property, value, &required) => {}
                Some(property) => {
                    drop(fitted.insert(name.clone(), self.value(property, value, &path_of(name))?))
                }
                None if is_open => {
                    fitted.insert(name.clone(), value.clone());
                }
                None => return Err(unknown_key(&path_of(name), declared)),
            }
        }
        for (name, property) in declared.into_iter().flatten().filter(|_| self.author == Author::Page) {
            if let Some(default) = property.get("default") {
                fitted.entry(name).or_insert_with(|| default.clone());
            }
        }
        match required.iter().filter_map(|name| name.as_str()).find(|&name| !fitted.contains_key(name)) {
            Some(missing) => Err(format!("'{}' is required", path_of(missing))),
            None => Ok(fitted),
        }
    }

    fn is_absent(&self, name: &str, property: &Value, value: &Value, required: &[&Value]) -> bool {
        if value.is_null() {
            return !kinds(property).any(|kind| kind == "null");
        }
        let empty_has_meaning = match self.author {
            Author::Catalogue => name == "promptText",
            Author::Page => property.get("enum").is_none() && kinds(property).all(|kind| kind == "string"),
        };
        value == "" && !empty_has_meaning && !required.iter().any(|&required| required == name)
    }
}

fn unknown_key(path: &str, properties: Option<&Map<String, Value>>) -> String {
    let known: Vec<_> = properties.into_iter().flat_map(Map::keys).map(String::as_str).collect();
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    format!("unknown key '{}' (known keys: {known})", text::cut(path, 100))
}

fn kinds(schema: &Value) -> impl Iterator<Item = &str> {
    let kind = &schema["type"];
    kind.as_array().map_or(std::slice::from_ref(kind), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn is_kind(value: &Value, kind: &str) -> bool {
    kind_of(value) == kind || (kind == "integer" && (value.is_i64() || value.is_u64()))
}

fn as_wanted_kind(schema: &Value, value: &Value, path: &str) -> Result<Value, String> {
    let Some(first) = kinds(schema).next() else { return Ok(value.clone()) };
    if kinds(schema).any(|kind| is_kind(value, kind)) {
        return Ok(value.clone());
    }
    kinds(schema).find_map(|kind| converted(value, kind)).ok_or_else(|| match first {
        "integer" if converted(value, "number").is_some() => format!("'{path}' must be a whole number"),
        "integer" => format!("'{path}' must be number, got {}", kind_of(value)),
        _ => format!("'{path}' must be {first}, got {}", kind_of(value)),
    })
}

fn converted(value: &Value, kind: &str) -> Option<Value> {
    match (value, kind) {
        (Value::Number(_), "number") => Some(value.clone()),
        (Value::Number(number), "integer") => {
            number.as_f64().filter(|number| number.fract() == 0.0).map(|number| (number as i64).into())
        }
        (Value::Number(number), "string") => Some(number.to_string().into()),
        (Value::String(text), "number" | "integer") => {
            let text = text.trim();
            let whole = text.parse::<i64>().ok().map(Number::from);
            converted(&whole.or_else(|| Number::from_f64(text.parse().ok()?))?.into(), kind)
        }
        (Value::String(text), "boolean") => {
            text.trim().to_ascii_lowercase().parse::<bool>().ok().map(Into::into)
        }
        (Value::String(_), "array" | "object") => match unquoted(value).into_owned() {
            unfolded if is_kind(&unfolded, kind) => Some(unfolded),
            // A single item is accepted where a list is wanted.
            item => (kind == "array").then(|| vec![item].into()),
        },
        _ => None,
    }
}

fn check_bounds(schema: &Value, value: &Value, path: &str) -> Result<(), String> {
    let (size, keywords, unit) = match value {
        Value::Number(number) => (number.as_f64().unwrap_or_default(), ["minimum", "maximum"], ""),
        Value::String(text) => (text.chars().count() as f64, ["minLength", "maxLength"], " characters"),
        Value::Array(items) => (items.len() as f64, ["minItems", "maxItems"], " items"),
        _ => return Ok(()),
    };
    match keywords.map(|keyword| schema[keyword].as_f64()) {
        [Some(least), _] if size < least => Err(format!("'{path}' must be at least {least}{unit}")),
        [_, Some(most)] if size > most => Err(format!("'{path}' is over the limit of {most}{unit}")),
        _ => Ok(()),
    }
}

/// The value as `enum` or `const` spells it.
fn as_listed(schema: &Value, value: Value, path: &str) -> Result<Value, String> {
    let listed = schema["enum"].as_array().map(Vec::as_slice);
    let Some(options) = listed.or(schema.get("const").map(std::slice::from_ref)) else { return Ok(value) };
    let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let wanted = spelled(&value).trim().to_lowercase();
    let exact = options.iter().find(|&option| *option == value);
    exact
        .or_else(|| options.iter().find(|option| spelled(option).to_lowercase() == wanted))
        .cloned()
        .ok_or_else(|| {
            format!("'{path}' must be one of {}", options.iter().map(spelled).collect::<Vec<_>>().join(", "))
        })
}
