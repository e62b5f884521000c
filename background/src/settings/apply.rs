//! One change to the policy: stored, enforced and logged.

use serde_json::{Value, json};
use wu_core::Origin;
use wu_core::audit::POLICY_ACTION;
use wu_core::policy::Change;

use crate::audit::record::Record;
use crate::worker::Worker;

pub async fn apply(worker: &'static Worker, change: Change, author: &str) -> webext::Result<()> {
    let next = worker.policy.get().with(&change);
    if next == *worker.policy.get() {
        return Ok(());
    }
    worker.policy.store(next).await?;
    worker.calls.enforce(&worker.policy.get());
    worker.questions.forget_answers(change.origin());
    let mut record = Record::new(&worker.log, author, POLICY_ACTION, json!(change));
    record.entry.origin = change.origin().map(Origin::to_string);
    // A change holds even if it cannot be logged: the user must always be able to pause.
    record
        .close(None, &Value::Null, |stored| _ = worker.problems.check("log a change to the policy", stored))
        .await;
    worker.news.announce();
    Ok(())
}
