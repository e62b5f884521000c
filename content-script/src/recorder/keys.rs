//! What the user types, chooses and presses.

use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event};
use webext::js;
use wu_core::Tool;
use wu_core::recipe::signs::Seen;
use wu_core::text::squeeze;

use super::pointer;
use super::steps::Recorder;
use crate::dom::control::CONTROL;
use crate::dom::field::{self, FieldKind, TICKED};
use crate::dom::layout::{self, Point};
use crate::dom::node::{self, is};
use crate::dom::style::Keyword;
use crate::dom::text::{inner_text, phrase};
use crate::dom::{event, style, tree};
use crate::find::{edits, signs, toggle};
use crate::input::listbox::list::has_open_list;
use crate::state::clock;

const TURNED_BY_ENTER: &str = "[role=switch],[role=menuitemcheckbox],[role=button]:not(a)";
const MOST_PARTS: usize = 500;
const INSET_PX: f64 = 12.0;
/// With Control or Meta, these edit a field, whose content is recorded anyway.
const EDITING_KEYS: [&str; 12] =
    ["a", "c", "v", "x", "y", "z", "Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End"];

pub fn down(recorder: &Rc<Recorder>, event: &Event) {
    let (Some(target), Some(key)) = (event::origin(event), js::get(event, "key").as_string()) else { return };
    note_handed_on(recorder);
    recorder.last_key.replace(key.clone());
    let is_toggle = toggle::of(&target).as_ref() == Some(&target);
    if is_toggle && key == " " && is(&target, "[role=option]") {
        let seen = signs::seen(recorder.page, &target);
        return recorder.step(Tool::Press, &[("key", &"Space".into())], [Some(seen), None], Vec::new());
    }
    // Only a button makes a click of these keys.
    let turns = key == " " || (key == "Enter" && is(&target, TURNED_BY_ENTER));
    if is_toggle && turns && !is(&target, "button,input") {
        return pointer::pressed_by_key(recorder, &target);
    }
    let kind = FieldKind::of(&target);
    if kind.is_some() {
        follow(recorder, &field::editing_host(&target), false);
    }
    let held: Vec<_> =
        [("ctrlKey", "Control"), ("metaKey", "Meta"), ("altKey", "Alt"), ("shiftKey", "Shift")]
            .into_iter()
            .filter(|(flag, _)| js::get(event, flag).is_truthy())
            .map(|(_, name)| name)
            .collect();
    let is_command = matches!(held.first(), Some(&"Control" | &"Meta")) && !held.contains(&"Alt");
    let is_step = match key.as_str() {
        "Control" | "Meta" | "Alt" | "Shift" | "AltGraph" | "CapsLock" | "Dead" | "Process"
        | "Unidentified" => false,
        _ if js::get(event, "isComposing").is_truthy() => false,
        // It may take a suggestion. Elsewhere it only moves on, and the next step names its own element.
        "Tab" => held.is_empty() && shows_suggestions(&target),
        key if is_command => kind.is_none() || !EDITING_KEYS.contains(&key),
        "Escape" => true,
        "Enter" => {
            matches!(kind, Some(FieldKind::Line | FieldKind::Picked))
                || (kind.is_none() && !is(&target, "a[href],button,input,select,summary"))
        }
        "ArrowUp" | "ArrowDown" => {
            is(&target, "[role=combobox],[aria-autocomplete]")
                || (kind.is_none() && !is(&target, "select,input,body"))
        }
        _ => kind.is_none() && !is(&target, &format!("{CONTROL},body")),
    };
    let (mut typed, mut arrows) = recorder.arrows.take();
    if !is_step
        && kind == Some(FieldKind::Line)
        && held.is_empty()
        && ["ArrowUp", "ArrowDown"].contains(&&*key)
    {
        if arrows.is_empty() {
            typed = field::content(&target);
        }
        arrows.push(key);
        recorder.arrows.replace((typed, arrows));
    } else if is_step {
        let seen = recorder.field.take().map(|(_, seen, _)| seen).filter(|_| kind.is_some());
        // They may have moved among suggestions that the field does not name, of which this key takes one.
        if let Some(seen) = seen.as_ref().filter(|_| !arrows.is_empty() && ["Enter", "Tab"].contains(&&*key))
        {
            // A click finds by its words the one that they have put into the field, wherever it stands in a later list.
            if typed != field::content(&target)
                && let Some(shown) = suggestion_in(&target)
            {
                recorder.entered_at.set(clock::now());
                return pointer::pressed_by_key(recorder, &shown);
            }
            for arrow in arrows {
                recorder.step(Tool::Press, &[("key", &arrow.into())], [Some(seen.clone()), None], Vec::new());
            }
        }
        let chord = held
            .into_iter()
            .filter(|name| *name != "Shift" || is_command || key.len() > 1)
            .chain([if key == " " { "Space" } else { &key }])
            .collect::<Vec<_>>()
            .join("+");
        recorder.step(Tool::Press, &[("key", &chord.into())], [seen, None], Vec::new());
        recorder.entered_at.set(clock::now());
    }
}

/// A list that its field does not name still lies just below or above it, and repeats its text.
fn unnamed_list(field: &Element) -> Option<Element> {
    let (typed, area) = (phrase(&field::content(field)), field.get_bounding_client_rect());
    let list_at = |y: f64| {
        let hit = layout::element_at(Point { x: area.left() + INSET_PX, y })?;
        tree::lineage(&hit).take_while(|part| !tree::contains(part, field)).last()
    };
    let repeats_it = |list: &Element| inner_text(list).lines().any(|line| typed.fit(&phrase(line)).is_some());
    let below = list_at(area.bottom() + INSET_PX).filter(repeats_it);
    // A label stands above too.
    below.or_else(|| list_at(area.top() - INSET_PX).filter(floats).filter(repeats_it))
}

/// The part of a floating list that gives the field's text.
fn suggestion_in(field: &Element) -> Option<Element> {
    let (shown, list) = (phrase(&field::content(field)), unnamed_list(field).filter(floats)?);
    let parts = node::select_in(&list, "*").first(MOST_PARTS).filter(layout::is_rendered);
    let fitting = parts.filter_map(|part| Some((shown.whole_fit(&phrase(&inner_text(&part)))?, part)));
    fitting.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, part)| part)
}

fn floats(list: &Element) -> bool {
    matches!(style::of(list).position(), Keyword::Absolute | Keyword::Fixed)
}

fn shows_suggestions(field: &Element) -> bool {
    is(field, "input:not([type=password])")
        && FieldKind::of(field) == Some(FieldKind::Line)
        && !phrase(&field::content(field)).text.is_empty()
        && (has_open_list(field) || unnamed_list(field).is_some())
}

/// Records the last key if that has emptied its field, as when it makes a tag of the text.
fn note_handed_on(recorder: &Rc<Recorder>) {
    let key = recorder.last_key.borrow().clone();
    let is_emptied = |(field, seen, typed): &mut (Element, Seen, String)| {
        is(field, "input") && !seen.is_secret && !typed.is_empty() && field::content(field).is_empty()
    };
    let may_take = key == "Tab" || key.chars().count() == 1;
    let taken = recorder.field.borrow_mut().take_if(|field| may_take && is_emptied(field));
    if let Some((_, seen, _)) = taken {
        recorder.step(Tool::Press, &[("key", &key.into())], [Some(seen), None], Vec::new());
    }
}

/// An editor that takes its input over fires no `input`, so the end of each key is looked at too.
pub fn edited(recorder: &Rc<Recorder>, event: &Event) {
    let (Some(target), is_input) = (event::origin(event), event.type_() == "input") else { return };
    let alone = || [Some(signs::seen(recorder.page, &target)), None];
    let texts = |texts: &[String]| texts.iter().map(JsValue::from).collect::<Array>().into();
    if !is_input {
        note_handed_on(recorder);
    }
    if FieldKind::of(&target).is_some() {
        follow(recorder, &field::editing_host(&target), is_input);
    } else if is_input && is(&target, TICKED) {
        edits::tell_setting(recorder.page, &target);
        recorder.step(Tool::Click, &[("checked", &is(&target, ":checked").into())], alone(), Vec::new());
    } else if is_input && is(&target, "select") {
        let parts = |css: &str, part: &str| -> Vec<String> {
            let of = |option: Element| js::get(&option, part).as_string().unwrap_or_default();
            node::select_in(&target, css).iter().map(of).collect()
        };
        let [all, labels] = ["option", "option:checked"]
            .map(|css| parts(css, "label").iter().map(|label| squeeze(label)).collect::<Vec<_>>());
        let has_twin = labels.iter().any(|label| all.iter().filter(|own| *own == label).count() > 1);
        let (chosen, labels) =
            if has_twin { (parts("option:checked", "value"), Vec::new()) } else { (labels.clone(), labels) };
        let value = if is(&target, "[multiple]") { texts(&chosen) } else { chosen.concat().into() };
        edits::tell_setting(recorder.page, &target);
        recorder.step(Tool::Select, &[("value", &value)], alone(), labels);
    } else if is_input && is(&target, "[type=file]") {
        let names: Vec<_> = Array::from(js::get(&target, "files").unchecked_ref())
            .iter()
            .filter_map(|file| js::get(&file, "name").as_string())
            .collect();
        recorder.step(Tool::Upload, &[("paths", &texts(&names))], alone(), Vec::new());
    }
}

/// Records a field's whole content if that has changed.
fn follow(recorder: &Rc<Recorder>, field: &Element, is_input: bool) {
    let (content, known) =
        (field::content(field), recorder.field.take().filter(|(other, ..)| other == field));
    let has_changed = known.as_ref().map_or(is_input, |(.., before)| *before != content);
    let seen = known.map_or_else(|| signs::seen(recorder.page, field), |(_, seen, _)| seen);
    recorder.field.replace(Some((field.clone(), seen.clone(), content.clone())));
    if has_changed {
        // An arrow that shows a suggestion in the field still counts, and one that changes a number does not.
        if is_input || seen.is_secret || suggestion_in(field).is_none() {
            recorder.arrows.take();
        }
        edits::tell_setting(recorder.page, field);
        let text = if seen.is_secret { stand_in(recorder, field, content) } else { content };
        recorder.step(
            Tool::Type,
            &[("text", &text.into()), ("clear", &true.into())],
            [Some(seen), None],
            Vec::new(),
        );
    }
}

/// Equal for two fields with one secret, such as a password and its confirmation.
fn stand_in(recorder: &Recorder, field: &Element, secret: String) -> String {
    let mut secrets = recorder.secrets.borrow_mut();
    match secrets.iter_mut().find(|(other, _)| other == field) {
        Some((_, own)) => own.clone_from(&secret),
        None => secrets.push((field.clone(), secret.clone())),
    }
    let first = secrets.iter().find(|(_, other)| *other == secret).map_or(field, |(first, _)| first);
    format!("secret{}", recorder.page.refs.of(first))
}
