//! Sends `beforeinput`, and then makes the edit if the page leaves it to the browser.

use web_sys::Element;
use webext::js;

use super::edit::{Edit, exec_command};
use super::{caret, edit_context};
use crate::dom::field::{FieldKind, content};
use crate::dom::node::is;
use crate::page::Page;

/// Edits the field that has the focus. Returns whether the page left the edit to the browser.
pub async fn apply(page: &Page, field: &Element, edit: Edit<'_>) -> bool {
    let Some(kind) = FieldKind::of(field)
        .filter(|kind| *kind != FieldKind::Scripted && !is(field, "input:read-only,textarea:read-only"))
    else {
        return true;
    };
    if !announce(page, field, kind, edit).await {
        return false;
    }
    if kind == FieldKind::EditContext {
        edit_context::apply(field, edit);
    } else {
        execute(field, kind, edit);
    }
    page.focus.react().await;
    true
}

pub async fn announce(page: &Page, field: &Element, kind: FieldKind, edit: Edit<'_>) -> bool {
    if kind.is_text_control() {
        page.focus.change.note(field, content(field));
    }
    let mut before_input = edit.event("beforeinput");
    if kind == FieldKind::Rich {
        before_input = before_input.with("targetRanges", caret::target_ranges(field, edit));
    }
    // Some frameworks take their "before input" from this older event, where the browser has it.
    let has_text_input = matches!(edit, Edit::Text(_))
        && kind != FieldKind::EditContext
        && js::get(&gloo_utils::window(), "TextEvent").is_function();
    before_input.send(page, field).await
        && (!has_text_input || edit.event("textInput").with("inputType", "").send(page, field).await)
}

fn execute(field: &Element, kind: FieldKind, edit: Edit) {
    if let Edit::Delete { forwards, word: true } = edit {
        caret::extend_over_word(field, forwards);
    }
    let text = match edit {
        Edit::Text(text) | Edit::Paste(text) => text,
        _ => "",
    };
    let is_done = exec_command(edit.command(), false, text).unwrap_or(false);
    if !is_done && kind.is_text_control() && !text.is_empty() {
        splice(field, text);
    }
}

/// Replaces the selection of an input or a textarea without the browser's editor.
pub fn splice(field: &Element, text: &str) {
    let (start, end) = (js::get(field, "selectionStart"), js::get(field, "selectionEnd"));
    if js::invoke(field, "setRangeText", &[text.into(), start, end, "end".into()]).is_none() {
        js::set(field, "value", &(content(field) + text).into());
    }
    Edit::Text(text).event("input").with("cancelable", false).fire(field);
}
