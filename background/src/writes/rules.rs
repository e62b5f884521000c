//! Keeps the browser's rules in step with the tabs that agents have. They stop the writes that get past the shim.

use wu_core::sending::net_rules::{self, Pass};
use wu_core::write::{Channel, Write};

use crate::state::writes::Actor;
use crate::waiting::{self, now};
use crate::worker::Worker;

/// How long a write that was let go has to start, with its preflight and redirects.
const PASS_MS: f64 = 10_000.0;

/// Opens the rules to one write, until it ends.
pub async fn let_pass(worker: &'static Worker, tab: i32, write: &Write) -> webext::Result<()> {
    if write.method != "GET" && write.channel != Channel::Socket {
        let pass = Pass { tab, method: write.method.clone(), url: write.url.clone() };
        worker.writes.passes.borrow_mut().insert(write.id, (pass, now() + PASS_MS));
    }
    worker.spawn("restore the rules of the Sending setting", async {
        waiting::sleep(PASS_MS + 10.0).await;
        update(worker).await
    });
    update(worker).await
}

/// Closes the rules to the writes of a tab that have ended.
pub async fn end_passes(worker: &Worker, tab: i32, has_ended: impl Fn(u64) -> bool) -> webext::Result<()> {
    worker.writes.passes.borrow_mut().retain(|id, (pass, _)| pass.tab != tab || !has_ended(*id));
    update(worker).await
}

pub async fn update(worker: &Worker) -> webext::Result<()> {
    let (writes, mut given) = (&worker.writes, worker.writes.rules.lock().await);
    writes.passes.borrow_mut().retain(|_, (_, until)| now() < *until);
    let without_user = |(tab, actor): (&i32, &Actor)| (!actor.has_user).then(|| (*tab, actor.sites.clone()));
    let tabs: Vec<_> = writes.actors.get().iter().filter_map(without_user).collect();
    let rehearsing: Vec<_> =
        writes.actors.get().iter().filter(|(_, actor)| actor.is_rehearsal).map(|(tab, _)| *tab).collect();
    let wanted = net_rules::of(
        &worker.policy.get(),
        &tabs,
        &rehearsing,
        writes.passes.borrow().values().map(|(pass, _)| pass),
    );
    if given.as_ref() != Some(&wanted) {
        webext::net_rules::replace(&wanted).await?;
        *given = Some(wanted);
    }
    Ok(())
}
