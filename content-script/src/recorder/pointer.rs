//! The user's clicks and drags.

use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event};
use webext::js;
use wu_core::Tool;
use wu_core::recipe::signs::Seen;
use wu_core::wire::document::UserDeed;

use super::steps::Recorder;
use crate::aria::named;
use crate::dom::control::{CONTROL, labelled_control};
use crate::dom::field::{self, FieldKind};
use crate::dom::layout::{self, Point};
use crate::dom::node::is;
use crate::dom::{event, style, tree};
use crate::find::signs;
use crate::find::toggle::{self, Turning};
use crate::state::clock;
use crate::waits;

/// These tell of themselves through `input`.
const SELF_TELLING: &str = "select,option,input:is([type=checkbox],[type=radio],[type=file],[type=range])";
const DRAG_PX: f64 = 6.0;
const SUBMITTING_MS: f64 = 100.0;

pub fn down(recorder: &Rc<Recorder>, event: &Event) {
    recorder.field.take();
    let pressed = event::origin(event).and_then(|hit| meant(&hit));
    recorder.pressed.replace(
        pressed.map(|element| (element.clone(), signs::seen(recorder.page, &element), point(event))),
    );
}

/// Some widgets act as the button goes down, and no click ever follows.
pub fn up(recorder: &Rc<Recorder>, event: &Event) {
    let Some((element, seen, from)) = recorder.pressed.take() else { return };
    let (dx, dy, bounds) = (point(event).x - from.x, point(event).y - from.y, layout::bounds(&element));
    let mut params: Vec<(&str, JsValue)> = Vec::new();
    if is(&element, "canvas,svg") {
        params.extend([
            ("x", (from.x - bounds.left()).round().into()),
            ("y", (from.y - bounds.top()).round().into()),
        ]);
    }
    let stays_on_control =
        is(&element, CONTROL) && event::origin(event).is_some_and(|hit| tree::contains(&element, &hit));
    let is_drag = dx.abs().max(dy.abs()) > DRAG_PX && !stays_on_control;
    if is_drag
        && gloo_utils::window()
            .get_selection()
            .ok()
            .flatten()
            .is_some_and(|selection| !selection.is_collapsed())
    {
        return;
    } else if is_drag {
        params.extend([("dx", dx.round().into()), ("dy", dy.round().into())]);
    } else {
        params.extend((js::get(event, "button") == 2).then(|| ("button", "right".into())));
        let held = [("shiftKey", "Shift"), ("ctrlKey", "Control"), ("altKey", "Alt"), ("metaKey", "Meta")]
            .into_iter()
            .filter(|(flag, _)| js::get(event, flag).is_truthy());
        params.extend(
            Some(held.map(|(_, key)| JsValue::from(key)).collect::<js_sys::Array>())
                .filter(|keys| keys.length() > 0)
                .map(|keys| ("modifiers", keys.into())),
        );
        // Two quick clicks on a toggle are two turns. On an option, they may move or open it.
        let may_be_double = toggle::of(&element).is_none_or(|own| is(&own, "[role=option]"));
        recorder.last_clicked.replace(may_be_double.then(|| seen.clone()));
        follow_toggle(recorder, &element, &seen);
    }
    let params: Vec<_> = params.iter().map(|(name, value)| (*name, value)).collect();
    recorder.step(if is_drag { Tool::Drag } else { Tool::Click }, &params, [Some(seen), None], Vec::new());
}

pub fn dropped(recorder: &Rc<Recorder>, event: &Event) {
    if let Some(((_, seen, _), zone)) = recorder.pressed.take().zip(event::origin(event)) {
        recorder.step(Tool::Drag, &[], [Some(seen), Some(signs::seen(recorder.page, &zone))], Vec::new());
    }
}

/// A click that no pointer made: a key's, or a screen reader's.
pub fn clicked(recorder: &Rc<Recorder>, event: &Event) {
    let is_own = js::get(event, "detail") == 0 && clock::now() > recorder.entered_at.get() + SUBMITTING_MS;
    if let Some(element) = event::origin(event).filter(|_| is_own).and_then(|hit| meant(&hit)) {
        pressed_by_key(recorder, &element);
    }
}

pub fn pressed_by_key(recorder: &Rc<Recorder>, element: &Element) {
    let seen = signs::seen(recorder.page, element);
    follow_toggle(recorder, element, &seen);
    recorder.step(Tool::Click, &[], [Some(seen), None], Vec::new());
}

/// A drawn toggle fires no `input`, so it is watched until the next step. A box's new state is the step's value, which can vary.
fn follow_toggle(recorder: &Rc<Recorder>, element: &Element, seen: &Seen) {
    let Some(turning) = Turning::before_press(element) else { return };
    let (recorder, reference, is_box) =
        (recorder.clone(), seen.reference.clone(), is(element, toggle::DRAWN_BOX));
    let (deadline, own_step) = (clock::now() + waits::TOGGLE_MS, recorder.steps.get() + 1);
    spawn_local(async move {
        while clock::now() < deadline && recorder.steps.get() <= own_step {
            if turning.has_turned() {
                return recorder.tell(UserDeed::Turned { reference, state: turning.outcome(), is_box });
            }
            recorder.page.clock.sleep(waits::CONDITION_POLL_MS).await;
        }
    });
}

pub fn double_clicked(recorder: &Rc<Recorder>, event: &Event) {
    if let Some(seen) =
        recorder.last_clicked.take().filter(|_| event::origin(event).and_then(|hit| meant(&hit)).is_some())
    {
        recorder.step(Tool::Click, &[("count", &2.into())], [Some(seen), None], Vec::new());
    }
}

fn point(event: &Event) -> Point {
    let [x, y] = ["clientX", "clientY"].map(|side| js::get(event, side).as_f64().unwrap_or_default());
    Point { x, y }
}

/// What a press on `hit` is for. None where it only moves the focus, or another event will tell of it.
fn meant(hit: &Element) -> Option<Element> {
    let control = tree::closest(hit, &format!("{CONTROL},label"))
        .map(|control| labelled_control(&control).unwrap_or(control));
    let takes_text = |element: &Element| {
        FieldKind::of(element).is_some()
            && !field::is_read_only(element)
            && !is(element, "[role=combobox],[aria-haspopup]")
    };
    match control {
        Some(control) => Some(control).filter(|control| !is(control, SELF_TELLING) && !takes_text(control)),
        None if takes_text(hit) => None,
        None => {
            let cursor = style::property(hit, "cursor");
            let is_marked = !matches!(cursor.as_str(), "auto" | "default" | "text");
            let with_that_cursor = tree::lineage(hit)
                .take(6)
                .take_while(|outer| is_marked && style::property(outer, "cursor") == cursor);
            let is_blank = || {
                !is(hit, "canvas,svg") && (hit.child_element_count() > 0 || named::name_of(hit).is_empty())
            };
            with_that_cursor
                .take_while(|outer| outer == hit || tree::inside(outer, CONTROL).is_empty())
                .last()
                .or_else(|| (!is_blank()).then(|| hit.clone()))
        }
    }
}
