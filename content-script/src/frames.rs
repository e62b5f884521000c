//! Ties a frame's document to its element in the parent. The browser does not say which element
//! holds a frame, so the child posts a one-time token, and the parent sees which window it came from.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::wire::document::FromDocument;

use crate::dom::node::Scope;
use crate::dom::{root, tree};
use crate::find::{actionable, aim};
use crate::input::scrolling::Positions;
use crate::page::Page;
use crate::state::link;

const TOKEN_START: &str = "wu-browser-frame:";
const LONGEST_MESSAGE: u32 = 100;
const FRAME_ELEMENTS: &str = "iframe, frame, object";

pub fn listen(page: &'static Page) {
    EventListener::new_with_options(
        &window(),
        "message",
        EventListenerOptions::run_in_capture_phase(),
        move |event| {
            let data = js::get(event, "data");
            let is_short =
                data.dyn_ref::<js_sys::JsString>().is_some_and(|text| text.length() <= LONGEST_MESSAGE);
            let text = is_short.then(|| data.as_string()).flatten().unwrap_or_default();
            let Some(token) = text.strip_prefix(TOKEN_START).filter(|_| event.is_trusted()) else { return };
            if link::is_orphaned() {
                return;
            }
            event.stop_immediate_propagation();
            if let Some(element) = element_holding(page, &js::get(event, "source")) {
                page.link.send(&FromDocument::Child {
                    token: token.to_owned(),
                    reference: page.refs.of(&element),
                });
            }
        },
    )
    .forget();
}

pub fn announce(token: &str) {
    if let Ok(Some(parent)) = window().parent() {
        let _ = parent.post_message(&format!("{TOKEN_START}{token}").into(), "*");
    }
}

pub fn focused(page: &Page) -> Option<String> {
    let is_frame =
        |element: &Element| js::get(element, "contentWindow").is_object() && element.local_name() != "form";
    tree::active_element().filter(is_frame).map(|frame| page.refs.of(&frame))
}

/// Scrolls a frame into view, and fails if a user could not act in it.
pub fn reveal(page: &Page, frame: &Element) -> Result<(), Failure> {
    actionable::ensure_rendered(page, frame)?;
    actionable::ensure_not_inert(page, frame)?;
    let positions = Positions::around(frame);
    let reached = aim::bring_into_reach(page, frame);
    positions.announce();
    reached.map(drop)
}

fn element_holding(page: &Page, frame: &JsValue) -> Option<Element> {
    let among = |scope: &Scope| {
        scope.select(FRAME_ELEMENTS).iter().find(|element| js::get(element, "contentWindow") == *frame)
    };
    among(&root::document()?)
        .or_else(|| page.shadow_roots.all().iter().find_map(|root| among(root.unchecked_ref())))
}
