//! What every acting tool runs within.

use futures_util::future::LocalBoxFuture;
use gloo_events::EventListenerPhase;
use wasm_bindgen::JsValue;
use webext::js;
use wu_core::wire::document::FromDocument;
use wu_core::{Failure, text};

use super::navigation::NavigationWatch;
use super::trace::{DialogPlan, Trace};
use super::{quiet, rejections};
use crate::call::Call;
use crate::dom::{event, query, root};
use crate::find::{edits, form_fields, pressed};
use crate::read::changes::watch::ChangeWatch;
use crate::settle::downloads::DownloadWatch;
use crate::settle::quiet::PendingWork;
use crate::state::convert::to_js;

/// Runs a tool, waits for the page to settle, and adds what followed to the call's effects.
pub async fn settled(
    call: &Call,
    (dialog, commits): (DialogPlan, bool),
    tool: LocalBoxFuture<'_, Result<JsValue, Failure>>,
) -> Result<JsValue, Failure> {
    let (trace, downloads) = (Trace::begin(call, dialog, Some(commits))?, DownloadWatch::start(call));
    let (shim, clip) = (call.shim, to_js(&call.terms.clipboard)?);
    let _lender =
        event::listen(&gloo_utils::window(), "wu-clipboard", EventListenerPhase::Capture, move |_| {
            shim.tell("lendClipboard", &clip)
        });
    let outcome = run_and_settle(call, &trace, tool).await;
    downloads.hand_over(call);
    // The shim tells of a load that the page has called off.
    trace.report();
    outcome
}

/// For a move whose changes are not told. Gives its value, and whether the page has set a timer that is too far off to wait for.
pub async fn quietly<T>(call: &Call, step: impl Future<Output = T>) -> Result<(T, bool), Failure> {
    let (_trace, navigation) =
        (Trace::begin(call, DialogPlan::default(), Some(false))?, NavigationWatch::start(call));
    call.checkpoint()?;
    let value = step.await;
    call.clock.next_frame().await;
    quiet::until(call, &navigation, &|| false).await;
    Ok((value, PendingWork::of(call).has_slow_work))
}

async fn run_and_settle(
    call: &Call,
    trace: &Trace,
    tool: LocalBoxFuture<'_, Result<JsValue, Failure>>,
) -> Result<JsValue, Failure> {
    let (from, navigation) = (root::address(), NavigationWatch::start(call));
    let watch = (!call.terms.skips_changes).then(|| ChangeWatch::start(call));
    call.follow_up.borrow_mut().path = gloo_utils::window().location().pathname().unwrap_or_default();
    edits::tell_undone(call);
    pressed::end(call, false);
    if call.terms.holds_writes {
        form_fields::note_hidden_values(call);
        let frames = query::visible_frames(&call.shadow_roots);
        call.follow_up.borrow_mut().other_frames =
            frames.iter().filter_map(|frame| js::get(frame, "src").as_string()).collect();
    }
    let outcome = tool.await;
    pressed::conclude(call);
    edits::conclude(call);
    let so_far = trace.report();
    // A question that went unanswered is the likelier cause of whatever else went wrong.
    let value = outcome.map_err(|failure| so_far.failure().unwrap_or(failure))?;
    if so_far.failure().is_none() {
        let own = call.effects.borrow().clone();
        so_far.add_to(call);
        let early_answer = call.answer(&value);
        call.effects.replace(own);
        call.link.send_answer(&FromDocument::Acted { id: call.id }, &early_answer?)?;
    }
    let is_loading = quiet::until(call, &navigation, &|| false).await;
    call.effects.borrow_mut().loading = is_loading;
    let report = trace.report();
    if let Some(failure) = navigation.failure().or_else(|| report.failure()) {
        return Err(failure);
    }
    report.add_to(call);
    pressed::conclude(call);
    pressed::end(call, call.has_sent());
    if call.has_sent() {
        call.hidden_values.take();
    }
    if navigation.add_to(call) {
        call.follow_up.borrow_mut().known_lines.extend(watch.iter().flat_map(|watch| watch.known_lines()));
    } else {
        if root::address() != from {
            let mut effects = call.effects.borrow_mut();
            (effects.url, effects.title) = (Some(text::brief(&root::address())), Some(root::title()));
        }
        let told: Vec<_> = call.told_all.take().into_iter().chain(call.told.take()).collect();
        let mut changes = watch.map(|watch| watch.finish(&told)).unwrap_or_default();
        call.read_back.take().map_or(Ok(()), |read_back| read_back(call, &changes))?;
        rejections::after_input(call, &mut changes);
        call.tell_changes(changes);
    }
    call.catch_up();
    Ok(value)
}
