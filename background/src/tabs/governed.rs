//! Begins and ends the Sending setting's hold on a tab. The shim holds the writes, and the browser's own rules stop
//! those that get past it.

use serde_json::{Value, json};
use webext::{net_rules, tabs};
use wu_core::policy::Sending;
use wu_core::wire::one_off::GOVERNED;
use wu_core::{Failure, Origin};

use crate::context::Context;
use crate::state::governed::Actor;
use crate::waiting::{self, now};
use crate::worker::Worker;

/// A tab that is created this near to a page's word that it opens one is taken for that one.
const OPENING_MS: f64 = 500.0;
/// How long a write that was let go has to start, with its preflight and redirects.
const PASS_MS: f64 = 10_000.0;

/// The caller is about to act in a tab.
pub async fn begin(context: &Context, tab: i32) -> Result<(), Failure> {
    let Some(actor) = context.actor() else { return Ok(()) };
    let taken = take(context.worker, tab, actor).await;
    taken.map_err(|error| {
        Failure::new(format!(
            "The browser did not take the rules of the Sending setting, so nothing was done: {error}"
        ))
    })
}

async fn take(worker: &Worker, tab: i32, actor: Actor) -> webext::Result<()> {
    if worker.governed.tabs.update(|tabs| tabs.insert(tab, actor)).is_none() {
        tabs::notify(tab, GOVERNED);
    }
    update_rules(worker).await
}

/// The user has given input in the tab, or it has closed.
pub async fn end(worker: &Worker, tab: i32) -> webext::Result<()> {
    if worker.governed.tabs.update(|tabs| tabs.remove(&tab)).is_some() {
        update_rules(worker).await?;
        tabs::notify(tab, GOVERNED);
    }
    Ok(())
}

pub fn actor(worker: &Worker, tab: i32) -> Option<Actor> {
    worker.governed.tabs.get().get(&tab).cloned()
}

/// Whether a document on these sites must hold its writes.
pub fn guards(worker: &Worker, tab: i32, origins: &[Origin]) -> bool {
    worker.policy.get().sending(origins) != Sending::Allow && actor(worker, tab).is_some()
}

/// The browser does not say reliably which tab opened another, so a new one is judged by its time.
pub async fn expect_tab(worker: &Worker, opener: i32) -> webext::Result<()> {
    let Some(actor) = actor(worker, opener) else { return Ok(()) };
    worker.governed.opening.replace(Some((actor.clone(), now() + OPENING_MS)));
    for tab in worker.created_tabs.since(now() - OPENING_MS) {
        take(worker, tab.id, actor.clone()).await?;
    }
    Ok(())
}

pub async fn follow_new_tab(worker: &Worker, tab: i32) -> webext::Result<()> {
    let opener = worker.governed.opening.borrow().clone().filter(|(_, until)| now() < *until);
    let Some((actor, _)) = opener else { return Ok(()) };
    take(worker, tab, actor).await
}

/// Opens the browser's rules, for a moment, to the addresses that start like this.
pub async fn let_pass(worker: &'static Worker, start: String) -> webext::Result<()> {
    worker.governed.passes.borrow_mut().insert(start, now() + PASS_MS);
    worker.spawn("restore the rules of the Sending setting", async {
        waiting::sleep(PASS_MS + 10.0).await;
        update_rules(worker).await
    });
    update_rules(worker).await
}

pub async fn update_rules(worker: &Worker) -> webext::Result<()> {
    let mut given = worker.governed.rules.lock().await;
    let wanted = rules(worker);
    if given.as_ref() != Some(&wanted) {
        net_rules::replace(&wanted).await?;
        *given = Some(wanted);
    }
    Ok(())
}

fn rules(worker: &Worker) -> Vec<Value> {
    let (policy, tabs) =
        (worker.policy.get(), worker.governed.tabs.get().keys().copied().collect::<Vec<_>>());
    let rule = |action, priority, mut condition: Value| {
        // With no list of types at all, a rule would leave out a form's post in the top frame.
        condition["excludedResourceTypes"] = json!(["csp_report"]);
        condition["excludedRequestMethods"] = json!(["get", "head", "options"]);
        json!({ "priority": priority, "action": { "type": action }, "condition": condition })
    };
    // Only the site's own requests: a sign-in page that is off posts back to it, and the user's input there is never heard of.
    let block = |origin: &Origin| {
        rule(
            "block",
            1,
            json!({ "tabIds": tabs, "urlFilter": format!("|{origin}/"), "initiatorDomains": [origin.host()] }),
        )
    };
    let mut rules: Vec<_> = policy.guarded().filter(|_| !tabs.is_empty()).map(block).collect();
    let mut passes = worker.governed.passes.borrow_mut();
    passes.retain(|_, until| now() < *until);
    rules.extend(passes.keys().map(|start| rule("allow", 2, json!({ "urlFilter": format!("|{start}") }))));
    rules.iter_mut().zip(1..).for_each(|(rule, id)| rule["id"] = json!(id));
    rules
}
