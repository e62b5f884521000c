//! What every acting tool runs within.

use futures_util::future::LocalBoxFuture;
use wasm_bindgen::JsValue;
use wu_core::result::Effects;
use wu_core::wire::document::FromDocument;
use wu_core::{Failure, mask};

use super::navigation::NavigationWatch;
use super::trace::{DialogPlan, Trace};
use super::{quiet, rejections};
use crate::call::Call;
use crate::dom::root;
use crate::read::changes::watch::ChangeWatch;

/// Runs a tool, waits for the page to settle, and adds what followed to the call's effects.
pub async fn settled(
    call: &Call,
    dialog: DialogPlan,
    tool: LocalBoxFuture<'_, Result<JsValue, Failure>>,
) -> Result<JsValue, Failure> {
    let trace = Trace::begin(call, dialog)?;
    run_and_settle(call, &trace, tool)
        .await
        .map_err(|failure| Effects::after_sending(&trace.report().sent, failure))
}

async fn run_and_settle(
    call: &Call,
    trace: &Trace,
    tool: LocalBoxFuture<'_, Result<JsValue, Failure>>,
) -> Result<JsValue, Failure> {
    let (from, navigation, watch) = (root::address(), NavigationWatch::start(call), ChangeWatch::start(call));
    let outcome = tool.await;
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
    quiet::until(call, &navigation, &|| false).await;
    let report = trace.report();
    if let Some(failure) = navigation.failure().or_else(|| report.failure()) {
        return Err(failure);
    }
    report.add_to(call);
    if navigation.add_to(call) {
        call.follow_up.borrow_mut().known_lines.extend(watch.known_lines());
    } else {
        if root::address() != from {
            let mut effects = call.effects.borrow_mut();
            (effects.url, effects.title) = (Some(mask::shortened(&root::address())), Some(root::title()));
        }
        let mut changes = watch.finish(call.told.take());
        call.read_back.take().map_or(Ok(()), |read_back| read_back(call, &changes))?;
        rejections::after_input(call, &mut changes);
        call.tell_changes(changes);
    }
    call.catch_up();
    Ok(value)
}
