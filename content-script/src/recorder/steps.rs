//! Sends the user's steps to the worker, and follows the writes that each causes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use webext::js;
use wu_core::Tool;
use wu_core::recipe::signs::Seen;
use wu_core::wire::document::{FromDocument, UserDeed};
use wu_core::write::Write;

use crate::dom::layout::Point;
use crate::dom::root;
use crate::page::Page;
use crate::settle::trace::Trace;
use crate::state::{clock, shim};

/// How long after a step a write can still be its doing.
const FOLLOWED_MS: f64 = 5_000.0;
const POLL_MS: f64 = 50.0;

pub struct Recorder {
    pub page: &'static Page,
    /// What the pointer went down on, as it was before the page heard of that.
    pub pressed: RefCell<Option<(Element, Seen, Point)>>,
    pub last_clicked: RefCell<Option<Seen>>,
    /// The field that is being typed in, with its last content.
    pub field: RefCell<Option<(Element, Seen, String)>>,
    /// When Enter was last recorded. The click with which it submits a form is no step.
    pub entered_at: Cell<f64>,
    /// Each field's secret. The worker gets only its place here.
    pub secrets: RefCell<Vec<(Element, String)>>,
    trace: RefCell<Option<(Trace, f64)>>,
    told: RefCell<Vec<Write>>,
}

impl Recorder {
    pub fn new(page: &'static Page) -> Self {
        Self {
            page,
            pressed: RefCell::default(),
            last_clicked: RefCell::default(),
            field: RefCell::default(),
            entered_at: Cell::new(f64::MIN),
            secrets: RefCell::default(),
            trace: RefCell::default(),
            told: RefCell::default(),
        }
    }

    pub fn tell(&self, deed: UserDeed) {
        self.page.link.send(&FromDocument::User(deed));
    }

    pub fn step(
        self: &Rc<Self>,
        tool: Tool,
        params: &[(&str, &JsValue)],
        [target, to]: [Option<Seen>; 2],
        labels: Vec<String>,
    ) {
        self.tell_writes();
        let Ok(params) = shim::stringify(&js::object(params)) else { return };
        self.tell(UserDeed::Step {
            tool: tool.name().into(),
            params,
            target,
            to,
            labels,
            url: root::is_top().then(root::address),
        });
        self.told.take();
        if self.trace.replace(Some((Trace::of_user(self.page), clock::now()))).is_some() {
            return;
        }
        let recorder = self.clone();
        spawn_local(async move {
            while recorder
                .trace
                .borrow()
                .as_ref()
                .is_some_and(|(_, began)| clock::now() < began + FOLLOWED_MS)
            {
                recorder.page.clock.sleep(POLL_MS).await;
                recorder.tell_writes();
            }
            recorder.trace.take();
        });
    }

    pub fn tell_writes(&self) {
        let sent = self.trace.borrow().as_ref().map(|(trace, _)| trace.report().sent);
        if let Some(sent) = sent.filter(|sent| *sent != *self.told.borrow()) {
            self.told.replace(sent.clone());
            self.tell(UserDeed::Sent(sent));
        }
    }
}
