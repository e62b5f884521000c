//! Waits for a page that has just loaded, and describes it.

use gloo_utils::{document, window};
use wasm_bindgen::JsValue;
use webext::js;
use wu_core::recipe::signs::SignIn;
use wu_core::result::Effects;
use wu_core::wire::ask::{Arrival, Submit};
use wu_core::{Failure, text};

use crate::call::Call;
use crate::dom::root;
use crate::find::sign_in;
use crate::read::changes::watch;
use crate::settle::navigation::NavigationWatch;
use crate::settle::trace::{DialogPlan, Trace};
use crate::settle::{quiet, rejections};
use crate::state::clock;
use crate::waits;

/// Describes the page once it can be used.
pub async fn run(call: &Call, cause: Arrival) -> Result<(), Failure> {
    let trace = Trace::begin(call, DialogPlan::default(), None)?;
    call.shim.tell("adoptLoad", &JsValue::NULL);
    let navigation = NavigationWatch::start(call);
    while !has_run_its_scripts() && !navigation.has_begun() {
        call.ensure_live()?;
        call.clock.sleep(waits::NAVIGATION_POLL_MS).await;
    }
    let deadline = clock::now() + waits::LOAD_MS;
    while document().ready_state() != "complete" && clock::now() < deadline {
        call.clock.sleep(waits::NAVIGATION_POLL_MS).await;
    }
    if let Some(route) = cause.route {
        call.shim.tell("setCurrentPath", &route.into());
    }
    let loading = quiet::until(call, &navigation, &|| false).await || document().ready_state() != "complete";
    let status = js::get(&navigation_timing(), "responseStatus").as_f64().filter(|&status| status > 0.0);
    let (url, title) = (Some(text::brief(&root::address())), Some(root::title()));
    call.effects.replace(Effects {
        url,
        title,
        loading,
        note: root::pdf_note(),
        status: status.map(|status| status as u16),
        ..Effects::default()
    });
    let report = trace.report();
    if let Some(failure) = report.failure_on_arrival() {
        return Err(failure);
    }
    report.add_to(call);
    let was_redirected = js::get(&navigation_timing(), "redirectCount").is_truthy();
    if cause.follows == Some(Submit::Post) {
        call.follow_up.borrow_mut().landing = call.shim.ask_json("landing", &JsValue::NULL).ok();
    }
    if !navigation.add_to(call) && cause.wants_changes {
        let (mut changes, own_lines) = if call.terms.skips_changes {
            Default::default()
        } else {
            watch::after_navigation(call, &cause.known_lines)
        };
        if let Some(submit) = cause.follows {
            let is_same_page = window().location().pathname().is_ok_and(|path| path == cause.from_path);
            let is_the_answer = submit == Submit::Post && !was_redirected;
            if is_the_answer || is_same_page {
                rejections::on_arrival(call, submit, is_the_answer, &cause.known_errors, &mut changes);
            } else if submit == Submit::Write && sign_in::state(call) == SignIn::Asked {
                call.effects.borrow_mut().unverified = true;
                call.note("The next page asks for a password, so the session may have ended.");
            }
        }
        rejections::tie_to_fields(call, &mut changes);
        call.follow_up.borrow_mut().known_lines = own_lines;
        call.tell_changes(changes);
    }
    Ok(())
}

/// Deferred and module scripts run after parsing, and before `DOMContentLoaded`.
fn has_run_its_scripts() -> bool {
    match document().ready_state().as_str() {
        "loading" => false,
        "interactive" => js::get(&navigation_timing(), "domContentLoadedEventEnd") != 0.0,
        _ => true,
    }
}

fn navigation_timing() -> JsValue {
    window().performance().map(|timing| timing.get_entries_by_type("navigation").get(0)).unwrap_or_default()
}
