//! Waits until the page has done what a call set off. The shim knows which timers, frames and
//! requests those are, so a quiet page costs a few empty tasks, and a busy page's own loops nothing.

use serde::Deserialize;
use webext::js;
use wu_core::limits;

use super::animations::Animations;
use super::navigation::NavigationWatch;
use crate::call::Call;
use crate::state::clock;

const POLL_MS: f64 = 4.0;
/// Events such as `hashchange` and `toggle`, and a form's submission, come a task or two later.
const QUIET_TASKS: u32 = 3;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingWork {
    is_busy: bool,
    /// A write waits for the worker's ruling, and so perhaps for the user.
    is_holding: bool,
    /// The call has caused a write.
    pub has_writes: bool,
    /// There are timers too far off to be waited for as a rule.
    pub has_slow_work: bool,
    /// Grows with each callback that the call caused.
    activity: u64,
    /// Grows with each change to the DOM that it caused.
    pub mutations: u64,
}

impl PendingWork {
    pub fn of(call: &Call) -> Self {
        Self::poll(call, false)
    }

    fn poll(call: &Call, is_first: bool) -> Self {
        // With no word from the shim there is nothing to wait for, and the call's report says so.
        call.shim
            .ask("pendingWork", &js::object(&[("id", &call.id.into()), ("isFirst", &is_first.into())]))
            .unwrap_or_default()
    }
}

/// Returns when the page is quiet or leaving, `is_enough`, or the time is up. What was done stays
/// done, so a call that is told to stop only stops waiting. It gives true if the time ran out on a busy page.
pub async fn until(call: &Call, navigation: &NavigationWatch, is_enough: &dyn Fn() -> bool) -> bool {
    let from_now = || clock::now() + limits::SETTLE_MS - 2.0 * POLL_MS;
    let mut deadline = from_now();
    let mut animations = Animations::default();
    let mut last = PendingWork::poll(call, true);
    let (mut quiet_tasks, mut was_animating) = (0, false);
    while !navigation.has_begun() && !is_enough() && clock::now() < deadline && call.ensure_live().is_ok() {
        let is_busy = last.is_busy || navigation.is_undecided();
        let is_animating = !is_busy
            && quiet_tasks >= QUIET_TASKS
            && animations.are_running(call, navigation.watched_since());
        was_animating |= is_animating;
        if is_busy || is_animating {
            quiet_tasks = 0;
            call.clock.sleep(POLL_MS).await;
        } else if quiet_tasks >= QUIET_TASKS && std::mem::take(&mut was_animating) {
            // The page hears of an animation's end with the next frame.
            quiet_tasks = 0;
            call.clock.next_frame().await;
        } else if quiet_tasks >= QUIET_TASKS {
            return false;
        } else {
            call.clock.next_task().await;
        }
        let work = PendingWork::of(call);
        if work.is_holding || last.is_holding {
            deadline = from_now();
        }
        quiet_tasks = if work.activity == last.activity { quiet_tasks + 1 } else { 0 };
        last = work;
    }
    last.is_busy && clock::now() >= deadline
}
