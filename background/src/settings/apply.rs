//! One change to the policy: stored, enforced and logged.

use serde_json::{Value, json};
use wu_core::Origin;
use wu_core::audit::POLICY_ACTION;
use wu_core::policy::Change;

use crate::audit::record::Record;
use crate::tabs::attended;
use crate::worker::Worker;

pub async fn apply(worker: &'static Worker, change: Change, author: &str) -> webext::Result<()> {
    let next = worker.policy.get().with(&change);
    if next == *worker.policy.get() {
        return Ok(());
    }
    let stored = worker.policy.store(next.clone()).await;
    if stored.is_err() && change == (Change::SetPaused { paused: true }) {
        worker.policy.hold(next);
        worker.problems.check("store the pause, so it may not outlast this browser session", stored);
    } else {
        stored?;
    }
    worker.waiters.wake_all();
    worker.calls.enforce(&worker.policy.get());
    worker.questions.forget_answers(change.origin());
    if let Change::Forget { origin } = &change {
        worker.change_secrets(|known| known.forget(origin));
    }
    worker.earlier_logs.borrow_mut().retain(|(_, origin), _| worker.policy.get().sites.contains_key(origin));
    for document in worker.documents.all() {
        attended::tell(worker, &document);
        // The browser names a frame's top page only as the frame connects, and only if that page was on.
        if document.sites().is_opaque && matches!(change, Change::SwitchOn { .. }) {
            document.disconnect();
        }
    }
    let mut record = Record::new(&worker.log, author, POLICY_ACTION, json!(change));
    record.entry.origin = change.origin().map(Origin::to_string);
    // A change holds even if it cannot be logged: the user must always be able to pause.
    record.close(None, &Value::Null, worker.hear_logged()).await;
    Ok(())
}
