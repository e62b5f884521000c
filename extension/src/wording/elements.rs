//! An element as a noun phrase: `the button "Delete" in the row "Invoice 1042"`.

use serde_json::Value;
use wu_core::named::{NamedElement, Part};
use wu_core::text::{cut, quote};

use crate::i18n::{say, say_with};

const QUOTED_CHARS: usize = 200;

/// A page's or a caller's words cannot pass for ours, since their own quotes are escaped.
pub fn quoted(words: &str) -> String {
    quote(&cut(words, QUOTED_CHARS))
}

/// An element that was not found has only the caller's words, and a selector is none.
pub fn phrase(found: Option<&NamedElement>, params: &Value, words: &[&str]) -> String {
    let given = |name: &str| params[name].as_str().map(str::trim).filter(|given| !given.is_empty());
    let (noun, within, part) = match (found, words.iter().find_map(|name| given(name))) {
        (Some(found), _) if found.name.is_empty() => {
            (say_with("unnamed", &[&role(&found.role)]), found.within.as_deref(), found.part)
        }
        (Some(found), _) => {
            (format!("{} {}", role(&found.role), quoted(&found.name)), found.within.as_deref(), found.part)
        }
        (None, Some(words)) => (
            quoted(words),
            given("within").filter(|within| !within.starts_with(['@', '#', '.', '['])),
            Part::Section,
        ),
        (None, None) => (say("someElement"), None, Part::Section),
    };
    let key = match part {
        Part::Row => "inRow",
        Part::Item => "inItem",
        Part::Dialog => "inDialog",
        Part::Section => "inSection",
    };
    within.map_or(noun.clone(), |within| say_with(key, &[&noun, &quoted(within)]))
}

fn role(role: &str) -> String {
    say(match role {
        "button" => "theButton",
        "link" => "theLink",
        "textbox" | "searchbox" | "spinbutton" | "slider" => "theField",
        "checkbox" | "switch" | "menuitemcheckbox" => "theCheckbox",
        "radio" | "option" | "menuitem" | "menuitemradio" | "treeitem" => "theOption",
        "combobox" | "listbox" | "list" | "radiogroup" => "theList",
        "tab" => "theTab",
        "table" | "grid" => "theTable",
        "img" | "image" => "theImage",
        _ => "theElement",
    })
}
