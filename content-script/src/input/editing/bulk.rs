//! Puts text in without keys. Many lines bypass the browser's editor, which takes quadratic time over them.

use gloo_utils::document;
use js_sys::JsString;
use wasm_bindgen::JsValue;
use web_sys::{Element, Range};
use webext::js;

use super::apply::{announce, apply, splice};
use super::caret;
use super::edit::Edit;
use crate::dom::field::{FieldKind, content};
use crate::dom::{node, tree};
use crate::input::clipboard;
use crate::page::Page;
use crate::waits;

pub const MANY_LINES: usize = 100;

/// `is_editor` is for a field whose text is kept by a script, which knows best how to split lines.
pub async fn insert(page: &Page, field: &Element, text: &str, is_editor: bool) {
    let lines = text.lines().count();
    let shown =
        || (content(field), field.parent_node().and_then(|parent| parent.parent_node()?.text_content()));
    if is_editor && text.contains('\n') && paste(page, field, text, shown).await {
        return;
    }
    match FieldKind::of(field) {
        Some(kind @ (FieldKind::TextArea | FieldKind::Rich)) if lines > MANY_LINES => {
            if !announce(page, field, kind, Edit::Text(text)).await {
                return;
            }
            if kind == FieldKind::TextArea {
                splice(field, &within_max_length(field, text));
            } else if insert_lines(field, text).is_ok() {
                Edit::Text(text).event("input").with("cancelable", false).fire(field);
            }
            page.focus.react().await;
        }
        _ => _ = apply(page, field, Edit::Text(text)).await,
    }
}

/// Starts a new line in a rich editor without Enter, which might send a message. An editor that
/// expects that key may not survive the browser's own edit, so it is first offered a paste.
/// Returns whether the editor took either.
pub async fn break_line(page: &Page, field: &Element) -> bool {
    let height = || {
        let contents = Range::new().ok().filter(|range| range.select_node_contents(field).is_ok());
        contents.map(|contents| contents.get_bounding_client_rect().height())
    };
    let drawn = || (node::text_content(field), node::by_tag(field, "*").count(), tree::active_element());
    if paste(page, field, "\n", height).await {
        return true;
    }
    let before = drawn();
    apply(page, field, Edit::Paragraph).await;
    page.clock.next_frame().await;
    if drawn() == before {
        page.clock.sleep(waits::PASTE_MS).await;
        page.clock.next_frame().await;
    }
    drawn() != before
}

/// Returns whether `shown` changed. A page that only forbids pasting has not taken the text.
async fn paste<T: PartialEq>(page: &Page, field: &Element, text: &str, shown: impl Fn() -> T) -> bool {
    let before = shown();
    let (_, is_left_to_browser) =
        clipboard::send(page, "paste", field, &[("text/plain".into(), text.into())]).await;
    // Some editors let the browser paste into a hidden box of their own, which they then clear away.
    if is_left_to_browser && shown() == before {
        return false;
    }
    page.clock.next_frame().await;
    if is_left_to_browser || shown() == before {
        page.clock.sleep(waits::PASTE_MS).await;
        page.clock.next_frame().await;
    }
    shown() != before
}

fn within_max_length(field: &Element, text: &str) -> String {
    let number = |name| js::get(field, name).as_f64().unwrap_or(0.0);
    if number("maxLength") < 0.0 {
        return text.into();
    }
    let room = number("maxLength") - number("textLength") + number("selectionEnd") - number("selectionStart");
    JsString::from(text).slice(0, room.max(0.0) as u32).into()
}

fn insert_lines(field: &Element, text: &str) -> Result<(), JsValue> {
    let selection = caret::selection(field).ok_or(JsValue::NULL)?;
    let (range, fragment) = (selection.get_range_at(0)?, document().create_document_fragment());
    for (number, line) in text.split('\n').enumerate() {
        if number > 0 {
            fragment.append_child(&document().create_element("br")?.into())?;
        }
        fragment.append_with_str_1(line)?;
    }
    range.delete_contents()?;
    range.insert_node(&fragment)?;
    selection.collapse_to_end()
}
