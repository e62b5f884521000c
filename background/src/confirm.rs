//! Asks the user, in a window of the extension's own. Only that window's message can answer.

use webext::{runtime, windows};
use wu_core::gate::Confirmation;
use wu_core::wire::ui::{CONFIRM_PAGE, Question, UserAnswer};
use wu_core::{Failure, limits, mask};

use crate::context::Context;
use crate::state::documents::Document;
use crate::tabs::target::Target;
use crate::waiting::now;
use crate::worker::Worker;

const WINDOW_SIZE: (u32, u32) = (460, 560);

/// Succeeds on a yes. The question lapses if the target's document goes away.
pub async fn ask(context: &Context, confirmation: Confirmation, target: &Target) -> Result<(), Failure> {
    let Confirmation { origin, action, mut params, can_remember } = confirmation;
    let questions = &context.worker.questions;
    context.allow_long();
    let is_free = || questions.open.borrow().values().all(|other| other.tab != target.tab);
    // A page does not get to line up questions for the user.
    if context.is_page() && !is_free() {
        return Err(Failure::user_denied().with_hint("Another confirmation is still open for this page."));
    }
    context.until("the user to answer an earlier confirmation", || is_free().then_some(())).await?;

    mask::urls_in_json(&mut params);
    let (caller, expires) =
        (context.caller_name().into(), (now() + limits::CONFIRMATION_MS).min(context.deadline()));
    let id = questions.add(
        Question { origin: origin.clone(), caller, action, params, request: None, can_remember, expires },
        target.tab,
    );
    let answer = show(context, &id, expires, target.document.as_ref()).await;
    close(context.worker, &id).await;

    match answer? {
        UserAnswer::Deny => return Err(Failure::user_denied()),
        UserAnswer::AllowTenMinutes if can_remember => questions.allow_for_a_while(origin),
        UserAnswer::Allow | UserAnswer::AllowTenMinutes => {}
    }
    Ok(())
}

pub async fn open_window(worker: &Worker, id: &str) -> Result<(), Failure> {
    let (width, height) = WINDOW_SIZE;
    let window = windows::open_popup(&runtime::url(&format!("{CONFIRM_PAGE}#{id}")), width, height).await;
    let window = window
        .map_err(|error| Failure::user_denied().with_hint(format!("No window could be opened: {error}")))?;
    worker.questions.open.borrow_mut().entry(id.into()).and_modify(|open| open.window = Some(window));
    Ok(())
}

pub async fn close(worker: &Worker, id: &str) {
    let window = worker.questions.open.borrow_mut().remove(id).and_then(|open| open.window);
    if let Some(window) = window {
        // The user may have closed it already.
        let _ = windows::remove(window).await;
    }
    worker.waiters.wake_all();
}

async fn show(
    context: &Context,
    id: &str,
    expires: f64,
    document: Option<&Document>,
) -> Result<UserAnswer, Failure> {
    open_window(context.worker, id).await?;
    let open = &context.worker.questions.open;
    let ended = context.worker.waiters.until(expires, || {
        let is_replaced = document.is_some_and(|page| !page.is_open());
        let lapse = context.running.stopped().or_else(|| is_replaced.then(Failure::replaced));
        lapse.map(Err).or_else(|| open.borrow().get(id)?.answer.map(Ok))
    });
    ended
        .await
        .unwrap_or_else(|| Err(Failure::user_denied().with_hint("The confirmation got no answer in time.")))
}
