//! A client's current tab acts as if it were in front, and its notices are followed.

use webext::tabs;
use wu_core::result::Effects;
use wu_core::text;
use wu_core::wire::document::ToDocument;

use crate::context::Context;
use crate::documents::inject;
use crate::state::documents::{Document, TOP_FRAME};
use crate::waiting::{self, now};
use crate::worker::Worker;

/// A document is not told of every call, but only when its time has moved by this much.
const SLACK_MS: f64 = 5_000.0;
/// A call that loads a page connects to it sooner than this.
const CALL_FIRST_MS: f64 = 500.0;

/// The caller is at work in this tab.
pub fn renew(context: &Context, tab: i32) {
    let Some(session) = context.session() else { return };
    let left = context.worker.attention.borrow_mut().attend(session, tab, now());
    left.into_iter().chain([tab]).for_each(|tab| tell_tab(context.worker, tab));
}

pub fn leave(worker: &Worker, session: &str) {
    let left = worker.attention.borrow_mut().leave(session);
    left.into_iter().for_each(|tab| tell_tab(worker, tab));
}

fn tell_tab(worker: &Worker, tab: i32) {
    worker
        .documents
        .all()
        .iter()
        .filter(|document| document.tab == tab)
        .for_each(|document| tell(worker, document));
}

pub fn tell(worker: &Worker, document: &Document) {
    let is_allowed =
        document.prefix.get().is_some() && document.sites().grant(&worker.policy.get(), &[]).is_ok();
    let until = if is_allowed { worker.attention.borrow().until(document.tab) } else { 0.0 };
    if (until - document.attended_until.get()).abs() > SLACK_MS {
        document.attended_until.set(until);
        document.send(&ToDocument::Attend { until });
    }
}

/// A page that loads between two calls gets its content script without waiting for the second.
pub async fn follow_load(worker: &Worker, tab: i32) {
    if worker.attention.borrow().until(tab) > now() {
        waiting::sleep(CALL_FIRST_MS).await;
        connect(worker, tab).await;
    }
}

pub async fn connect(worker: &Worker, tab: i32) {
    let is_on =
        tabs::get(tab).await.is_ok_and(|tab| worker.policy.enabled_origin(tab.url.as_deref()).is_some());
    if is_on && !worker.policy.get().paused && worker.documents.in_frame(tab, TOP_FRAME).is_none() {
        // The next call says why a page takes no script.
        let _ = inject::connect(tab, TOP_FRAME).await;
    }
}

/// Whether the caller's page has offered a file since its last call, and no action has taken it.
pub fn take_left_file(context: &Context) -> bool {
    // A recipe and an extract do not pass their steps' results on.
    let session = context.session().filter(|_| context.terms.recipe.is_none() && !context.terms.has_turn);
    session.is_some_and(|session| context.worker.attention.borrow_mut().take_left_file(session))
}

/// The notices that came and went since the caller's last call on this tab.
pub fn take_missed(context: &Context, tab: i32) -> Vec<String> {
    let (policy, mut attention) = (context.worker.policy.get(), context.worker.attention.borrow_mut());
    let missed = context
        .session()
        .map(|session| attention.take_missed(session, tab, |origin| policy.sites.contains_key(origin)));
    missed.unwrap_or_default()
}

/// Both of those, for a result that is text. A script's tally hears of the file instead.
pub fn missed_lines(context: &Context, tab: i32) -> impl Iterator<Item = String> + use<> {
    let quoted: Vec<_> = take_missed(context, tab).iter().map(|notice| text::quote(notice)).collect();
    let notices = (!quoted.is_empty()).then(|| format!("missed: {}", quoted.join(", ")));
    let has_left_file = context.script.is_none() && take_left_file(context);
    notices.into_iter().chain(has_left_file.then(|| Effects::LEFT_FILE.into()))
}
