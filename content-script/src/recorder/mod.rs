//! Tells the worker what the user does in a tab that is being recorded, as the calls that would do the same.

mod keys;
mod pointer;
mod steps;

use std::rc::Rc;

use gloo_events::EventListenerPhase::Capture;
use gloo_utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, EventTarget};
use webext::js;
use wu_core::wire::document::UserDeed;
use wu_core::{limits, text};

use self::steps::Recorder;
use crate::dom::{event, root};
use crate::page::Page;

const POLL_MS: f64 = 20.0;
const LOOK_MS: f64 = 500.0;

pub fn record(page: &'static Page, is_on: bool) {
    if is_on == page.recording.borrow().is_empty() {
        page.recording.replace(if is_on { listeners(page) } else { Vec::new() });
    }
}

fn listeners(page: &'static Page) -> Vec<gloo_events::EventListener> {
    let recorder = Rc::new(Recorder::new(page));
    let on = |name: &'static str, hear: fn(&Rc<Recorder>, &Event)| {
        let recorder = recorder.clone();
        event::listen(&window(), name, Capture, move |event| {
            // An agent's editing command gives trusted events too. Only the shim knows of dialogs.
            if (event.is_trusted() || name.starts_with("wu-")) && page.running.borrow().is_empty() {
                hear(&recorder, event);
            }
        })
    };
    let load = window()
        .performance()
        .map(|timing| timing.get_entries_by_type("navigation").get(0))
        .unwrap_or_default();
    let by_itself = js::get(&load, "type") != "navigate" || document().referrer().is_empty();
    let (arriving, looking) = (recorder.clone(), Rc::downgrade(&recorder));
    spawn_local(async move {
        while document().ready_state() == "loading" {
            page.clock.sleep(POLL_MS).await;
        }
        arrived(&arriving, by_itself);
        drop(arriving);
        // The listeners own the recorder, so this ends with the recording.
        while looking.upgrade().map(|recorder| recorder.tell_sight()).is_some() {
            page.clock.sleep(LOOK_MS).await;
        }
    });
    let leaving = recorder.clone();
    // The browser's own buttons and its address bar fire no `navigate` that can be cancelled.
    let on_navigate = js::get(&window(), "navigation").dyn_into::<EventTarget>().ok().map(|navigation| {
        event::listen(&navigation, "navigate", Capture, move |event| {
            if event.cancelable()
                && js::get(&js::get(event, "destination"), "sameDocument").is_falsy()
                && root::is_top()
            {
                leaving.tell(UserDeed::Leaving);
            }
        })
    });
    let listeners = [
        on("pointerdown", pointer::down),
        on("pointerup", pointer::up),
        on("drop", pointer::dropped),
        on("click", pointer::clicked),
        on("dblclick", pointer::double_clicked),
        on("keydown", keys::down),
        on("keyup", keys::edited),
        on("input", keys::edited),
        on("wu-accepted", |recorder, event| {
            recorder.tell(UserDeed::Accepted(js::get(event, "detail").as_string()))
        }),
        on("wu-alerted", |recorder, event| {
            let message = js::get(event, "detail").as_string().unwrap_or_default();
            recorder.tell(UserDeed::Alerted(text::cut(&message, limits::MESSAGE_CHARS).into()))
        }),
        on("beforeunload", |recorder, _| {
            recorder.tell_sight();
            if recorder.is_following() && root::is_top() {
                recorder.tell(UserDeed::Leaving);
            }
        }),
        on("pageshow", |recorder, event| {
            if js::get(event, "persisted").is_truthy() {
                recorder.page.link.set_put_away(false);
                arrived(recorder, true);
            }
        }),
    ];
    listeners.into_iter().chain(on_navigate).collect()
}

fn arrived(recorder: &Recorder, by_itself: bool) {
    if let Ok(landing) = recorder.page.shim.ask_json("landing", &JsValue::NULL) {
        recorder.tell(UserDeed::Arrived {
            url: root::address(),
            by_itself: by_itself && root::is_top(),
            landing,
        });
    }
}
