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

use crate::dom::layout::Point;
use crate::dom::node::is;
use crate::dom::root;
use crate::page::Page;
use crate::settle::trace::Trace;
use crate::state::{clock, shim};

/// How long after a step whatever cannot be traced counts as its doing.
const FOLLOWED_MS: f64 = 1_000.0;
const POLL_MS: f64 = 500.0;

pub struct Recorder {
    pub page: &'static Page,
    /// What the pointer went down on, as it was before the page heard of that.
    pub pressed: RefCell<Option<(Element, Seen, Point)>>,
    pub last_clicked: RefCell<Option<Seen>>,
    /// The field that is being typed in, with its last content.
    pub field: RefCell<Option<(Element, Seen, String)>>,
    /// What was typed into a plain field, and the arrows that have been pressed there since.
    pub arrows: RefCell<(String, Vec<String>)>,
    pub last_key: RefCell<String>,
    /// When Enter was last recorded. The click with which it submits a form is no step.
    pub entered_at: Cell<f64>,
    /// How many steps have been told.
    pub steps: Cell<u32>,
    /// Each field's secret. A step has only its place here.
    pub secrets: RefCell<Vec<(Element, String)>>,
    trace: RefCell<Option<(Trace, f64)>>,
    /// The address and the passages that the worker last heard of.
    seen: RefCell<(String, Vec<String>)>,
}

impl Recorder {
    pub fn new(page: &'static Page) -> Self {
        Self {
            page,
            pressed: RefCell::default(),
            last_clicked: RefCell::default(),
            field: RefCell::default(),
            arrows: RefCell::default(),
            last_key: RefCell::default(),
            entered_at: Cell::new(f64::MIN),
            steps: Cell::new(0),
            secrets: RefCell::default(),
            trace: RefCell::default(),
            seen: RefCell::default(),
        }
    }

    /// Whether the user has done a step a moment ago.
    pub fn is_following(&self) -> bool {
        self.trace.borrow().is_some()
    }

    pub fn tell(&self, deed: UserDeed) {
        // The page may show a secret back, which the worker then takes out. One that is still being typed is only a part.
        let may_be_typing = match &deed {
            UserDeed::Step { tool, .. } => tool == Tool::Type.name(),
            deed => matches!(deed, UserDeed::Sees { .. }),
        };
        let is_typing = |(field, _): &&(Element, String)| is(field, ":focus") && may_be_typing;
        for (_, secret) in self.secrets.borrow().iter().filter(|secret| !is_typing(secret)) {
            self.page.link.send(&FromDocument::Secret { text: secret.clone() });
        }
        self.page.link.send(&FromDocument::User(deed));
    }

    /// Tells what the page shows, if that is new. A later step may type a number from it.
    pub fn tell_sight(&self) {
        let sight = root::is_top().then(|| (root::address(), root::passages()));
        if let Some((url, passages)) = sight.filter(|sight| self.seen.replace(sight.clone()) != *sight) {
            self.tell(UserDeed::Sees { url, passages });
        }
    }

    pub fn step(
        self: &Rc<Self>,
        tool: Tool,
        params: &[(&str, &JsValue)],
        [target, to]: [Option<Seen>; 2],
        labels: Vec<String>,
    ) {
        let (at, commits) = (js_sys::Date::now(), ![Tool::Type, Tool::Select].contains(&tool));
        let Ok(params) = shim::stringify(&js::object(params)) else { return };
        if tool != Tool::Type || !self.is_following() {
            self.tell_sight();
        }
        self.steps.update(|steps| steps + 1);
        self.tell(UserDeed::Step {
            tool: tool.name().into(),
            params,
            target: target.map(Box::new),
            to: to.map(Box::new),
            labels,
            url: root::is_top().then(root::address),
            at,
        });
        if self.trace.replace(Some((Trace::of_user(self.page, at, commits), clock::now()))).is_some() {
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
            }
            recorder.trace.take();
        });
    }
}
