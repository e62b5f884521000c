//! Carries out each key's default action, which depends on what has the focus.

use web_sys::Element;
use wu_core::keys::{Key, Modifiers};

use super::{activation, controls, dismiss, submission, tab_order};
use crate::call::Call;
use crate::dom::field::{self, FieldKind, PUSHED, TICKED};
use crate::dom::node::is;
use crate::input::clipboard;
use crate::input::editing::apply::apply;
use crate::input::editing::caret;
use crate::input::editing::edit::Edit;
use crate::input::scrolling::Axis::{Horizontal, Vertical};
use crate::page::Page;

/// How far an arrow scrolls, and how much of a page Page Down does, in Chromium.
const LINE_PX: f64 = 40.0;
const PAGE_FRACTION: f64 = 0.875;

pub async fn down(call: &Call, key: &Key, held: Modifiers, target: &Element) {
    let kind = FieldKind::of(target).filter(|kind| !matches!(kind, FieldKind::Picked | FieldKind::Scripted));
    match (key.name.as_str(), kind) {
        ("Tab", _) if !held.command() && !held.alt => tab_order::advance(call, held.shift).await,
        ("Escape", _) => escape(call, target).await,
        ("Enter", _) => enter(call, target, kind, held).await,
        (_, _) if held.command() && key.character().is_some() => shortcut(call, key, held, target).await,
        (_, _) if !held.command() && !held.alt && controls::operate(call, key, target).await => {}
        (_, Some(_)) => edit(call, key, held, target).await,
        (" ", None) if is_pressed_by_space(target) => {}
        (name, None) if !held.alt => scroll(call, name, held, target).await,
        _ => {}
    }
    call.focus.react().await;
}

pub async fn up(call: &Call, key: &Key, held: Modifiers, target: &Element) {
    if key.name == " " && is_pressed_by_space(target) {
        activation::click_by_key(call, target, held).await;
    }
}

fn is_pressed_by_space(target: &Element) -> bool {
    is(target, "button,summary") || is(target, PUSHED) || is(target, TICKED)
}

async fn escape(page: &Page, target: &Element) {
    if is(target, "input[type=search]:read-write") && !field::content(target).is_empty() {
        caret::select_all(target);
        apply(page, target, Edit::Delete { forwards: false, word: false }).await;
    } else {
        dismiss::close_topmost(page, target).await;
    }
}

async fn enter(call: &Call, target: &Element, kind: Option<FieldKind>, held: Modifiers) {
    match kind {
        Some(FieldKind::TextArea | FieldKind::Rich | FieldKind::EditContext)
            if held.command() || held.alt => {}
        Some(FieldKind::Rich | FieldKind::EditContext) if !held.shift => {
            _ = apply(call, target, Edit::Paragraph).await
        }
        Some(FieldKind::TextArea | FieldKind::Rich | FieldKind::EditContext) => {
            _ = apply(call, target, Edit::LineBreak).await
        }
        _ if is(target, "a[href],area[href],button,summary") || is(target, PUSHED) => {
            activation::click_by_key(call, target, held).await
        }
        _ if is(target, "input") => _ = submission::submit(call, target, held).await,
        _ => {}
    }
}

async fn shortcut(page: &Call, key: &Key, held: Modifiers, target: &Element) {
    let is_rich = FieldKind::of(target) == Some(FieldKind::Rich);
    let (input_type, command) = match key.character().map(|letter| letter.to_ascii_lowercase()) {
        Some('a') => return caret::select_all(target),
        Some(letter @ ('c' | 'x')) => return Box::pin(clipboard::copy(page, target, letter == 'x')).await,
        Some('v') => return Box::pin(clipboard::paste(page, target)).await,
        Some('z') if !held.shift => ("historyUndo", "undo"),
        Some('y' | 'z') => ("historyRedo", "redo"),
        Some('b') if is_rich => ("formatBold", "bold"),
        Some('i') if is_rich => ("formatItalic", "italic"),
        Some('u') if is_rich => ("formatUnderline", "underline"),
        _ => return,
    };
    apply(page, target, Edit::Command { input_type, command }).await;
}

async fn edit(page: &Page, key: &Key, held: Modifiers, field: &Element) {
    let word = held.control || held.alt;
    let edit = match key.name.as_str() {
        "Backspace" => Edit::Delete { forwards: false, word },
        "Delete" => Edit::Delete { forwards: true, word },
        typed if key.character().is_some() && !held.alt => Edit::Text(typed),
        name => return caret::move_by_key(field, name, held),
    };
    apply(page, field, edit).await;
}

async fn scroll(page: &Page, key: &str, held: Modifiers, target: &Element) {
    let axis = if matches!(key, "ArrowLeft" | "ArrowRight") { Horizontal } else { Vertical };
    let from = page.last_hovered().filter(|_| is(target, "html,body"));
    let Some(area) = axis.area_around(from.as_ref().unwrap_or(target)) else { return };
    let screenful = axis.page(&area) * PAGE_FRACTION;
    let distance = match key {
        "ArrowDown" | "ArrowRight" => LINE_PX,
        "ArrowUp" | "ArrowLeft" => -LINE_PX,
        " " if held.shift => -screenful,
        "PageDown" | " " => screenful,
        "PageUp" => -screenful,
        "End" => axis.range(&area),
        "Home" => -axis.range(&area),
        _ => return,
    };
    axis.scroll_by(page, &area, distance).await;
}
