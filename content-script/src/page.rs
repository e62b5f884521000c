//! Owns all that this script knows of its document. There is one `Page`, for as long as the document lives.

use std::cell::{Cell, RefCell};

use gloo_events::EventListener;
use wasm_bindgen::JsValue;
use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::secrets::Secrets;
use wu_core::wire::document::Init;

use crate::dom::ids::ElementIds;
use crate::dom::kinds::Kinds;
use crate::dom::layout::Point;
use crate::dom::refs::Refs;
use crate::dom::shadow_roots::ShadowRoots;
use crate::state::clock::Clock;
use crate::state::fields::{EditedField, HiddenValues, Pressed, WatchedField};
use crate::state::focus::Focus;
use crate::state::held_files::HeldFiles;
use crate::state::hidden_animations::HiddenAnimations;
use crate::state::hover::HoverStyles;
use crate::state::link::Link;
use crate::state::shim::Shim;

pub struct Page {
    pub link: &'static Link,
    pub shim: &'static Shim,
    pub clock: Clock,
    pub refs: Refs,
    pub ids: ElementIds,
    pub shadow_roots: ShadowRoots,
    /// What earlier walks for `changes` have learnt of which texts show.
    pub kinds: RefCell<Kinds>,
    pub focus: Focus,
    /// Where the last call left the pointer: its point, and the element there with its ancestors.
    pub pointer: RefCell<(Point, Vec<Element>)>,
    pub hover: HoverStyles,
    pub held_files: HeldFiles,
    pub hidden_animations: HiddenAnimations,
    /// Each running call, with its failure once it has been told to stop.
    pub running: RefCell<Vec<(u32, Option<Failure>)>>,
    /// Whether a hidden tab is being given its frames and timers.
    pub is_pumping: Cell<bool>,
    /// Until when the tab is a client's current one, in milliseconds since 1970.
    pub attended_until: Cell<f64>,
    /// This is set while the tab is a client's current one.
    pub look_for_notices: RefCell<Option<Box<dyn Fn()>>>,
    pub init: Cell<Init>,
    /// The fingerprints of the errors with which this page has answered submits.
    pub refusals: RefCell<Vec<u32>>,
    /// The animations that outline the elements of an open question.
    pub marks: RefCell<Vec<JsValue>>,
    pub watched: RefCell<Vec<WatchedField>>,
    pub edited: RefCell<Vec<EditedField>>,
    pub pressed: RefCell<Pressed>,
    pub hidden_values: RefCell<Vec<HiddenValues>>,
    /// Its site's known secrets, as the last call brought them.
    pub secrets: RefCell<Secrets>,
    /// The element that a call last acted on.
    pub last_target: RefCell<Option<Element>>,
    /// Its form, which it may have left since.
    pub last_form: RefCell<Option<Element>>,
    /// The title that the worker was last told.
    pub told_title: RefCell<String>,
    /// For how many milliseconds in all the user has kept calls waiting by reading a question.
    pub reading_time: Cell<f64>,
    /// There while the user records in this tab.
    pub recording: RefCell<Vec<EventListener>>,
}

impl Page {
    pub fn new() -> Self {
        let (link, shim) = (&*Box::leak(Box::default()), &*Box::leak(Box::default()));
        Self {
            link,
            shim,
            clock: Clock::new(link, shim),
            refs: Refs::default(),
            ids: ElementIds::default(),
            shadow_roots: ShadowRoots::default(),
            kinds: RefCell::default(),
            focus: Focus::default(),
            pointer: RefCell::default(),
            hover: HoverStyles::default(),
            held_files: HeldFiles::default(),
            hidden_animations: HiddenAnimations::default(),
            running: RefCell::default(),
            is_pumping: Cell::new(false),
            attended_until: Cell::new(0.0),
            look_for_notices: RefCell::default(),
            init: Cell::default(),
            refusals: RefCell::default(),
            marks: RefCell::default(),
            watched: RefCell::default(),
            edited: RefCell::default(),
            pressed: RefCell::default(),
            hidden_values: RefCell::default(),
            secrets: RefCell::default(),
            last_form: RefCell::default(),
            last_target: RefCell::default(),
            told_title: RefCell::default(),
            reading_time: Cell::new(0.0),
            recording: RefCell::default(),
        }
    }

    pub fn unmark(&self) {
        self.marks.take().iter().for_each(|mark| _ = js::invoke(mark, "cancel", &[]));
    }

    pub fn stop_calls(&self, matches: impl Fn(u32) -> bool, failure: &Failure) {
        for (_, stop) in self.running.borrow_mut().iter_mut().filter(|(id, _)| matches(*id)) {
            stop.get_or_insert_with(|| failure.clone());
        }
    }

    /// Sends the focus and animation events that the browser withholds from a tab that is not in front.
    pub fn catch_up(&self) {
        self.focus.announce();
        self.hidden_animations.finish_now_and_then(&self.shadow_roots);
    }

    pub fn report_notices(&self) {
        self.look_for_notices.borrow().iter().for_each(|look| look());
    }

    pub fn last_hovered(&self) -> Option<Element> {
        self.pointer.borrow().1.iter().find(|element| element.is_connected()).cloned()
    }
}
