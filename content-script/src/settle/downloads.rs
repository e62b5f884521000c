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

use crate::call::Call;
use crate::dom::event;
use crate::dom::tree::closest;

const MOST_DOWNLOADS: usize = 20;
/// A `data:` address is the whole file.
const URL_CHARS: u32 = 300;

pub struct DownloadWatch {
    caught: Rc<RefCell<Vec<CaughtDownload>>>,
    _listeners: Vec<EventListener>,
}

impl DownloadWatch {
    pub fn start(call: &Call) -> Self {
        let caught = Rc::<RefCell<Vec<CaughtDownload>>>::default();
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
            noted.borrow_mut().push(CaughtDownload { url, filename, key });
        });
        let navigation = js::get(&window(), "navigation");
        let listener = if navigation.is_object() {
            let noted = Rc::clone(&caught);
            event::listen(navigation.unchecked_ref(), "navigate", EventListenerPhase::Bubble, move |event| {
                if noted.borrow().iter().any(|file| file.key.is_some())
                    && let Some(load) = repeatable(event)
                {
                    event.prevent_default();
                    page.held_files.put_off.replace(Some(load));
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
        let mut put_off = call.held_files.put_off.borrow_mut();
        // A later load has taken its place.
        put_off.take_if(|_| follow_up.leaving_for.is_some() || follow_up.downloads.is_empty());
        if let Some((_, url)) = &*put_off {
            (follow_up.leaving_for, follow_up.is_put_off) = (Some(url.clone()), true);
        }
    }
}

/// A load of another document that can be begun again later, which a form's post cannot.
fn repeatable(navigate: &Event) -> Option<(&'static str, String)> {
    let destination = js::get(navigate, "destination");
    let url = js::get(&destination, "url").as_string().filter(|url| url.starts_with("http"))?;
    let method = match js::get(navigate, "navigationType").as_string()?.as_str() {
        "push" => "assign",
        "replace" => "replace",
        "reload" => "reload",
        _ => return None,
    };
    let is_plain = ["formData", "downloadRequest"].iter().all(|part| js::get(navigate, part).is_null());
    (is_plain && !navigate.default_prevented() && js::get(&destination, "sameDocument").is_falsy())
        .then_some((method, url))
}
