//! Reads and moves the caret and the selection.

use gloo_utils::{document, window};
use js_sys::{Array, Function, JsString, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Node, Selection};
use webext::js;
use wu_core::keys::Modifiers;

use super::edit::{Edit, exec_command};
use super::edit_context;
use crate::dom::field::{FieldKind, content};
use crate::dom::layout::Point;
use crate::dom::node::is;
use crate::dom::tree::{closest, lineage};
use crate::dom::{field, layout, shadow, style, tree};

/// In Chromium, only a shadow root's own selection shows the nodes inside it.
pub fn selection(inside: &Element) -> Option<Selection> {
    let of_root = js::invoke(&inside.get_root_node(), "getSelection", &[]).filter(JsValue::is_object);
    of_root.map(JsCast::unchecked_into).or_else(|| window().get_selection().ok()?)
}

/// The selected offsets of an input or a textarea. Email and number inputs hide theirs.
pub fn offsets(field: &Element) -> Option<(u32, u32)> {
    let offset = |name| js::get(field, name).as_f64().map(|offset| offset as u32);
    offset("selectionStart").zip(offset("selectionEnd"))
}

pub fn set_offsets(field: &Element, anchor: u32, focus: u32) -> bool {
    let direction = if focus < anchor { "backward" } else { "forward" };
    js::invoke(
        field,
        "setSelectionRange",
        &[anchor.min(focus).into(), anchor.max(focus).into(), direction.into()],
    )
    .is_some()
}

pub fn select_all(field: &Element) {
    match FieldKind::of(field) {
        Some(FieldKind::Line | FieldKind::TextArea) => _ = js::invoke(field, "select", &[]),
        Some(FieldKind::EditContext) => edit_context::select(field, true),
        _ => _ = exec_command("selectAll", false, ""),
    }
}

pub fn select_contents(part: &Element) {
    let _ = selection(part).map(|selection| selection.select_all_children(part));
}

pub fn to_end(field: &Element) {
    match FieldKind::of(field) {
        Some(FieldKind::Line | FieldKind::TextArea) => {
            if !set_offsets(field, u32::MAX, u32::MAX) && !content(field).is_empty() {
                // This input hides its caret, but setting a new value moves the caret to the end.
                let value = js::get(field, "value");
                js::set(field, "value", &"".into());
                js::set(field, "value", &value);
            }
        }
        Some(FieldKind::EditContext) => edit_context::select(field, false),
        _ => {
            let (node, offset) = last_position(field);
            let _ = selection(field).map(|selection| selection.collapse_with_offset(Some(&node), offset));
        }
    }
}

/// The deepest place after all the text, which is where editors expect to find a caret.
fn last_position(editor: &Element) -> (Node, u32) {
    let is_content = |node: &Node| match node.dyn_ref::<Element>() {
        Some(element) => layout::is_rendered(element) && style::property(element, "position") != "absolute",
        None => node.node_type() == Node::TEXT_NODE && !is_indentation(node),
    };
    let mut parent: Node = editor.clone().into();
    loop {
        let Some(last) = std::iter::successors(parent.last_child(), Node::previous_sibling).find(is_content)
        else {
            return (parent, 0);
        };
        let place = std::iter::successors(last.previous_sibling(), Node::previous_sibling).count() as u32;
        match last.dyn_ref::<Element>() {
            None => return (last.clone(), last.unchecked_ref::<web_sys::Text>().length()),
            Some(element) if is(element, "br") => return (parent, place),
            Some(element) if is(element, "img,hr,svg,input,:read-only") => return (parent, place + 1),
            Some(_) => parent = last,
        }
    }
}

fn is_indentation(text: &Node) -> bool {
    text.text_content().is_some_and(|text| text.contains('\n') && text.trim_ascii().is_empty())
        && text.previous_sibling().is_some_and(|before| before.has_child_nodes())
}

/// Puts the caret where a press does. A second press selects the word, and a third the paragraph.
pub fn place_at(target: &Element, point: Point, count: u32, extends: bool) {
    let kind = FieldKind::of(target);
    let is_unselectable = || {
        closest(target, "button,input,select").is_some() || style::property(target, "user-select") == "none"
    };
    if kind.is_none_or(|kind| kind == FieldKind::Picked) && is_unselectable() {
        return;
    }
    let options = Object::new();
    let roots: Array = lineage(target).filter_map(|host| shadow::root(&host)).collect();
    js::set(&options, "shadowRoots", &roots);
    let position =
        js::invoke(&document(), "caretPositionFromPoint", &[point.x.into(), point.y.into(), options.into()])
            .unwrap_or_default();
    let offset = js::get(&position, "offset").as_f64().map_or(u32::MAX, |offset| offset as u32);
    if kind.is_some_and(FieldKind::is_text_control) {
        if !set_offsets(target, offset, offset) {
            to_end(target);
        }
    } else if let (Ok(node), Some(selection)) =
        (js::get(&position, "offsetNode").dyn_into::<Node>(), selection(target))
    {
        // Selecting outside an editor, or inside another, would undo the focus that the press gave.
        let editor = |inner: Option<Element>| {
            inner.filter(|inner| is(inner, ":read-write")).map(|inner| field::editing_host(&inner))
        };
        let holder = node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element());
        if editor(holder) != editor(tree::active_element())
            || tree::active_element().is_some_and(|active| is(&active, "input,textarea"))
        {
            return;
        }
        let _ = if extends {
            selection.extend_with_offset(&node, offset)
        } else {
            selection.collapse_with_offset(Some(&node), offset)
        };
    }
    match count {
        1 => {}
        2 => select_around(target, "word"),
        _ if kind == Some(FieldKind::Line) => select_all(target),
        _ => select_around(target, "paragraphboundary"),
    }
}

fn select_around(inside: &Element, unit: &str) {
    // From the very start of a word, a step back would reach the word before.
    modify(inside, false, true, unit);
    modify(inside, true, false, unit);
}

fn modify(inside: &Element, extends: bool, forwards: bool, unit: &str) {
    let (alter, direction) =
        (if extends { "extend" } else { "move" }, if forwards { "forward" } else { "backward" });
    let _ = selection(inside).map(|selection| selection.modify(alter, direction, unit));
}

pub fn extend_over_word(field: &Element, forwards: bool) {
    let is_collapsed = offsets(field)
        .map(|(start, end)| start == end)
        .or_else(|| selection(field).map(|selection| selection.is_collapsed()));
    if is_collapsed == Some(true) {
        modify(field, true, forwards, "word");
    }
}

pub fn move_by_key(field: &Element, key: &str, held: Modifiers) {
    let forwards = matches!(key, "ArrowRight" | "ArrowDown" | "End" | "PageDown");
    let unit = match key {
        "ArrowLeft" | "ArrowRight" if held.meta => "lineboundary",
        "ArrowLeft" | "ArrowRight" if held.control || held.alt => "word",
        "ArrowLeft" | "ArrowRight" => "character",
        "ArrowUp" | "ArrowDown" if !held.meta => "line",
        "Home" | "End" if !held.command() => "lineboundary",
        "ArrowUp" | "ArrowDown" | "Home" | "End" | "PageUp" | "PageDown" => "documentboundary",
        _ => return,
    };
    if unit == "documentboundary" && forwards && !held.shift {
        return to_end(field);
    }
    let before = offsets(field);
    modify(field, held.shift, forwards, unit);
    // In Firefox the document's selection does not reach into a field.
    if let Some(selected) = before.filter(|_| offsets(field) == before) {
        move_offsets(field, selected, held.shift, forwards, unit);
    }
}

fn move_offsets(field: &Element, (start, end): (u32, u32), extends: bool, forwards: bool, unit: &str) {
    let value: JsString = js::get(field, "value").unchecked_into();
    let is_backward = js::get(field, "selectionDirection") == "backward";
    let (anchor, focus) = if is_backward { (end, start) } else { (start, end) };
    let target = match (unit, forwards) {
        ("character", true) if start < end && !extends => end,
        ("character", false) if start < end && !extends => start,
        ("character", true) => focus + 1,
        ("character", false) => focus.saturating_sub(1),
        ("lineboundary", true) => value.index_of("\n", focus as i32) as u32,
        ("lineboundary", false) => (value.slice(0, focus).last_index_of("\n", i32::MAX) + 1) as u32,
        ("documentboundary", true) => u32::MAX,
        ("documentboundary", false) => 0,
        _ => return,
    };
    set_offsets(field, if extends { anchor } else { target }, target);
}

/// What an edit is about to replace, for `beforeinput`.
pub fn target_ranges(editor: &Element, edit: Edit) -> Array {
    let Some(range) = selection(editor).and_then(|selection| selection.get_range_at(0).ok()) else {
        return Array::new();
    };
    let bounds = Object::new();
    for bound in ["startContainer", "startOffset", "endContainer", "endOffset"] {
        js::set(&bounds, bound, &js::get(&range, bound));
    }
    if let (Edit::Delete { forwards, word }, true, Some(selection)) =
        (edit, range.collapsed(), selection(editor))
    {
        modify(editor, true, forwards, if word { "word" } else { "character" });
        let caret = range.clone_range();
        if let Ok(doomed) = selection.get_range_at(0) {
            let side =
                if forwards { ["endContainer", "endOffset"] } else { ["startContainer", "startOffset"] };
            side.into_iter().for_each(|bound| js::set(&bounds, bound, &js::get(&doomed, bound)));
        }
        let _ = selection
            .collapse_with_offset(caret.start_container().ok().as_ref(), caret.start_offset().unwrap_or(0));
    }
    let constructor: Function = js::get(&window(), "StaticRange").unchecked_into();
    Reflect::construct(&constructor, &Array::of1(&bounds)).into_iter().collect()
}
