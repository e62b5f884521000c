//! Keeps the browser's rules in step with the tabs that agents have. They stop the writes that get past the shim.

use wu_core::sending::net_rules;

use crate::waiting::{self, now};
use crate::worker::Worker;

/// How long a write that was let go has to start, with its preflight and redirects.
const PASS_MS: f64 = 10_000.0;

/// Opens the rules, for a moment, to the addresses that start like this.
pub async fn let_pass(worker: &'static Worker, start: String) -> webext::Result<()> {
    worker.writes.passes.borrow_mut().insert(start, now() + PASS_MS);
    worker.spawn("restore the rules of the Sending setting", async {
        waiting::sleep(PASS_MS + 10.0).await;
        update(worker).await
    });
    update(worker).await
}

pub async fn update(worker: &Worker) -> webext::Result<()> {
    let (writes, mut given) = (&worker.writes, worker.writes.rules.lock().await);
    writes.passes.borrow_mut().retain(|_, until| now() < *until);
    let tabs: Vec<_> = writes.actors.get().keys().copied().collect();
    let wanted =
        net_rules::of(&worker.policy.get(), &tabs, &writes.passes.borrow().keys().collect::<Vec<_>>());
    if given.as_ref() != Some(&wanted) {
        webext::net_rules::replace(&wanted).await?;
        *given = Some(wanted);
    }
    Ok(())
}
