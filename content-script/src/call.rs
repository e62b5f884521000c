//! Holds one request from the worker while it runs: whether it may go on, and what it has to report.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::named::NamedElement;
use wu_core::outline::changes::Changes;
use wu_core::result::Effects;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::{Answer, CallTerms, FollowUp};
use wu_core::wire::document::FromDocument;

use crate::dom::form::form_of;
use crate::dom::node::Scope;
use crate::page::Page;
use crate::state::clock;
use crate::state::convert::to_js;
use crate::waits;

type TargetListener = Box<dyn Fn(&Element)>;

pub struct Call {
    pub page: &'static Page,
    pub id: u32,
    /// An upload's files: an array of [`wu_core::wire::agent::UploadedFile`].
    pub files: JsValue,
    pub terms: CallTerms,
    pub effects: RefCell<Effects>,
    pub follow_up: RefCell<FollowUp>,
    /// Hears of each element that is about to be acted on.
    pub on_target: RefCell<Option<TargetListener>>,
    /// The control whose new value is in the result, so that `changes` need not repeat it.
    pub told: RefCell<Option<Element>>,
    /// The fields of a fill, whose new values are in the result too.
    pub told_all: RefCell<Vec<Element>>,
    /// Reads the action's effect back once the page has settled, unless the page has been left.
    pub read_back: RefCell<Option<ReadBack>>,
    pub submission: RefCell<Option<Submission>>,
    pub writes: Cell<WritesSoFar>,
    /// It leaves out the page's `reading_time`.
    deadline: f64,
    pub is_filling: Cell<bool>,
    pub has_given_input: Cell<bool>,
    /// The elements that the worker has been told this call acts on.
    pub targets: RefCell<Vec<Element>>,
    pub recorded: RefCell<Vec<(ElementQuery, Element)>>,
}

/// What a tool needs to know of the writes that its call has caused. The worker has the writes themselves.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WritesSoFar {
    pub has_sent: bool,
    /// One of them is a load, whose answer will replace the document.
    pub is_loading: bool,
    /// The page can see the answer to one of them.
    pub has_written: bool,
    pub has_failed: bool,
}

type ReadBack = Box<dyn FnOnce(&Call, &Changes) -> Result<(), Failure>>;

/// The page as it was when something was pressed that may submit it.
#[derive(Default)]
pub struct Submission {
    pub scopes: Vec<Scope>,
    pub form: Option<Element>,
    /// Each field, and whether it had a value.
    pub fields: Vec<(Element, bool)>,
    pub errors_before: Vec<(Element, String)>,
    /// The fields that the browser's validation then objected to.
    pub stopped_at: Vec<Element>,
}

impl Submission {
    pub fn had(&self, field: &Element) -> bool {
        self.fields.iter().any(|(other, _)| other == field)
    }

    pub fn was_filled(&self, field: &Element) -> bool {
        self.fields.iter().any(|(other, was_filled)| *was_filled && other == field)
    }
}

impl Call {
    pub fn begin(page: &'static Page, id: u32, deadline: f64, terms: CallTerms, files: JsValue) -> Self {
        page.running.borrow_mut().push((id, None));
        page.secrets.replace(terms.site_secrets.clone());
        Self {
            page,
            id,
            files,
            effects: RefCell::default(),
            follow_up: RefCell::default(),
            on_target: RefCell::default(),
            terms,
            told: RefCell::default(),
            told_all: RefCell::default(),
            read_back: RefCell::default(),
            submission: RefCell::default(),
            writes: Cell::default(),
            deadline: deadline - page.reading_time.get(),
            is_filling: Cell::new(false),
            has_given_input: Cell::new(false),
            targets: RefCell::default(),
            recorded: RefCell::default(),
        }
    }

    pub fn deadline(&self) -> f64 {
        self.deadline + self.reading_time.get()
    }

    /// Fails if the call was paused, cancelled or cut off, or is past its deadline, as after a freeze.
    pub fn ensure_live(&self) -> Result<(), Failure> {
        match self.running.borrow().iter().find(|(id, _)| *id == self.id) {
            Some((_, Some(failure))) => Err(failure.clone()),
            _ if js_sys::Date::now() > self.deadline() => Err(Failure::timed_out("the call ran out of time")),
            _ => Ok(()),
        }
    }

    /// Must run before each input, so that a stopped call gives none and the worker hears of the first.
    pub fn checkpoint(&self) -> Result<(), Failure> {
        self.ensure_live()?;
        if !self.has_given_input.replace(true) {
            self.link.send(&FromDocument::Acting { id: self.id });
        }
        Ok(())
    }

    /// Gives the page up to `patience_ms` to make `holds` true.
    pub async fn eventually(&self, patience_ms: f64, holds: &dyn Fn() -> bool) -> bool {
        let deadline = clock::now() + patience_ms;
        self.clock.next_task().await;
        while !holds() {
            if clock::now() >= deadline || self.ensure_live().is_err() {
                return false;
            }
            self.clock.sleep(waits::CONDITION_POLL_MS).await;
            self.focus.announce();
        }
        true
    }

    /// Reports the target for the log. `named` puts it into words now, before the call changes it.
    pub fn will_act_on(&self, target: &Element, named: fn(&Element) -> NamedElement) {
        if !self.targets.borrow().contains(target) {
            self.targets.borrow_mut().push(target.clone());
            self.link.send(&FromDocument::Target { id: self.id, named: named(target) });
        }
        self.last_target.replace(Some(target.clone()));
        self.last_form.replace(self.terms.holds_writes.then(|| form_of(target)).flatten());
        self.shadow_roots.note_around(target);
        self.on_target.borrow().iter().for_each(|listener| listener(target));
    }

    /// The action was delivered, and whether it had its effect cannot be seen.
    pub fn mark_unverified(&self) {
        self.effects.borrow_mut().unverified = true;
    }

    pub fn when_settled(&self, read_back: impl FnOnce(&Call, &Changes) -> Result<(), Failure> + 'static) {
        self.read_back.replace(Some(Box::new(read_back)));
    }

    /// What follows is another input, whose writes the worker rules on by themselves. A press `commits`.
    pub fn resume_input(&self, commits: bool) {
        self.shim.tell("resumeInput", &js::object(&[("id", &self.id.into()), ("commits", &commits.into())]));
    }

    pub fn has_sent(&self) -> bool {
        self.writes.get().has_sent
    }

    pub fn tell_changes(&self, changes: Changes) {
        self.effects.borrow_mut().changes = Some(changes.tell()).filter(|lines| !lines.is_empty());
    }

    pub fn note(&self, sentence: &str) {
        self.effects.borrow_mut().add_note(sentence);
    }

    /// How many elements the selector matched.
    pub fn note_matches(&self, count: usize) {
        self.effects.borrow_mut().matches = Some(count).filter(|&count| count > 1);
    }

    /// Builds an [`Answer`] from this value and all that has been reported so far.
    pub fn answer(&self, value: &JsValue) -> Result<JsValue, Failure> {
        let (effects, follow_up) = (self.effects.borrow().clone(), self.follow_up.borrow().clone());
        let answer = to_js(&Answer { value: (), effects, follow_up })?;
        js::set(&answer, "value", value);
        Ok(answer)
    }

    /// Calls `acted`, unless the tool is one step of a fill, which reports a value of its own.
    pub fn acted_alone(&self, value: &impl Serialize) -> Result<(), Failure> {
        if self.is_filling.get() { Ok(()) } else { self.acted(value) }
    }

    /// Hands the worker the tool's value early, in case the document goes away while it settles.
    pub fn acted(&self, value: &impl Serialize) -> Result<(), Failure> {
        self.link.send_answer(&FromDocument::Acted { id: self.id }, &self.answer(&to_js(value)?)?)
    }
}

impl Deref for Call {
    type Target = Page;

    fn deref(&self) -> &Page {
        self.page
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.running.borrow_mut().retain(|(id, _)| *id != self.id);
    }
}
