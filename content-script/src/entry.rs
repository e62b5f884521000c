//! Where events enter the content script: from the worker, the shim and the browser.

use gloo_events::EventListenerPhase::Capture;
use gloo_utils::{document, window};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, EventTarget};
use webext::{js, runtime};
use wu_core::Failure;
use wu_core::wire::document::{FromDocument, ToDocument};
use wu_core::wire::one_off::CONNECT;

use crate::call::Call;
use crate::dom::event;
use crate::page::Page;
use crate::state::link::LinkHandlers;
use crate::state::shim::{self, FromShim};
use crate::{attention, dispatch, frames, recorder};

pub fn listen(page: &'static Page) {
    page.shim.listen(move |message| hear_shim(page, message));
    frames::listen(page);
    page.link.set_handlers(LinkHandlers {
        greeting: Box::new(move || greeting(page)),
        on_message: Box::new(move |message, files| hear_worker(page, message, files)),
        on_close: Box::new(move || {
            page.attended_until.set(0.0);
            page.unmark();
            page.stop_calls(|_| true, &Failure::interrupted("the link to the extension's worker closed"));
        }),
    });
    runtime::on_any_message(move |message, responder| {
        if message == CONNECT {
            responder.respond(&page.link.connect().is_some().into());
        }
    });
    // The back/forward cache closes a port without telling this end.
    on_real_event(&window(), "pagehide", move || page.link.set_put_away(true));
    on_real_event(&window(), "pageshow", move || page.link.set_put_away(false));
    // To the browser, a prerendered page is another frame once it is shown.
    on_real_event(&document(), "prerenderingchange", move || page.link.close());
    page.link.connect();
}

fn on_real_event(target: &EventTarget, name: &'static str, action: impl Fn() + 'static) {
    let listener = move |event: &Event| {
        if event.is_trusted() {
            action();
        }
    };
    event::listen(target, name, Capture, listener).forget();
}

fn greeting(page: &Page) -> FromDocument {
    // With no shim, the page has had no `wu.ai.init` to call.
    if let Ok(said) = page.shim.ask("init", &JsValue::NULL) {
        page.init.set(page.init.get().and(said));
    }
    page.told_title.take();
    FromDocument::Hello { prefix: page.refs.prefix(), init: page.init.get() }
}

fn hear_worker(page: &'static Page, message: ToDocument, files: JsValue) {
    match message {
        ToDocument::Welcome { prefix } => page.refs.set_prefix(prefix),
        ToDocument::Ask { id, sent, deadline, ask, terms } => {
            dispatch::start(Call::begin(page, id, deadline, *terms, files), sent, *ask)
        }
        ToDocument::Stop { id, failure } => page.stop_calls(|running| running == id, &failure),
        ToDocument::Prolong { ms } => {
            page.reading_time.set(page.reading_time.get() + ms);
            page.shim.tell("prolongCalls", &ms.into());
        }
        ToDocument::Attend { until } => attention::attend(page, until),
        ToDocument::Record { on } => recorder::record(page, on),
        ToDocument::Unmark => page.unmark(),
        ToDocument::Awake { id } => page.link.resolve(id, None),
        ToDocument::Executed { id, outcome } => page.link.resolve(id, Some(outcome)),
        ToDocument::Concluded { event } => page.shim.tell("conclude", &shim::parse(&event)),
    }
}

/// The worker judges all that a page asks or tells.
fn hear_shim(page: &'static Page, message: FromShim) {
    match message {
        FromShim::Init(said) => {
            let init = page.init.get().and(said);
            if page.init.replace(init) != init {
                page.link.send(&FromDocument::Init(init));
            }
        }
        FromShim::Write(told) => _ = page.link.send(&FromDocument::Write(told)),
        FromShim::Execute { id, name, params } => spawn_local(async move {
            let outcome = match page.link.execute(name, params).await {
                Ok(outcome) => shim::parse(&outcome),
                Err(failure) => js::object(&[("success", &false.into()), ("reason", &failure.reason.into())]),
            };
            page.shim.tell("executed", &js::object(&[("id", &id.into()), ("outcome", &outcome)]));
        }),
    }
}
