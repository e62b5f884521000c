//! Sets sliders. Most commit their value only when the hand lets go, so it is set within a whole gesture.

use wasm_bindgen::JsValue;
use web_sys::{Element, HtmlInputElement};
use wu_core::Failure;
use wu_core::keys::Modifiers;
use wu_core::tools::click::Button;

use super::defaults::mouse;
use super::device::keyboard;
use super::device::pointer::Pointer;
use super::picked;
use super::send::{value_moved, value_picked};
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::layout;
use crate::dom::node::attribute_text;
use crate::find::aim;
use crate::waits;

const MOST_KEYS: usize = 1_000;

pub async fn set_range(call: &Call, input: &HtmlInputElement, value: &str) -> Result<(), Failure> {
    if input.value() == value {
        return Ok(());
    }
    if layout::area(input) > 100.0 && aim::point_on(input).is_ok() {
        let mut pointer = Pointer::take(call, Modifiers::default());
        // The browser's own default would land a step or two off.
        pointer.has_defaults = false;
        pointer.move_to(mouse::thumb_at(input, js_sys::parse_float(value))).await;
        pointer.down(Button::Left, 1).await;
        input.set_value(value);
        value_picked(call, input).await;
        pointer.up(1).await;
    } else if !by_last_key(call, input, value).await {
        input.set_value(value);
        value_picked(call, input).await;
        call.mark_unverified();
    }
    picked::ensure_kept(call, input, value).await
}

/// Sets an input that the pointer cannot reach, because something else is drawn for it. The value goes to one
/// step from the goal, as in a drag, and an arrow key takes the last step.
async fn by_last_key(call: &Call, input: &HtmlInputElement, value: &str) -> bool {
    let (wanted, before) = (js_sys::parse_float(value), input.value());
    let step = Some(js_sys::parse_float(&input.step())).filter(|step| *step > 0.0).unwrap_or(1.0);
    let is_upwards = wanted > input.value_as_number();
    input.set_value_as_number(if is_upwards { wanted - step } else { wanted + step });
    if input.value() != before {
        value_moved(call, input).await;
        call.clock.next_frame().await;
    }
    keyboard::press_named(call, if is_upwards { "ArrowUp" } else { "ArrowDown" }).await;
    call.eventually(waits::SET_VALUE_MS, &|| input.value() == value).await
}

/// Moves a slider that is no input with its keys, as far as its `aria-valuenow` says.
pub async fn step_to(call: &Call, slider: &Element, text: &str) -> Result<(), Failure> {
    let number = |name| js_sys::parse_float(&attribute_text(slider, name));
    let wanted = JsValue::from(text).unchecked_into_f64();
    if !wanted.is_finite()
        || text.trim().is_empty()
        || wanted < number("aria-valuemin")
        || wanted > number("aria-valuemax")
    {
        let [least, most] = ["aria-valuemin", "aria-valuemax"].map(|name| attribute_text(slider, name));
        return Err(Failure::invalid_params(format_args!(
            "'text' must be a number from {least} to {most} for {}",
            mention(call, slider)
        )));
    }
    let mut keys = [["PageDown", "PageUp"], ["ArrowDown", "ArrowUp"], ["ArrowLeft", "ArrowRight"]]
        .into_iter()
        .peekable();
    let is_there = || (number("aria-valuenow") - wanted).abs() < 1e-9;
    for _ in 0..MOST_KEYS {
        let Some(pair) = keys.peek().filter(|_| !is_there()) else { break };
        let before = number("aria-valuenow");
        call.checkpoint()?;
        keyboard::press_named(call, pair[usize::from(wanted > before)]).await;
        let has_moved = call.eventually(waits::SLIDER_STEP_MS, &|| number("aria-valuenow") != before).await;
        if !has_moved || (wanted > before) != (wanted > number("aria-valuenow")) {
            keys.next();
        }
    }
    if is_there() {
        Ok(())
    } else {
        Err(Failure::new(format!(
            "{} was moved by its keys, and does not stop at that value",
            mention(call, slider)
        )))
    }
}
