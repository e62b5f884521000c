//! Turns a page's declaration of an action into one that is safe to list and judge.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Permission, limits, text};

const NAME_CHARS: usize = 128;
const RESERVED_PREFIX: &str = "browser_";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageAction {
    pub name: String,
    pub description: String,
    /// JSON Schema.
    pub parameters: Value,
    /// What it needs besides `emitEvents`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub permissions: Vec<Permission>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub confirm: bool,
}

impl PageAction {
    /// The usable actions among a page's declarations, which may be any JSON at all.
    pub fn list(declarations: &Value) -> Vec<Self> {
        let mut actions: Vec<Self> = Vec::new();
        for action in declarations.as_array().into_iter().flatten().filter_map(Self::declared) {
            if actions.len() == limits::PAGE_ACTIONS {
                break;
            }
            if actions.iter().all(|earlier| earlier.name != action.name) {
                actions.push(action);
            }
        }
        actions
    }

    fn declared(declaration: &Value) -> Option<Self> {
        let name = declaration["name"].as_str().filter(|name| is_usable_name(name))?;
        let description = declaration["description"].as_str().unwrap_or_default();
        let needs = |permission: &Permission| {
            let names = declaration["permissions"].as_array().into_iter().flatten();
            names.filter_map(Value::as_str).any(|name| Permission::from_name(name) == Some(*permission))
        };
        let mut parameters = declaration["parameters"].as_object().cloned().unwrap_or_default();
        parameters.insert("type".into(), "object".into());
        parameters.entry("properties").or_insert_with(|| json!({}));
        Some(Self {
            name: name.to_owned(),
            description: text::cut(description, limits::MESSAGE_CHARS).into_owned(),
            parameters: parameters.into(),
            permissions: Permission::ALL.into_iter().filter(needs).collect(),
            confirm: declaration["confirm"] == true,
        })
    }
}

fn is_usable_name(name: &str) -> bool {
    let start = name.trim_start().get(..RESERVED_PREFIX.len());
    let is_reserved = start.is_some_and(|start| start.eq_ignore_ascii_case(RESERVED_PREFIX));
    !is_reserved && !name.trim().is_empty() && name.chars().nth(NAME_CHARS).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_only_usable_names_once() {
        let names = json!(["a", " Browser_click", "", "a", 7, "x".repeat(129), "añadir"]);
        let declarations: Value =
            names.as_array().unwrap().iter().map(|name| json!({ "name": name })).collect();
        let listed: Vec<_> = PageAction::list(&declarations).into_iter().map(|action| action.name).collect();
        assert_eq!(listed, ["a", "añadir"]);
    }

    #[test]
    fn stops_at_the_limit() {
        let declarations: Value = (0..1000).map(|number| json!({ "name": format!("a{number}") })).collect();
        assert_eq!(PageAction::list(&declarations).len(), limits::PAGE_ACTIONS);
    }

    #[test]
    fn mends_a_malformed_declaration() {
        let declared = json!([{ "name": "a", "description": 1, "parameters": [], "confirm": true,
            "permissions": ["WRITESTORE", "writeStore", "root", null] }]);
        let expected = PageAction {
            name: "a".into(),
            description: String::new(),
            parameters: json!({ "type": "object", "properties": {} }),
            permissions: vec![Permission::WriteStore],
            confirm: true,
        };
        assert_eq!(PageAction::list(&declared), [expected]);
        assert_eq!(PageAction::list(&json!("nonsense")), []);
    }
}
