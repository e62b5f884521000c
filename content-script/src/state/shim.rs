//! Talks to the shim, by synchronous DOM events that carry JSON text. A page can forge and read all of it, so
//! only what is the page's own goes this way.

use std::cell::{Cell, RefCell};

use futures_channel::oneshot;
use js_sys::{JSON, JsString};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit, EventTarget};
use webext::js;
use wu_core::wire::document::Init;
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, limits, mask, text};

use super::convert::from_js;
use super::link;

const TO_SHIM: &str = "wu-browser:shim";
const FROM_SHIM: &str = "wu-browser:content-script";
/// The shim never sends this much, so a longer message is forged.
const MESSAGE_CHARS: u32 = 8_000_000;

type ReplySender = oneshot::Sender<Result<JsValue, Failure>>;
pub type ShimReply = oneshot::Receiver<Result<JsValue, Failure>>;

pub enum FromShim {
    Execute { id: u32, name: String, params: JsonText },
    Init(Init),
    Write(JsonText),
}

pub struct Shim {
    awaited: RefCell<Vec<(u32, ReplySender)>>,
    last_id: Cell<u32>,
}

impl Default for Shim {
    fn default() -> Self {
        // Ids start at random, so that a late reply to an earlier instance matches nothing.
        Self { awaited: RefCell::default(), last_id: Cell::new((js_sys::Math::random() * 1e9) as u32) }
    }
}

impl Shim {
    pub fn listen(&'static self, on_message: impl Fn(FromShim) + 'static) {
        // This cannot be a `FnMut`, because a reply can arrive while another message is being handled.
        let listener = Closure::<dyn Fn(CustomEvent)>::new(move |event: CustomEvent| {
            let text = js::get(&event, "detail").dyn_into::<JsString>().ok();
            let text = text.filter(|text| text.length() <= MESSAGE_CHARS && !link::is_orphaned());
            if text.and_then(|text| self.receive(&parse_text(&text).ok()?, &on_message)).is_some() {
                event.prevent_default();
            }
        });
        let _ =
            channel().add_event_listener_with_callback(FROM_SHIM, listener.into_js_value().unchecked_ref());
    }

    pub fn tell(&self, op: &str, args: &JsValue) {
        post(op, args, &JsValue::UNDEFINED);
    }

    /// Runs the frame callbacks and due timers of a hidden page.
    pub fn pump(&self) {
        self.tell("pump", &JsValue::NULL);
    }

    pub fn emit(&self, name: &str, data: &[(&str, &JsValue)]) {
        self.tell("emit", &js::object(&[("name", &name.into()), ("data", &js::object(data))]));
    }

    /// Asks for what the shim can give at once.
    pub fn ask<T: DeserializeOwned>(&self, op: &str, args: &JsValue) -> Result<T, Failure> {
        from_js(self.ask_now(op, args)?).map_err(|_| Failure::silent_shim())
    }

    /// Asks as `ask` does, but leaves the reply as JSON for the worker to read.
    pub fn ask_json(&self, op: &str, args: &JsValue) -> Result<JsonText, Failure> {
        stringify(&self.ask_now(op, args)?)
    }

    /// Asks for what the page may take any time to give, or never.
    pub fn request(&self, op: &str, args: &JsValue) -> Result<ShimReply, Failure> {
        let id = self.last_id.replace(self.last_id.get().wrapping_add(1));
        let (sender, reply) = oneshot::channel();
        self.awaited.borrow_mut().retain(|(_, sender)| !sender.is_canceled());
        self.awaited.borrow_mut().push((id, sender));
        if post(op, args, &id.into()) { Ok(reply) } else { Err(Failure::silent_shim()) }
    }

    fn ask_now(&self, op: &str, args: &JsValue) -> Result<JsValue, Failure> {
        self.request(op, args)?.try_recv().ok().flatten().ok_or_else(Failure::silent_shim)?
    }

    /// Gives None for a malformed message, which only a forger would send.
    fn receive(&self, message: &JsValue, on_message: &dyn Fn(FromShim)) -> Option<()> {
        let [reply, execute, init, write] =
            ["Reply", "Execute", "Init", "Write"].map(|kind| js::get(message, kind));
        let id_of = |body: &JsValue| from_js::<u32>(js::get(body, "id")).ok();
        if reply.is_object() {
            let (id, outcome) = (id_of(&reply)?, js::get(&reply, "reply"));
            let outcome = match js::get(&outcome, "Err").as_string() {
                Some(reason) => Err(Failure::new(text::cut(&reason, limits::MESSAGE_CHARS))),
                None => Ok(js::get(&outcome, "Ok")),
            };
            let index = self.awaited.borrow().iter().position(|(awaited_id, _)| *awaited_id == id)?;
            // Whoever waited may have given up.
            let _ = self.awaited.borrow_mut().swap_remove(index).1.send(outcome);
        } else if execute.is_object() {
            let (name, params) =
                (js::get(&execute, "name").as_string()?, stringify(&js::get(&execute, "params")).ok()?);
            on_message(FromShim::Execute { id: id_of(&execute)?, name, params });
        } else if write.is_object() {
            on_message(FromShim::Write(stringify(&write).ok()?));
        } else {
            on_message(FromShim::Init(from_js(init).ok()?));
        }
        Some(())
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = JSON, js_name = parse)]
    fn parse_text(json: &JsString) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = JSON, js_name = parse)]
    fn parse_trusted(json: &str) -> JsValue;
}

/// Parses JSON that the worker wrote, and that is therefore valid.
pub fn parse(json: &JsonText) -> JsValue {
    parse_trusted(&json.0)
}

pub fn stringify(value: &JsValue) -> Result<JsonText, Failure> {
    let json = JSON::stringify(value).map_err(|_| Failure::silent_shim())?;
    Ok(JsonText(json.as_string().unwrap_or_else(|| "null".into())))
}

/// Text for one of the page's events, with its URLs masked.
pub fn masked(text: &str) -> JsValue {
    mask::urls(text).as_ref().into()
}

/// Both worlds share the `performance` object, and its listeners outlive `document.open()`.
fn channel() -> EventTarget {
    js::get(&gloo_utils::window(), "performance").unchecked_into()
}

/// An `id` asks for a reply. Returns whether a shim took the message.
fn post(op: &str, args: &JsValue, id: &JsValue) -> bool {
    let posted =
        JSON::stringify(&js::object(&[("op", &op.into()), ("args", args), ("id", id)])).and_then(|json| {
            let init = CustomEventInit::new();
            init.set_cancelable(true);
            init.set_detail(&json);
            channel().dispatch_event(&CustomEvent::new_with_event_init_dict(TO_SHIM, &init)?.into())
        });
    posted == Ok(false)
}
