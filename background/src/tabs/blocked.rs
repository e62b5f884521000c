//! A page that runs no script cannot answer. It is woken, or the cause is named at once.

use wasm_bindgen_futures::spawn_local;
use webext::tabs;
use wu_core::Failure;
use wu_core::wire::one_off::Blocker;

use crate::context::Context;
use crate::waiting::now;
use crate::worker::Worker;

/// A page that is left without a prompt is past its `beforeunload` by then.
const PASSING_MS: f64 = 700.0;
const WAKING_MS: f64 = 2_000.0;

pub fn is_frozen(worker: &Worker, tab: i32) -> bool {
    matches!(worker.blocked_tabs.borrow().get(&tab), Some((Blocker::Frozen, _)))
}

/// Only the page's own word wakes it during a call: the browser also says that a tab is frozen as it
/// comes out of the back/forward cache.
pub fn hear_from_page(worker: &'static Worker, tab: i32, blocker: Option<Blocker>) {
    set(worker, tab, blocker);
    if is_frozen(worker, tab) && worker.calls.need_tab(tab) {
        // If it does not wake, the call times out and says so.
        spawn_local(async move { drop(wake(worker, tab).await) });
    }
}

pub fn set(worker: &Worker, tab: i32, blocker: Option<Blocker>) {
    let mut blocked = worker.blocked_tabs.borrow_mut();
    match blocker {
        Some(blocker) => blocked.insert(tab, (blocker, now())),
        None => blocked.remove(&tab),
    };
    worker.waiters.wake_all();
}

/// A tab that freezes later in the call is woken too.
pub async fn ensure_running(context: &Context, tab: i32) -> Result<(), Failure> {
    let worker = context.worker;
    context.running.tab.set(Some(tab));
    let blocker = || worker.blocked_tabs.borrow().get(&tab).copied();
    let Some((cause, since)) = blocker() else { return Ok(()) };
    let failure = match cause {
        Blocker::Frozen => return wake(worker, tab).await,
        Blocker::LeavePrompt => Failure::leave_page_prompt(),
        Blocker::Dialog => Failure::new("The page has a dialog open, which only the user can answer")
            .with_hint("Ask the user to answer it."),
    };
    let has_passed =
        worker.waiters.until(since + PASSING_MS, || (blocker() != Some((cause, since))).then_some(())).await;
    has_passed.ok_or_else(|| failure.and("Nothing was done."))
}

/// Only being in front thaws a tab without loading it again, or gives a size to one that was discarded.
pub async fn show_briefly<T>(id: i32, meanwhile: impl Future<Output = T>) -> Result<T, Failure> {
    let window = tabs::get(id).await.map_err(Failure::new)?.window_id;
    let in_front =
        tabs::active().await.map_err(Failure::new)?.into_iter().find(|tab| tab.window_id == window);
    if in_front.as_ref().is_some_and(|tab| tab.id == id) {
        return Ok(meanwhile.await);
    }
    tabs::activate(id).await.map_err(Failure::new)?;
    let outcome = meanwhile.await;
    if let Some(displaced) = in_front {
        tabs::activate(displaced.id).await.map_err(Failure::new)?;
    }
    Ok(outcome)
}

pub async fn wake(worker: &Worker, id: i32) -> Result<(), Failure> {
    let is_awake = || (!worker.blocked_tabs.borrow().contains_key(&id)).then_some(());
    let awake = show_briefly(id, worker.waiters.until(now() + WAKING_MS, is_awake)).await?;
    awake.ok_or_else(|| {
        Failure::new("The browser has frozen this tab, and it did not wake. Nothing was done.")
            .with_hint("browser_tabs with op \"reload\" loads it again.")
    })
}
