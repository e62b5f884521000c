//! Activates what was clicked. That is left to the browser, except on two kinds of link: one to a new tab
//! would take the user's focus or be blocked, and a `javascript:` one only runs in the page's own world.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListenerPhase::{Bubble, Capture};
use gloo_utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, EventTarget};
use webext::js;
use wu_core::keys::Modifiers;
use wu_core::tools::click::Button;
use wu_core::wire::ask::NewTab;

use crate::call::Call;
use crate::dom::event::Synthetic;
use crate::dom::node::{attribute_text, is};
use crate::dom::tree::{closest, lineage};
use crate::dom::{event, node, query, shadow};
use crate::page::Page;

#[derive(Clone, Copy, PartialEq)]
enum Route {
    Browser,
    Script,
    NewTab,
}

/// Sends the click that Enter or Space causes.
pub async fn click_by_key(call: &Call, target: &Element, held: Modifiers) {
    let event = Synthetic::input("PointerEvent", "click").holding(held).with("pointerId", -1);
    click(call, event, target, Button::Left, held).await;
}

pub async fn click(call: &Call, click: Synthetic<'_>, target: &Element, button: Button, held: Modifiers) {
    // A control inside a link is activated instead of the link.
    let activated = closest(target, "a[href],area[href],input,select,textarea,label,summary");
    let Some(link) = activated.filter(|link| is(link, "a:read-only,area") && button != Button::Right) else {
        click.send(call, target).await;
        return;
    };
    let wants_tab = button == Button::Middle || held.command() || held.shift;
    let taken_over = Rc::new(Cell::new(false));
    let listeners = after_page_handlers(call.page, target, &link, wants_tab, &taken_over);
    let asked = js_sys::Date::now();
    let may_go_on = click.fire(target);
    drop(listeners);
    let is_ours = taken_over.get() || (may_go_on && button == Button::Middle);
    match route(call, &link, wants_tab) {
        // The shim follows a `javascript:` link, because it must run in the page's world.
        Route::Script if is_ours => call.shim.tell("followScript", &address(&link).into()),
        Route::NewTab if is_ours => {
            call.follow_up.borrow_mut().new_tab = Some(NewTab::ToOpen(address(&link)))
        }
        Route::NewTab if may_go_on => {
            _ = call.follow_up.borrow_mut().new_tab.get_or_insert(NewTab::Expected {
                url: address(&link),
                asked,
                is_certain: false,
            })
        }
        _ => {}
    }
    call.focus.react().await;
}

/// Prevents the activation at the last stop of the click's way, when all the page's handlers have run.
fn after_page_handlers(
    page: &'static Page,
    target: &Element,
    link: &Element,
    wants_tab: bool,
    taken_over: &Rc<Cell<bool>>,
) -> Vec<gloo_events::EventListener> {
    let mut stops: Vec<EventTarget> = Vec::new();
    for element in lineage(target) {
        stops.extend(shadow::root(&element).map(Into::into));
        stops.push(element.into());
    }
    stops.extend([document().into(), window().into()]);
    let listen = |stop: &EventTarget, phase, is_last: bool| {
        let (link, taken_over) = (link.clone(), Rc::clone(taken_over));
        event::listen(stop, "click", phase, move |click: &Event| {
            let is_ours = click.composed_path().includes(&link, 0)
                || node::root(&link).is_instance_of::<web_sys::ShadowRoot>();
            if (is_last || click.cancel_bubble())
                && is_ours
                && !click.default_prevented()
                && route(page, &link, wants_tab) != Route::Browser
            {
                click.prevent_default();
                taken_over.set(true);
            }
        })
    };
    let last = stops.len() - 1;
    stops
        .iter()
        .enumerate()
        .flat_map(|(place, stop)| [listen(stop, Capture, false), listen(stop, Bubble, place == last)])
        .collect()
}

fn route(page: &Page, link: &Element, wants_tab: bool) -> Route {
    let address = address(link);
    if address.starts_with("javascript:") {
        Route::Script
    } else if address.starts_with("http")
        && !link.has_attribute("download")
        && (wants_tab || names_new_tab(page, link.get_attribute("target")))
    {
        Route::NewTab
    } else {
        Route::Browser
    }
}

fn address(link: &Element) -> String {
    // An SVG link's `href` is no string.
    js::get(link, "href").as_string().unwrap_or_else(|| {
        let base = document().base_uri().ok().flatten().unwrap_or_default();
        web_sys::Url::new_with_base(&attribute_text(link, "href"), &base)
            .map(|url| url.href())
            .unwrap_or_default()
    })
}

/// Whether a link's or a form's `target` asks for a tab that is not there yet.
pub fn names_new_tab(page: &Page, target: Option<String>) -> bool {
    let base = || {
        document().query_selector("base[target]").ok().flatten().map(|base| attribute_text(&base, "target"))
    };
    let name = target.or_else(base).unwrap_or_default();
    match name.to_ascii_lowercase().as_str() {
        "_blank" => true,
        "" | "_self" | "_parent" | "_top" => false,
        // A frame cannot see the names of the frames around it.
        _ => {
            let is_top = js::get(&window(), "top") == JsValue::from(window());
            let is_taken = window().name().is_ok_and(|own| own == name)
                || query::all(&page.shadow_roots, "iframe[name],frame[name]")
                    .iter()
                    .any(|frame| attribute_text(frame, "name") == name);
            is_top && !is_taken
        }
    }
}
