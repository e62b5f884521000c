//! Notices the download of a link that has `download`. It takes over those that the page has made, and any that the
//! browser would not tell the place of.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerPhase};
use gloo_utils::window;
use js_sys::JsString;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Event;
use webext::js;
use wu_core::wire::ask::CaughtDownload;
use wu_core::wire::document::FromDocument;
use wu_core::{Failure, text};

use crate::call::Call;
use crate::dom::event;
use crate::dom::node::is;
use crate::dom::tree::closest;
use crate::page::Page;

const MOST_DOWNLOADS: usize = 20;
/// A `data:` address is the whole file.
const URL_CHARS: u32 = 300;

pub struct DownloadWatch {
    caught: Rc<RefCell<Vec<CaughtDownload>>>,
    _listeners: Vec<EventListener>,
}

impl DownloadWatch {
    pub fn start(call: &Call) -> Self {
        call.held_files.put_off.take();
        let caught = Rc::<RefCell<Vec<CaughtDownload>>>::default();
        call.held_files.caught.replace(Rc::downgrade(&caught));
        let (page, noted, sees_downloads) = (call.page, Rc::clone(&caught), call.terms.sees_downloads);
        let catch = Rc::new(move |event: &Event, url: JsValue, filename: JsValue| {
            let Some((whole, filename)) = url.dyn_ref::<JsString>().zip(filename.as_string()) else { return };
            let is_made = whole.starts_with("blob:", 0) || whole.starts_with("data:", 0);
            let count = noted.borrow().len();
            if event.default_prevented()
                || count > MOST_DOWNLOADS
                || !(is_made || whole.starts_with(&format!("{}/", window().origin()), 0))
            {
                return;
            }
            // The first that is over the limit stands for the rest, which are all left to the browser.
            let key = (count < MOST_DOWNLOADS && (is_made || !sees_downloads)).then(|| {
                event.prevent_default();
                page.held_files.hold(&url)
            });
            let url = if is_made { whole.slice(0, URL_CHARS).into() } else { whole.into() };
            let is_late = answers_earlier_input(page);
            noted.borrow_mut().push(CaughtDownload { url, filename, key, is_late });
        });
        let navigation = js::get(&window(), "navigation");
        let listener = if navigation.is_object() {
            let (noted, id) = (Rc::clone(&caught), call.id);
            event::listen(navigation.unchecked_ref(), "navigate", EventListenerPhase::Bubble, move |event| {
                if noted.borrow().iter().any(|file| file.key.is_some()) {
                    keep_page(page, id, event);
                }
                catch(
                    event,
                    js::get(&js::get(event, "destination"), "url"),
                    js::get(event, "downloadRequest"),
                );
            })
        } else {
            // With no Navigation API, only a link that is in the document can be seen.
            event::listen(&window(), "click", EventListenerPhase::Bubble, move |event| {
                if let Some(link) = event::origin(event).and_then(|target| closest(&target, "a[download]")) {
                    catch(event, js::get(&link, "href"), js::get(&link, "download"));
                }
            })
        };
        Self { caught, _listeners: call.terms.is_agents.then_some(listener).into_iter().collect() }
    }

    pub fn hand_over(self, call: &Call) {
        let mut follow_up = call.follow_up.borrow_mut();
        follow_up.downloads = self.caught.take();
        let mut put_off = call.held_files.put_off.take();
        // A later load takes the place of an earlier one.
        if follow_up.leaving_for.is_none()
            && let Some(last) = put_off.pop()
        {
            (follow_up.leaving_for, follow_up.is_put_off) = (Some(last.1.clone()), true);
            call.held_files.put_off.replace(vec![last]);
        }
        for (_, url) in put_off {
            let mut effects = call.effects.borrow_mut();
            effects.unverified = true;
            effects
                .add_note(&format!("The page also asked for {}, which was not loaded.", text::brief(&url)));
        }
    }
}

/// Tells the worker of each file that the page offers while no action is there to take it.
pub fn follow_left_files(page: &'static Page) -> Option<EventListener> {
    let navigation = js::get(&window(), "navigation");
    navigation.is_object().then(|| {
        event::listen(navigation.unchecked_ref(), "navigate", EventListenerPhase::Bubble, move |event| {
            if js::get(event, "downloadRequest").is_string()
                && js::get(event, "userInitiated").is_falsy()
                && !event.default_prevented()
                && page.held_files.caught.borrow().strong_count() == 0
            {
                page.link.send(&FromDocument::FileLeft);
            }
        })
    })
}

pub fn answers_earlier_input(page: &Page) -> bool {
    page.shim.ask("answersEarlierInput", &JsValue::NULL).unwrap_or_default()
}

/// A held file goes with its document, so a load is put off where it can be. A move in the history cannot, and may leave
/// no time for an answer.
fn keep_page(page: &Page, call: u32, navigate: &Event) {
    if navigate.default_prevented() || js::get(&js::get(navigate, "destination"), "sameDocument").is_truthy()
    {
        return;
    }
    if let Some(load) = repeatable(navigate) {
        navigate.prevent_default();
        page.held_files.put_off.borrow_mut().push(load);
    } else if js::get(navigate, "navigationType") == "traverse" {
        let failure = Failure::interrupted("the page went back or forward before its file was taken")
            .and("No file was saved.");
        page.link.send(&FromDocument::Failed { id: call, failure });
    }
}

/// A load of another document that can be begun again later, which a form's post cannot.
fn repeatable(navigate: &Event) -> Option<(&'static str, String)> {
    let url = js::get(&js::get(navigate, "destination"), "url")
        .as_string()
        .filter(|url| url.starts_with("http"))?;
    let method = match js::get(navigate, "navigationType").as_string()?.as_str() {
        "push" => "assign",
        "replace" => "replace",
        "reload" => "reload",
        _ => return None,
    };
    let is_plain = ["formData", "downloadRequest"].iter().all(|part| js::get(navigate, part).is_null());
    // It would be begun again with the page's address as its referrer.
    let source = js::get(navigate, "sourceElement").dyn_into().ok();
    let hides_referrer = source.is_some_and(|source| is(&source, "[rel~=noreferrer],[referrerpolicy]"));
    (is_plain && !hides_referrer).then_some((method, url))
}
