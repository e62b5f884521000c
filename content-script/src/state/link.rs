//! Keeps this document's port to the background worker.

use std::cell::{Cell, OnceCell, RefCell};

use futures_channel::oneshot;
use wasm_bindgen::prelude::*;
use webext::runtime::Port;
use webext::{js, runtime};
use wu_core::Failure;
use wu_core::wire::document::{FromDocument, PORT_NAME, ToDocument};
use wu_core::wire::json_text::JsonText;
use wu_core::wire::one_off::CHECK;

use super::convert::{from_js, to_js};

#[wasm_bindgen]
extern "C" {
    /// `runtime.js` provides this object, and closes the port kept in it if this instance breaks.
    #[wasm_bindgen(thread_local_v2, js_name = running)]
    static INSTANCE: JsValue;
}

pub struct LinkHandlers {
    /// Gives the first message on each port.
    pub greeting: Box<dyn Fn() -> FromDocument>,
    pub on_message: Box<dyn Fn(ToDocument, JsValue)>,
    pub on_close: Box<dyn Fn()>,
}

#[derive(Default)]
pub struct Link {
    port: RefCell<Option<Port>>,
    handlers: OnceCell<LinkHandlers>,
    awaited: RefCell<Vec<(u32, oneshot::Sender<Option<JsonText>>)>>,
    /// The document is in the back/forward cache.
    is_put_away: Cell<bool>,
    last_id: Cell<u32>,
}

/// True once the extension has been reloaded or removed under this document.
pub fn is_orphaned() -> bool {
    !runtime::is_alive()
}

impl Link {
    pub fn set_handlers(&self, handlers: LinkHandlers) {
        self.handlers.get_or_init(|| handlers);
    }

    pub fn connect(&'static self) -> Option<Port> {
        if let Some(port) = self.port.borrow().clone() {
            return Some(port);
        }
        let handlers = self.handlers.get().filter(|_| !self.is_put_away.get())?;
        let port = runtime::connect(PORT_NAME).ok()?;
        port.on_message(move |envelope| match from_js(js::get(&envelope, "message")) {
            Ok(message) => (handlers.on_message)(message, js::get(&envelope, "files")),
            Err(failure) => _ = self.send(&FromDocument::Unreadable { error: failure.reason }),
        });
        port.on_disconnect(move |_| {
            self.close();
            // Any message starts a worker that was killed, and with it the host that agents need.
            runtime::wake_worker(CHECK);
        });
        INSTANCE.with(|instance| js::set(instance, "port", &port));
        self.port.replace(Some(port.clone()));
        self.send(&(handlers.greeting)()).then_some(port)
    }

    pub fn close(&self) {
        if let Some(port) = self.port.take() {
            port.disconnect();
        }
        drop(self.awaited.take());
        self.handlers.get().into_iter().for_each(|handlers| (handlers.on_close)());
    }

    pub fn set_put_away(&self, is_put_away: bool) {
        self.is_put_away.set(is_put_away);
        if is_put_away {
            self.close();
        }
    }

    /// Returns false if there is no worker to hear it.
    pub fn send(&'static self, message: &FromDocument) -> bool {
        self.send_answer(message, &JsValue::UNDEFINED).is_ok()
    }

    pub fn send_answer(&'static self, message: &FromDocument, answer: &JsValue) -> Result<(), Failure> {
        let port =
            self.connect().ok_or_else(|| Failure::new("wu-browser is no longer running in this page"))?;
        let envelope = js::object(&[("message", &to_js(message)?), ("answer", answer)]);
        port.post(&envelope)
            .map_err(|error| Failure::new(format!("The result could not leave the page: {error}")))
    }

    /// Takes one of the page's own calls through the worker's gate.
    pub async fn execute(&'static self, name: String, params: JsonText) -> Result<JsonText, Failure> {
        let id = self.next_id();
        let outcome = self.request(id, &FromDocument::Execute { id, name, params })?.await;
        outcome.ok().flatten().ok_or_else(|| Failure::interrupted("the extension's worker stopped"))
    }

    /// Sleeps on the worker's clock. Returns false if there is no worker to ask.
    pub async fn sleep(&'static self, ms: u32) -> bool {
        let id = self.next_id();
        let Ok(awake) = self.request(id, &FromDocument::Sleep { id, ms }) else { return false };
        awake.await.is_ok()
    }

    pub fn resolve(&self, id: u32, outcome: Option<JsonText>) {
        let mut awaited = self.awaited.borrow_mut();
        if let Some(index) = awaited.iter().position(|(awaited_id, _)| *awaited_id == id) {
            // Whoever waited may have given up.
            let _ = awaited.swap_remove(index).1.send(outcome);
        }
    }

    fn next_id(&self) -> u32 {
        self.last_id.replace(self.last_id.get().wrapping_add(1))
    }

    fn request(
        &'static self,
        id: u32,
        message: &FromDocument,
    ) -> Result<oneshot::Receiver<Option<JsonText>>, Failure> {
        self.send_answer(message, &JsValue::UNDEFINED)?;
        let (sender, outcome) = oneshot::channel();
        self.awaited.borrow_mut().push((id, sender));
        Ok(outcome)
    }
}
