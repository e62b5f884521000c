//! Moves the focus. A tab that is not in front gets no focus events, so there they are sent from here.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::EventListenerPhase::Capture;
use gloo_utils::{document, window};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;
use webext::js;

use super::pending_change::PendingChange;
use crate::dom::event::Synthetic;
use crate::dom::node::is;
use crate::dom::{event, root, tree};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["Promise", "prototype", "then"], js_name = call)]
    fn one_turn_after(promise: &Promise) -> Promise;
}

#[derive(Default)]
pub struct Focus {
    pub change: PendingChange,
    /// The element that the page believes has the focus.
    announced: Rc<RefCell<Option<Element>>>,
    /// This is false until the first input, so that a call that only reads sends no focus events.
    is_tracking: Cell<bool>,
}

pub fn current() -> Option<Element> {
    tree::active_element().filter(|active| !is(active, ":is(body,html):not(:read-write)"))
}

pub fn key_target() -> Option<Element> {
    current().or_else(root::body)
}

impl Focus {
    /// Returns whether the element took the focus, or passed it on to another.
    pub fn give(&self, element: &Element) -> bool {
        self.track();
        let before = current();
        if before.as_ref() != Some(element) {
            self.change.commit();
            js::invoke(element, "focus", &[js::object(&[("preventScroll", &true.into())])]);
        }
        self.announce();
        current().is_some_and(|now| tree::contains(element, &now) || Some(now) != before)
    }

    pub fn clear(&self) {
        self.track();
        if let Some(active) = current() {
            self.change.commit();
            js::invoke(&active, "blur", &[]);
        }
        self.announce();
    }

    /// Begins to follow the focus, through the events that the browser does send.
    pub fn track(&self) {
        if self.is_tracking.replace(true) {
            return;
        }
        for (name, is_gained) in [("focus", true), ("blur", false)] {
            let announced = Rc::clone(&self.announced);
            let note = move |event: &web_sys::Event| {
                if event.is_trusted() {
                    announced.replace(current().filter(|_| is_gained));
                }
            };
            event::listen(&window(), name, Capture, note).forget();
        }
    }

    /// Sends the events of a move that the browser has kept quiet about.
    pub fn announce(&self) {
        if !self.is_tracking.get() {
            return;
        }
        let now = current();
        let before = self.announced.replace(now.clone());
        if before == now || document().has_focus().unwrap_or(false) {
            return;
        }
        let before = before.filter(|before| before.is_connected());
        if let Some(before) = &before {
            fire(before, ["blur", "focusout"], now.as_ref());
        }
        // A blur handler may have moved the focus on already.
        if now != current() {
            self.announced.take();
        } else if let Some(now) = &now {
            fire(now, ["focus", "focusin"], before.as_ref());
        }
    }

    /// Lets the page's microtasks run, as the browser does after a real event but not after one from a script.
    pub async fn react(&self) {
        self.announce();
        let _ = JsFuture::from(one_turn_after(&one_turn_after(&Promise::resolve(&JsValue::UNDEFINED)))).await;
        self.announce();
    }
}

fn fire(target: &Element, [direct, bubbling]: [&str; 2], related: Option<&Element>) {
    for name in [direct, bubbling] {
        let event = Synthetic::input("FocusEvent", name).with("cancelable", false);
        event.with("bubbles", name == bubbling).with("relatedTarget", related.cloned()).fire(target);
    }
}
