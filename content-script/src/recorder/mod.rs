//! Tells the worker what the user does in a tab that is being recorded, as the calls that would do the same.

mod keys;
mod pointer;
mod steps;

use std::rc::Rc;

use gloo_events::EventListenerPhase::Capture;
use gloo_utils::{document, window};
use web_sys::Event;
use webext::js;
use wu_core::wire::document::UserDeed;

use self::steps::Recorder;
use crate::dom::{event, root};
use crate::page::Page;

pub fn record(page: &'static Page, is_on: bool) {
    if is_on == page.recording.borrow().is_empty() {
        page.recording.replace(if is_on { listeners(page) } else { Vec::new() });
    }
}

fn listeners(page: &'static Page) -> Vec<gloo_events::EventListener> {
    let recorder = Rc::new(Recorder::new(page));
    let on = |name, hear: fn(&Rc<Recorder>, &Event)| {
        let recorder = recorder.clone();
        event::listen(&window(), name, Capture, move |event| {
            // An agent's editing command gives trusted events too. Only the shim knows how a dialog was answered.
            if (event.is_trusted() || name == "wu-accepted") && page.running.borrow().is_empty() {
                hear(&recorder, event);
            }
        })
    };
    let load = window()
        .performance()
        .map(|timing| timing.get_entries_by_type("navigation").get(0))
        .unwrap_or_default();
    if js::get(&load, "type") != "navigate" || document().referrer().is_empty() {
        went(&recorder);
    }
    vec![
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
        on("beforeunload", |recorder, _| recorder.tell_writes()),
        on("pageshow", |recorder, event| {
            if js::get(event, "persisted").is_truthy() {
                recorder.page.link.set_put_away(false);
                went(recorder);
            }
        }),
    ]
}

fn went(recorder: &Recorder) {
    if root::is_top() {
        recorder.tell(UserDeed::Went(root::address()));
    }
}
