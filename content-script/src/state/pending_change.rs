//! Gives an edited field exactly one `change` event. A call sends it before it ends, with the focus still in
//! the field, so the browser's own at the later blur must be stopped.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_events::EventListenerPhase::Capture;
use web_sys::{Element, Event, EventTarget};

use crate::dom::event;
use crate::dom::event::Synthetic;
use crate::dom::field::content;

struct Edited {
    field: Element,
    /// The value that the page last had a `change` for.
    committed: Rc<RefCell<String>>,
    /// This is false after a commit: later edits are the user's, and the browser commits them.
    is_ours: bool,
    _listeners: [EventListener; 2],
}

#[derive(Default)]
pub struct PendingChange(RefCell<Option<Edited>>);

impl PendingChange {
    /// Notes an edit of a field that held `before`.
    pub fn note(&self, field: &Element, before: String) {
        if self.0.borrow().as_ref().is_some_and(|edited| edited.is_ours && edited.field == *field) {
            return;
        }
        self.commit();
        let committed = Rc::new(RefCell::new(before));
        let root = field.get_root_node();
        let outermost: EventTarget =
            if root == gloo_utils::document().into() { gloo_utils::window().into() } else { root.into() };
        let (known, watched) = (Rc::clone(&committed), field.clone());
        let listener = event::listen(&outermost, "change", Capture, move |change: &Event| {
            if event::origin(change).as_ref() == Some(&watched) {
                let value = content(&watched);
                if known.replace(value.clone()) == value && change.is_trusted() {
                    change.stop_immediate_propagation();
                }
            }
        });
        // The shim listens ahead of the page, and asks through this event whether to stop a `change`.
        let (known, watched) = (Rc::clone(&committed), field.clone());
        let veto = event::listen(field, "wu-change", Capture, move |question: &Event| {
            if *known.borrow() == content(&watched) {
                question.prevent_default();
            }
        });
        self.0.replace(Some(Edited {
            field: field.clone(),
            committed,
            is_ours: true,
            _listeners: [listener, veto],
        }));
    }

    /// Sends `change`, if our edits have left the field with a value that the page has had none for.
    pub fn commit(&self) {
        let changed = self.0.borrow_mut().as_mut().and_then(|edited| {
            let is_due =
                std::mem::take(&mut edited.is_ours) && *edited.committed.borrow() != content(&edited.field);
            is_due.then(|| edited.field.clone())
        });
        if let Some(field) = changed {
            Synthetic::plain("Event", "change").with("bubbles", true).fire(&field);
        }
    }
}
