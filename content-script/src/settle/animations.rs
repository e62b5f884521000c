//! The short animations that a call started, such as a menu that fades in or a row that slides out.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use webext::js;

use crate::page::Page;
use crate::state::clock;

const LONGEST_MS: f64 = 750.0;
/// A page that keeps starting animations by itself is not followed for longer.
const PATIENCE_MS: f64 = 1_000.0;
/// An animation's start is that of its frame, which can have begun before the call did.
const FRAME_SLACK_MS: f64 = 34.0;
/// Transitions of these are feedback, and bring nothing into view or out of it.
const DECORATIONS: [&str; 8] =
    ["color", "background", "border", "shadow", "outline", "decoration", "fill", "stroke"];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = document, js_name = getAnimations)]
    fn document_animations() -> Result<Array, JsValue>;

    type Effect;
    #[wasm_bindgen(method, catch, js_name = getComputedTiming)]
    fn computed_timing(effect: &Effect) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = getKeyframes)]
    fn keyframes(effect: &Effect) -> Result<Array, JsValue>;
}

#[derive(Default)]
pub struct Animations {
    first_look: Option<f64>,
}

impl Animations {
    /// Whether any that began after `since` is still to be waited for.
    pub fn are_running(&mut self, page: &Page, since: f64) -> bool {
        if clock::now() > *self.first_look.get_or_insert_with(clock::now) + PATIENCE_MS {
            return false;
        }
        let are_running =
            document_animations().unwrap_or_default().iter().any(|each| is_reaction(&each, since));
        if are_running {
            page.hidden_animations.finish(&page.shadow_roots);
        }
        are_running
    }
}

fn is_reaction(animation: &JsValue, since: f64) -> bool {
    // The timeline of a hidden tab stands still.
    let began = js::get(animation, "startTime").as_f64().filter(|_| !clock::is_hidden());
    if js::get(animation, "playState") != "running"
        || began.is_some_and(|began| began < since - FRAME_SLACK_MS)
    {
        return false;
    }
    let property = js::get(animation, "transitionProperty").as_string().unwrap_or_default();
    let effect: Effect = js::get(animation, "effect").unchecked_into();
    let timing = effect.computed_timing().unwrap_or_default();
    js::get(&timing, "endTime").as_f64().is_some_and(|end| end <= LONGEST_MS)
        && !DECORATIONS.iter().any(|decoration| property.contains(decoration))
        && !(property == "transform" && only_turns(&effect))
}

/// A transition like that of the arrow of a section that opens. It is feedback too.
fn only_turns(effect: &Effect) -> bool {
    let is_flat_turn =
        |value: String| value == "none" || (value.starts_with("rotate(") && !value.contains(' '));
    let keyframes = effect.keyframes().unwrap_or_default();
    keyframes.iter().all(|keyframe| js::get(&keyframe, "transform").as_string().is_some_and(is_flat_turn))
}
