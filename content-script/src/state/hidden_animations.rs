//! Finishes animations in a hidden tab. There they stand still, so a menu that slides open or a dialog that
//! fades out would stay in the way for ever.

use std::cell::Cell;

use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{EventTarget, ShadowRoot};
use webext::js;

use super::clock;
use crate::dom::event::Synthetic;
use crate::dom::shadow_roots::ShadowRoots;
use crate::waits;

/// A longer one is no transition, and may be a timer, such as that of a toast.
const LONGEST_MS: f64 = 1_000.0;

#[derive(Default)]
pub struct HiddenAnimations {
    next_look: Cell<f64>,
    next_search: Cell<f64>,
}

impl HiddenAnimations {
    /// Searching for shadow roots is slow, and each call meets those of the part that it works in.
    pub fn finish_now_and_then(&self, shadow_roots: &ShadowRoots) {
        if clock::now() < self.next_look.get() || !clock::is_hidden() {
            return;
        }
        if clock::now() < self.next_search.get() {
            self.finish_in(shadow_roots.met());
        } else {
            self.finish(shadow_roots);
        }
    }

    /// Takes each short animation to its end, and sends the events of that.
    pub fn finish(&self, shadow_roots: &ShadowRoots) {
        if clock::is_hidden() {
            self.finish_in(shadow_roots.likely());
            self.next_search.set(clock::now() + waits::SHADOW_SEARCH_MS);
        }
    }

    fn finish_in(&self, roots: Vec<ShadowRoot>) {
        let roots = roots.into_iter().map(JsValue::from).chain([gloo_utils::document().into()]);
        let lists = roots.filter_map(|root| js::invoke(&root, "getAnimations", &[]));
        for animation in lists.flat_map(|list| list.unchecked_into::<Array>().to_vec()) {
            let effect = js::get(&animation, "effect");
            let length = js::invoke(&effect, "getComputedTiming", &[])
                .and_then(|timing| js::get(&timing, "endTime").as_f64());
            if let Some(length) = length.filter(|length| *length <= LONGEST_MS)
                && js::get(&animation, "playState") == "running"
                && js::invoke(&animation, "finish", &[]).is_some()
            {
                announce_end(animation.unchecked_ref(), &effect, length);
            }
        }
        self.next_look.set(clock::now() + waits::ANIMATION_POLL_MS);
    }
}

fn announce_end(animation: &EventTarget, effect: &JsValue, length_ms: f64) {
    Synthetic::plain("AnimationPlaybackEvent", "finish").fire(animation);
    let kinds = [
        ("animationName", "AnimationEvent", "animationend", "animationName"),
        ("transitionProperty", "TransitionEvent", "transitionend", "propertyName"),
    ];
    for (property, interface, name, field) in kinds {
        if let Some(subject) = js::get(animation, property).as_string() {
            let pseudo_element = js::get(effect, "pseudoElement").as_string().unwrap_or_default();
            let event = Synthetic::plain(interface, name).with("bubbles", true).with(field, subject);
            let event = event.with("elapsedTime", length_ms / 1_000.0).with("pseudoElement", pseudo_element);
            event.fire(js::get(effect, "target").unchecked_ref());
        }
    }
}
