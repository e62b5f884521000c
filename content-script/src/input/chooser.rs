//! Finds the file input behind a control that opens a file chooser.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListenerPhase;
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, HtmlInputElement};
use webext::js;
use wu_core::Failure;
use wu_core::keys::Modifiers;

use crate::call::Call;
use crate::dom::node::is;
use crate::dom::tree::lineage;
use crate::dom::{event, shadow};
use crate::input::click;
use crate::waits;

/// Clicks the control, and gives the input whose chooser that would have opened.
pub async fn opened_by(call: &Call, control: &Element) -> Result<Option<HtmlInputElement>, Failure> {
    let asked = Rc::new(RefCell::new(None));
    let roots = lineage(control)
        .filter_map(|host| shadow::root(&host))
        .map(EventTarget::from)
        .chain([gloo_utils::window().into()]);
    let listen = |root: EventTarget| {
        ["click", "wu-chooser"].map(|name| {
            let asked = Rc::clone(&asked);
            event::listen(&root, name, EventListenerPhase::Capture, move |event| {
                let related = js::get(event, "relatedTarget").dyn_into::<Element>().ok();
                if let Some(input) =
                    related.or_else(|| event::origin(event)).filter(|input| is(input, "input[type=file]"))
                {
                    event.prevent_default();
                    asked.replace(Some(input.unchecked_into()));
                }
            })
        })
    };
    let _listeners: Vec<_> = roots.flat_map(listen).collect();
    click::once(call, control, Modifiers::default()).await?;
    call.eventually(waits::FILE_CHOOSER_MS, &|| asked.borrow().is_some()).await;
    Ok(asked.take())
}
