//! The `addListener` pattern that all the APIs share.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Event;

    #[wasm_bindgen(method, js_name = addListener)]
    fn add_listener(this: &Event, listener: &JsValue);
}

impl Event {
    pub fn of(api: &str, name: &str) -> Self {
        crate::js::get(&crate::js::api(api), name).unchecked_into()
    }

    /// The listener lasts as long as the event's owner, and is collected with it.
    pub fn listen(&self, listener: impl Fn(JsValue) + 'static) {
        self.add_listener(&Closure::<dyn Fn(JsValue)>::new(listener).into_js_value());
    }

    pub fn listen_with_three(&self, listener: impl Fn(JsValue, JsValue, JsValue) -> bool + 'static) {
        self.add_listener(
            &Closure::<dyn Fn(JsValue, JsValue, JsValue) -> bool>::new(listener).into_js_value(),
        );
    }
}
