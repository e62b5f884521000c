//! Edits through the EditContext API, where the browser changes a buffer and reports each change.

use js_sys::JsString;
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget};
use webext::js;

use super::edit::Edit;
use crate::dom::event::Synthetic;

pub fn select(field: &Element, is_all: bool) {
    let context = js::get(field, "editContext");
    let length = js::get(&context, "text").unchecked_into::<JsString>().length();
    js::invoke(&context, "updateSelection", &[if is_all { 0 } else { length }.into(), length.into()]);
}

/// Ignores line breaks and commands, which the editor itself carries out on `beforeinput`.
pub fn apply(field: &Element, edit: Edit) {
    let context: EventTarget = js::get(field, "editContext").unchecked_into();
    let offset = |name| js::get(&context, name).as_f64().unwrap_or(0.0) as u32;
    let (anchor, focus) = (offset("selectionStart"), offset("selectionEnd"));
    let (start, end) = (anchor.min(focus), anchor.max(focus));
    let buffer: JsString = js::get(&context, "text").unchecked_into();
    let units_at =
        |offset: u32| if (0xD800..0xE000).contains(&(buffer.char_code_at(offset) as u32)) { 2 } else { 1 };
    let (start, end, text) = match edit {
        Edit::Text(text) | Edit::Paste(text) => (start, end, text),
        Edit::Delete { .. } if start < end => (start, end, ""),
        Edit::Delete { forwards: true, .. } if end < buffer.length() => (start, end + units_at(end), ""),
        Edit::Delete { forwards: false, .. } if start > 0 => {
            (start.saturating_sub(units_at(start - 1)), end, "")
        }
        _ => return,
    };
    let caret = start + text.encode_utf16().count() as u32;
    js::invoke(&context, "updateText", &[start.into(), end.into(), text.into()]);
    js::invoke(&context, "updateSelection", &[caret.into(), caret.into()]);
    let update = Synthetic::plain("TextUpdateEvent", "textupdate").with("text", text);
    let update = update.with("updateRangeStart", start).with("updateRangeEnd", end);
    update.with("selectionStart", caret).with("selectionEnd", caret).fire(&context);
}
