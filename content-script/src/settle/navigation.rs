//! Notices that the document is about to be replaced, or that a download has begun.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_utils::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, EventTarget};
use webext::js;
use wu_core::result::Download;
use wu_core::wire::document::FromDocument;
use wu_core::{Failure, text};

use super::downloads::answers_earlier_input;
use crate::call::Call;
use crate::page::Page;
use crate::state::clock;

/// How long `beforeunload` may take to follow `navigate`.
const UNLOAD_MS: f64 = 200.0;
/// A `data:` address is the whole file.
const DOWNLOAD_URL_CHARS: usize = 300;

pub struct NavigationWatch {
    state: Rc<RefCell<State>>,
    since: f64,
    _listeners: Vec<EventListener>,
}

#[derive(Default)]
struct State {
    /// The last `navigate` event for another document, and its time. The page may yet cancel it,
    /// or take it over.
    announced: Option<(Event, f64)>,
    is_late: bool,
    download: Option<Event>,
    is_unloading: bool,
    is_prompting: bool,
}

impl NavigationWatch {
    pub fn start(call: &Call) -> Self {
        let state = Rc::new(RefCell::new(State::default()));
        let asker = (call.page, call.id);
        let on =
            |target: &EventTarget, kind: &'static str, note: fn(&mut State, &Event, (&'static Page, u32))| {
                let state = Rc::clone(&state);
                EventListener::new(target, kind, move |event| {
                    if event.is_trusted() {
                        note(&mut state.borrow_mut(), event, asker);
                    }
                })
            };
        let mut listeners = vec![on(&window(), "beforeunload", State::note_unload)];
        if navigation().is_object() {
            let navigation = navigation().unchecked_into();
            listeners.push(on(&navigation, "navigate", |state, event, (page, _)| {
                state.note_navigate(event, page)
            }));
            listeners.push(on(&navigation, "currententrychange", |state, _, _| {
                state.announced.take_if(|_| !state.is_unloading);
            }));
        }
        Self { state, since: clock::now(), _listeners: listeners }
    }

    pub fn watched_since(&self) -> f64 {
        self.since
    }

    /// Whether another document has begun to load.
    pub fn has_begun(&self) -> bool {
        let state = self.state.borrow();
        state.is_unloading
            || (!is_intercepted() && state.pending().is_some_and(|at| clock::now() > at + UNLOAD_MS))
    }

    /// Whether a navigation is under way that may still stay within this document.
    pub fn is_undecided(&self) -> bool {
        self.state.borrow().pending().is_some() || is_intercepted()
    }

    pub fn failure(&self) -> Option<Failure> {
        self.state.borrow().is_prompting.then(Failure::leave_page_prompt)
    }

    /// Adds the download, and hands a load over to the worker. Returns whether there is a load.
    pub fn add_to(&self, call: &Call) -> bool {
        let has_begun = self.has_begun();
        let state = self.state.borrow();
        // The worker follows an agent's downloads.
        if let Some(event) =
            state.download.as_ref().filter(|event| !event.default_prevented() && !call.terms.is_agents)
        {
            let name = js::get(event, "downloadRequest").as_string().filter(|name| !name.is_empty());
            call.effects.borrow_mut().add_download(Download {
                path: None,
                bytes: None,
                url: text::cut(&destination(event), DOWNLOAD_URL_CHARS).into(),
                filename: name.as_deref().map(text::brief),
            });
        }
        if has_begun {
            let url = state.announced.as_ref().map(|(event, _)| destination(event));
            let url = url.unwrap_or_default();
            if url.starts_with(&format!("{}/", window().origin())) {
                call.shim.tell("expectArrival", &JsValue::NULL);
            }
            let mut follow_up = call.follow_up.borrow_mut();
            (follow_up.leaving_for, follow_up.is_load_late) = (Some(url), state.is_late);
        }
        has_begun
    }
}

impl State {
    fn note_navigate(&mut self, event: &Event, page: &Page) {
        if js::get(event, "downloadRequest").is_string() {
            self.download = Some(event.clone());
        } else if js::get(&js::get(event, "destination"), "sameDocument").is_falsy() {
            self.announced = Some((event.clone(), clock::now()));
            self.is_late = answers_earlier_input(page);
        }
    }

    /// This listener was added after the page's, so it sees what they have asked for.
    fn note_unload(&mut self, event: &Event, (page, id): (&'static Page, u32)) {
        self.is_unloading |= self.announced.as_ref().is_none_or(|(event, _)| loads_a_document(event));
        // The browser only asks a user who has used the page.
        let activation = js::get(&window().navigator(), "userActivation");
        let objects = event.default_prevented() || js::get(event, "returnValue").is_truthy();
        if objects && js::get(&activation, "hasBeenActive").is_truthy() {
            self.is_prompting = true;
            // The prompt blocks this script, so the worker is told now.
            page.link.send(&FromDocument::Failed { id, failure: Failure::leave_page_prompt() });
        }
    }

    fn pending(&self) -> Option<f64> {
        let (event, at) = self.announced.as_ref()?;
        (!event.default_prevented() && loads_a_document(event)).then_some(*at)
    }
}

fn navigation() -> JsValue {
    js::get(&window(), "navigation")
}

/// A router has taken a navigation over, and has not finished it.
fn is_intercepted() -> bool {
    js::get(&navigation(), "transition").is_object()
}

fn destination(navigate: &Event) -> String {
    js::get(&js::get(navigate, "destination"), "url").as_string().unwrap_or_default()
}

/// Other schemes, such as `mailto:`, go to another program.
fn loads_a_document(navigate: &Event) -> bool {
    let url = destination(navigate);
    ["http:", "https:", "blob:", "about:"].iter().any(|scheme| url.starts_with(scheme))
}
