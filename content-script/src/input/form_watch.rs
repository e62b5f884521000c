//! Watches what input sets off in a form: it is sent or stopped, or a file chooser is asked for.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_events::EventListenerPhase::Capture;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, EventTarget};
use webext::js;
use wu_core::Failure;
use wu_core::text::{self, cut};
use wu_core::wire::ask::{NewTab, Submit};

use super::defaults::activation::names_new_tab;
use crate::aria::describe::mention;
use crate::call::{Call, Submission};
use crate::dom::node::{self, Scope, is};
use crate::dom::tree::{closest, lineage};
use crate::dom::{event, root, shadow};
use crate::find::field_errors;
use crate::page::Page;

const INVALID_LISTED: usize = 10;
const MOST_FIELDS: usize = 200;
/// A click on one of these submits nothing: it goes somewhere, or into a field.
const NO_SUBMIT: &str = "a[href]:not([href^='#'],[href^=javascript],[role=button]),label,textarea,select,summary,[role=tab],\
    [contenteditable=true],input:not([type=submit],[type=button],[type=image])";

#[derive(Default)]
struct Seen {
    /// Each event is kept with its form, since an event forgets a target in a shadow root.
    submits: Vec<(Event, Element)>,
    /// This is set once something has been pressed that may submit.
    submission: Option<Submission>,
    /// When the watch began, in milliseconds since 1970.
    began: f64,
    invalid: Vec<Element>,
    file_clicks: Vec<(Event, Option<Element>)>,
}

pub struct FormWatch {
    seen: Rc<RefCell<Seen>>,
    _listeners: Vec<EventListener>,
}

impl FormWatch {
    /// Listens in each tree that `target` is in, because a form's events do not leave their shadow root.
    pub fn around(target: &Element) -> Self {
        let seen = Rc::new(RefCell::new(Seen { began: js_sys::Date::now(), ..Seen::default() }));
        let shadow_roots = lineage(target).filter_map(|host| shadow::root(&host));
        let roots = shadow_roots.map(EventTarget::from).chain([gloo_utils::window().into()]);
        let listen = |root: EventTarget| {
            ["submit", "invalid", "click", "keydown", "wu-chooser"].map(|name| {
                let (seen, target) = (Rc::clone(&seen), target.clone());
                event::listen(&root, name, Capture, move |event| seen.borrow_mut().note(event, &target))
            })
        };
        Self { _listeners: roots.flat_map(listen).collect(), seen }
    }

    pub fn has_submitted(&self) -> bool {
        !self.seen.borrow().submits.is_empty()
    }

    /// Describes the fields that validation stopped at and that are still invalid.
    pub fn invalid_fields(&self, page: &Page) -> Vec<String> {
        let describe = |field: &Element| {
            format!("{}: {}", mention(page, field), cut(&field_errors::browser_message(field), 150))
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
        let mut follow_up = call.follow_up.borrow_mut();
        if let Some(url) =
            seen.submits.iter().find_map(|(submit, form)| address_in_new_tab(call, submit, form))
        {
            follow_up.new_tab.get_or_insert(NewTab::Expected { url, asked: seen.began, is_certain: false });
        }
        if let Some(submission) = seen.submission {
            let form = seen.submits.first().map(|(_, form)| form.clone());
            follow_up.submit = Some(if form.is_some() { Submit::Form } else { Submit::Press });
            // The same refusal may come again, so one that an earlier submit brought is not known.
            let before = submission.errors_before.iter().map(|(_, message)| text::fingerprint(&[message]));
            follow_up.known_errors.extend(before.filter(|error| !call.refusals.borrow().contains(error)));
            call.submission.replace(Some(Submission { form, stopped_at: seen.invalid, ..submission }));
        }
        Ok(())
    }
}

impl Seen {
    fn note(&mut self, event: &Event, target: &Element) {
        // By now the field that lost the focus has shown its own error, which is no answer to a submit.
        let may_submit = match event.type_().as_str() {
            "click" => closest(target, NO_SUBMIT).is_none(),
            "keydown" => js::get(event, "key") == "Enter",
            name => name == "submit" || name == "invalid",
        };
        if may_submit && self.submission.is_none() {
            self.submission = Some(submission_around(target));
        }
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

fn submission_around(target: &Element) -> Submission {
    let mut scopes: Vec<Scope> = lineage(target).map(|element| node::root(&element)).collect();
    scopes.dedup();
    let fields = scopes
        .iter()
        .flat_map(|scope| ["input", "textarea", "select"].map(|tag| scope.select(tag).first(MOST_FIELDS)))
        .flatten();
    let fields: Vec<_> = fields.map(|field| (field.clone(), js::get(&field, "value").is_truthy())).collect();
    let errors = scopes.iter().flat_map(field_errors::in_scope);
    Submission {
        errors_before: errors.map(|error| (error.source, error.message)).collect(),
        scopes,
        fields,
        ..Submission::default()
    }
}

fn address_in_new_tab(page: &Page, submit: &Event, form: &Element) -> Option<String> {
    let submitter = js::get(submit, "submitter").dyn_into::<Element>().ok();
    let setting = |name: &str| {
        submitter
            .as_ref()
            .and_then(|button| node::attribute_named(button, &format!("form{name}")))
            .or_else(|| node::attribute_named(form, name))
    };
    let opens = !submit.default_prevented()
        && !is(form, "[method=dialog i]")
        && names_new_tab(page, setting("target"));
    let url = web_sys::Url::new_with_base(&setting("action").unwrap_or_default(), &root::address()).ok();
    let url = url.filter(|_| opens)?.href();
    // The fields of a form that does not post take the place of its query.
    let is_post = setting("method").is_some_and(|method| method.eq_ignore_ascii_case("post"));
    Some(if is_post { url } else { format!("{}?", url.split(['?', '#']).next()?) })
}
