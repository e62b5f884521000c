//! Builds and dispatches one synthetic event.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget};
use webext::js;
use wu_core::keys::Modifiers;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["EventTarget", "prototype", "dispatchEvent"], js_name = call)]
    fn dispatch(target: &EventTarget, event: &JsValue) -> Result<bool, JsValue>;
}

pub struct Synthetic<'a> {
    interface: &'static str,
    name: &'a str,
    init: Object,
}

impl<'a> Synthetic<'a> {
    pub fn plain(interface: &'static str, name: &'a str) -> Self {
        Self { interface, name, init: Object::new() }
    }

    /// An event that bubbles out of shadow roots and can be cancelled, as most input does.
    pub fn input(interface: &'static str, name: &'a str) -> Self {
        let event = Self::plain(interface, name).with("view", gloo_utils::window());
        event.with("bubbles", true).with("cancelable", true).with("composed", true)
    }

    pub fn with(self, field: &str, value: impl Into<JsValue>) -> Self {
        js::set(&self.init, field, &value.into());
        self
    }

    pub fn holding(self, held: Modifiers) -> Self {
        let flags = [
            ("altKey", held.alt),
            ("ctrlKey", held.control),
            ("metaKey", held.meta),
            ("shiftKey", held.shift),
        ];
        flags
            .into_iter()
            .filter(|(_, is_down)| *is_down)
            .fold(self, |event, (flag, _)| event.with(flag, true))
    }

    /// Dispatches the event, and returns whether its default action may follow.
    pub fn fire(self, target: &EventTarget) -> bool {
        self.dispatched(target).is_some_and(|event| !event.default_prevented())
    }

    pub fn dispatched(self, target: &EventTarget) -> Option<Event> {
        self.made().filter(|event| deliver(target, event))
    }

    pub fn made(self) -> Option<Event> {
        let constructor: Function = js::get(&gloo_utils::window(), self.interface).unchecked_into();
        Reflect::construct(&constructor, &Array::of2(&self.name.into(), &self.init))
            .ok()
            .map(JsCast::unchecked_into)
    }
}

/// Returns whether the target took the event.
pub fn deliver(target: &EventTarget, event: &Event) -> bool {
    dispatch(target, event).is_ok()
}

/// Listens until the listener is dropped.
pub fn listen(
    target: &EventTarget,
    name: &'static str,
    phase: EventListenerPhase,
    listener: impl FnMut(&Event) + 'static,
) -> EventListener {
    let listener: Box<dyn FnMut(&Event)> = Box::new(listener);
    EventListener::new_with_options(target, name, EventListenerOptions { phase, passive: false }, listener)
}

/// The innermost target of an event that a listener outside its shadow root can see.
pub fn origin(event: &Event) -> Option<web_sys::Element> {
    event.composed_path().get(0).dyn_into().ok()
}
