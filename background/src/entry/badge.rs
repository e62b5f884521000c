//! The badge on the toolbar icon.

use crate::waiting::now;
use crate::worker::Worker;

/// A call takes milliseconds, so the badge lingers for long enough to be seen.
pub const LINGER_MS: f64 = 1_500.0;

/// Its text and its colour.
pub type Badge = (&'static str, &'static str);
const PAUSED: Badge = ("II", "#5f6368");
const REFUSED: Badge = ("!", "#c5221f");
const ASKING: Badge = ("?", "#b06000");
const ACTING: Badge = ("AI", "#188038");
const RECORDING: Badge = ("REC", "#c5221f");
const NONE: Badge = ("", "#188038");

pub fn is_acting(worker: &Worker) -> bool {
    worker.calls.have_run_since(now() - LINGER_MS)
}

/// A fresh refusal shows at once. An older one gives way while an agent acts.
pub fn due(worker: &Worker) -> Badge {
    let policy = worker.policy.get();
    let has_refusal = !worker.notices.update(|notices| notices.open(&policy)).refusals.is_empty();
    match () {
        () if worker.recipes.recorded_tab().is_some() => RECORDING,
        () if policy.paused => PAUSED,
        () if worker.questions.are_waiting()
            || worker.runs.progress.borrow().as_ref().is_some_and(|run| run.waits_for_sign_in) =>
        {
            ASKING
        }
        () if has_refusal && (!is_acting(worker) || now() - worker.last_refused.get() < 2.0 * LINGER_MS) => {
            REFUSED
        }
        () if is_acting(worker) => ACTING,
        () => NONE,
    }
}
