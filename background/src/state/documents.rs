//! The documents whose content script has a port open. Their origin, tab and frame are the
//! browser's word, never a message's.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use wasm_bindgen::JsValue;
use webext::js::{self, to_js};
use webext::runtime::{Port, Sender};
use wu_core::gate::Sites;
use wu_core::named::NamedElement;
use wu_core::rate::Rate;
use wu_core::recipe::signs::Seen;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::agent::UploadedFile;
use wu_core::wire::document::{Init, ToDocument};
use wu_core::{Failure, Origin, text};

use crate::waiting::{Waiters, now};

pub const TOP_FRAME: i64 = 0;
const TITLE_CHARS: usize = 150;

pub type Document = Rc<DocumentPort>;

pub struct Documents {
    open: RefCell<Vec<Document>>,
    /// The frames that have been told to post a token to their parent.
    pub announced: RefCell<Vec<(String, Document)>>,
    last_ask: Cell<u32>,
}

pub struct DocumentPort {
    pub tab: i32,
    pub frame: i64,
    /// None if it is opaque.
    pub origin: Option<Origin>,
    /// Whether it shows its frame's `srcdoc`, which only the parent can have written.
    pub is_srcdoc: bool,
    /// That of the tab's top page. None if the browser hides it, as it does for a site that is off.
    top_origin: Option<Origin>,
    /// The letters that start its refs.
    pub prefix: OnceCell<String>,
    pub title: RefCell<String>,
    pub init: Cell<Init>,
    pub rate: RefCell<Rate>,
    /// Whether it is known to have loaded far enough to be used.
    pub has_arrived: Cell<bool>,
    /// Whether an ask ran out of time here, with not a word from the page since.
    pub is_silent: Cell<bool>,
    /// The recipe whose save has just loaded it, and when, if nothing has been done in it since.
    pub left_fresh_by: RefCell<Option<(String, f64)>>,
    /// Whether a caller has heard that it has a frame whose writes cannot be held.
    pub has_told_of_frames: Cell<bool>,
    /// Until when it was last told that its tab is a client's.
    pub attended_until: Cell<f64>,
    /// For the next page on its site to leave out of `changes`.
    pub known_lines: RefCell<Vec<u32>>,
    pub asks: RefCell<BTreeMap<u32, AskProgress>>,
    /// The parent document, and the ref there of this frame's element.
    holder: RefCell<Option<(Weak<DocumentPort>, String)>>,
    port: Port,
    is_open: Cell<bool>,
    waiters: Waiters,
}

#[derive(Default)]
pub struct AskProgress {
    pub has_given_input: bool,
    pub targets: Vec<NamedElement>,
    pub found: Vec<(ElementQuery, Seen)>,
    /// The answer that stands if the document goes away before it has settled.
    pub early_answer: Option<JsValue>,
    /// The places of the fields that a fill had set when it failed.
    pub set_fields: Option<Vec<(usize, Vec<String>)>>,
    pub outcome: Option<Result<JsValue, Failure>>,
}

impl Default for Documents {
    fn default() -> Self {
        // From the clock: a document may still be answering a worker that was killed.
        Self {
            open: RefCell::default(),
            announced: RefCell::default(),
            last_ask: Cell::new(now() as u64 as u32),
        }
    }
}

impl Documents {
    /// None for a port that is in no tab.
    pub fn add(&self, port: &Port, sender: Sender, waiters: &Waiters) -> Option<Document> {
        let (tab, frame) = (sender.tab?, sender.frame_id);
        let origin = sender.origin.as_deref().and_then(Origin::of);
        let top_origin =
            if frame == TOP_FRAME { origin.clone() } else { tab.url.as_deref().and_then(Origin::of) };
        // The port of the document that this one replaced can be slower to close.
        if let Some(replaced) = self.in_frame(tab.id, frame) {
            replaced.disconnect();
        }
        let document = Rc::new(DocumentPort {
            tab: tab.id,
            frame,
            origin,
            is_srcdoc: sender.url.as_deref() == Some("about:srcdoc"),
            top_origin,
            prefix: OnceCell::new(),
            title: RefCell::default(),
            init: Cell::default(),
            rate: RefCell::default(),
            has_arrived: Cell::new(false),
            is_silent: Cell::new(false),
            left_fresh_by: RefCell::default(),
            has_told_of_frames: Cell::new(false),
            attended_until: Cell::new(0.0),
            known_lines: RefCell::default(),
            asks: RefCell::default(),
            holder: RefCell::default(),
            port: port.clone(),
            is_open: Cell::new(true),
            waiters: waiters.clone(),
        });
        self.forget_closed();
        self.open.borrow_mut().push(document.clone());
        Some(document)
    }

    pub fn all(&self) -> Vec<Document> {
        self.open.borrow().clone()
    }

    pub fn forget_closed(&self) {
        self.open.borrow_mut().retain(|document| document.is_open());
    }

    pub fn find(&self, matches: impl Fn(&Document) -> bool) -> Option<Document> {
        self.open.borrow().iter().rev().find(|document| document.is_open() && matches(document)).cloned()
    }

    pub fn in_frame(&self, tab: i32, frame: i64) -> Option<Document> {
        self.find(|document| {
            (document.tab, document.frame) == (tab, frame) && document.prefix.get().is_some()
        })
    }

    pub fn next_ask_id(&self) -> u32 {
        self.last_ask.replace(self.last_ask.get().wrapping_add(1))
    }
}

impl DocumentPort {
    pub fn has_prefix(&self, letters: &str) -> bool {
        self.prefix.get().is_some_and(|prefix| prefix == letters)
    }

    pub fn known_title(&self) -> Option<String> {
        Some(text::cut(&self.title.borrow(), TITLE_CHARS).into_owned()).filter(|title| !title.is_empty())
    }

    pub fn is_open(&self) -> bool {
        self.is_open.get()
    }

    /// What a call in this document is judged by.
    pub fn sites(&self) -> Sites {
        let mut origins: Vec<_> = self.origin.iter().chain(&self.top_origin).cloned().collect();
        origins.dedup();
        let is_opaque = self.origin.is_none() || self.top_origin.is_none();
        Sites { origins, is_opaque, withheld: self.init.get().withheld }
    }

    pub fn holder(&self) -> Option<(Document, String)> {
        let (parent, reference) = self.holder.borrow().clone()?;
        Some((parent.upgrade().filter(|parent| parent.is_open())?, reference))
    }

    pub fn set_holder(&self, parent: &Document, reference: String) {
        self.holder.replace(Some((Rc::downgrade(parent), reference)));
        self.waiters.wake_all();
    }

    pub fn send(&self, message: &ToDocument) {
        self.send_with_files(message, &[]);
    }

    /// A message that cannot be sent closes the connection, which fails the asks that wait on it.
    pub fn send_with_files(&self, message: &ToDocument, files: &[&UploadedFile]) {
        let sent = to_js(message).and_then(|message| {
            let envelope = js_sys::Object::new();
            js::set(&envelope, "message", &message);
            js::set(&envelope, "files", &to_js(&files)?);
            self.port.post(&envelope)
        });
        if sent.is_err() {
            self.close();
        }
    }

    pub fn unmark(&self) {
        self.send(&ToDocument::Unmark);
    }

    pub fn update_ask(&self, id: u32, update: impl FnOnce(&mut AskProgress)) {
        self.asks.borrow_mut().get_mut(&id).map(update);
    }

    pub fn end_ask(&self, id: u32, outcome: Result<JsValue, Failure>) {
        self.update_ask(id, |ask| _ = ask.outcome.get_or_insert(outcome));
        self.waiters.wake_all();
    }

    pub fn disconnect(&self) {
        self.port.disconnect();
        self.close();
    }

    pub fn close(&self) {
        self.is_open.set(false);
        self.waiters.wake_all();
    }
}
