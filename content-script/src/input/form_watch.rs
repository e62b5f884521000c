//! What input set off in a form: it was sent or stopped, or a file chooser was asked for.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_events::EventListenerPhase::Capture;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, EventTarget};
use webext::js;
use wu_core::Failure;
use wu_core::text::cut;
use wu_core::wire::document::NewTab;

use super::defaults::activation::names_new_tab;
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::node::is;
use crate::dom::secret::is_secret;
use crate::dom::tree::lineage;
use crate::dom::{event, shadow};
use crate::page::Page;

const INVALID_LISTED: usize = 10;

#[derive(Default)]
struct Seen {
    /// With their forms, since an event forgets a target in a shadow root.
    submits: Vec<(Event, Element)>,
    invalid: Vec<Element>,
    file_clicks: Vec<(Event, Option<Element>)>,
}

pub struct FormWatch {
    seen: Rc<RefCell<Seen>>,
    _listeners: Vec<EventListener>,
}

impl FormWatch {
    /// Watches the trees that `target` is in. A form's events do not leave theirs.
    pub fn around(target: &Element) -> Self {
        let seen = Rc::new(RefCell::new(Seen::default()));
        let shadow_roots = lineage(target).filter_map(|host| shadow::root(&host));
        let roots = shadow_roots.map(EventTarget::from).chain([gloo_utils::window().into()]);
        let listen = |root: EventTarget| {
            ["submit", "invalid", "click", "wu-chooser"].map(|name| {
                let seen = Rc::clone(&seen);
                event::listen(&root, name, Capture, move |event| seen.borrow_mut().note(event))
            })
        };
        Self { _listeners: roots.flat_map(listen).collect(), seen }
    }

    pub fn has_submitted(&self) -> bool {
        !self.seen.borrow().submits.is_empty()
    }

    /// The fields that validation stopped at. One that a script merely checked in a form that
    /// was then sent does not count.
    pub fn invalid_fields(&self, page: &Page) -> Vec<String> {
        let describe = |field: &Element| {
            // The browser's message may quote the value.
            let message = js::get(field, "validationMessage").as_string().filter(|_| !is_secret(field));
            format!("{}: {}", mention(page, field), cut(message.as_deref().unwrap_or("invalid"), 150))
        };
        self.seen.borrow().invalid.iter().filter(|field| is(field, ":invalid")).map(describe).collect()
    }

    /// Reports what was seen, or fails if the input asked for what cannot be given.
    pub fn conclude(self, call: &Call, input_given: &str) -> Result<(), Failure> {
        call.effects.borrow_mut().invalid = self.invalid_fields(call);
        let seen = self.seen.take();
        if let Some((_, input)) = seen.file_clicks.iter().find(|(click, _)| !click.default_prevented()) {
            let input = input.as_ref().map_or("its file input or drop zone".into(), |input| {
                format!("selector {}", call.refs.of(input))
            });
            let why = format!("a file chooser opens only for a person. Use browser_upload with {input}");
            return Err(Failure::not_actionable(why).and(input_given));
        }
        if seen.submits.iter().any(|(submit, form)| goes_to_new_tab(call, submit, form)) {
            call.follow_up.borrow_mut().new_tab.get_or_insert(NewTab::Expected { unless_blocked: None });
        }
        Ok(())
    }
}

impl Seen {
    fn note(&mut self, event: &Event) {
        match (event.type_().as_str(), event::origin(event)) {
            ("submit", Some(form)) => self.submits.push((event.clone(), form)),
            ("invalid", Some(field))
                if self.invalid.len() < INVALID_LISTED && !self.invalid.contains(&field) =>
            {
                self.invalid.push(field)
            }
            ("click", Some(input)) if is(&input, "input[type=file]") => {
                self.file_clicks.push((event.clone(), Some(input)))
            }
            ("wu-chooser", _) => self.file_clicks.push((event.clone(), None)),
            _ => {}
        }
    }
}

fn goes_to_new_tab(page: &Page, submit: &Event, form: &Element) -> bool {
    let submitter = js::get(submit, "submitter").dyn_into::<Element>().ok();
    let target = submitter
        .and_then(|button| button.get_attribute("formtarget"))
        .or_else(|| form.get_attribute("target"));
    !submit.default_prevented() && !is(form, "[method=dialog i]") && names_new_tab(page, target)
}
