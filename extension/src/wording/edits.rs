//! What became of a field, and what caused a write, as sentences.

use wu_core::Tool;
use wu_core::edit::{FieldChange, Shows};
use wu_core::outline::roles;
use wu_core::sending::ShownWrite;
use wu_core::text::quote;

use super::elements::{phrase, quoted};
use crate::i18n::{say, say_with};

/// What a field shows, where that is no text.
pub fn of_state(shows: &Shows) -> String {
    say(match shows {
        Shows::Text(_) => "emptyValue",
        Shows::Ticked(true) => "isTicked",
        Shows::Ticked(false) => "isNotTicked",
        Shows::Secret => "aSecret",
        Shows::Unknown => "unknownValue",
        Shows::TakenAway(button) => return say_with("isTakenAway", &[&quote(button)]),
    })
}

pub fn sentence(FieldChange { label, was, now }: &FieldChange) -> String {
    let label = if label.is_empty() { say("unnamedField").to_lowercase() } else { quoted(label) };
    match (was.text().filter(|_| !was.is_empty()), now) {
        (_, Shows::Ticked(true)) => say_with("didTick", &[&label]),
        (_, Shows::Ticked(false)) => say_with("didUntick", &[&label]),
        (_, Shows::Secret) => say_with("didEnterSecret", &[&label]),
        (_, Shows::TakenAway(button)) => say_with("didTakeAway", &[&label, &quote(button)]),
        (None, _) if now.is_empty() && !was.is_secret() => say_with("didSet", &[&label, &of_state(now)]),
        (text, _) if now.is_empty() => {
            say_with("didEmpty", &[&label, &text.map_or_else(|| of_state(was), quote)])
        }
        (_, Shows::Unknown) => say_with("didSet", &[&label, &of_state(now)]),
        (None, Shows::Text(now)) => say_with("didSet", &[&label, &quote(now)]),
        (Some(was), Shows::Text(now)) => say_with("didChange", &[&label, &quote(was), &quote(now)]),
    }
}

pub fn cause(write: &ShownWrite) -> String {
    let element = |pressed| phrase(Some(pressed), &serde_json::Value::Null, &[]);
    let tool = write.tool.as_deref().and_then(Tool::from_name);
    match &write.pressed {
        _ if write.is_draft => say("isDraft"),
        Some(dragged) if tool == Some(Tool::Drag) => say_with("causeDrag", &[&element(dragged)]),
        Some(field) if tool == Some(Tool::Upload) => say_with("causeUpload", &[&element(field)]),
        // A shortcut goes to whatever has the focus, which may be the whole application.
        Some(focused) if tool == Some(Tool::Press) && !roles::is_control(&focused.role) => {
            say("causeShortcut")
        }
        Some(field) if ["textbox", "searchbox", "spinbutton"].contains(&field.role.as_str()) => {
            say_with("causeKey", &[&element(field)])
        }
        Some(pressed) => say_with("causePress", &[&element(pressed)]),
        None => say("causeOther"),
    }
}
