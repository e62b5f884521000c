//! `browser_script`. The command runs the code, so the worker only keeps the script's entry open and takes its steps.

use serde_json::{Value, json};
use wu_core::catalogue::JobOutput;
use wu_core::result::{Effects, ToolResult};
use wu_core::script::Stepped;
use wu_core::step::{RowsLeft, Step, Terms};
use wu_core::tools::facts::Effect;
use wu_core::tools::script::Ended;
use wu_core::wire::agent::Order;
use wu_core::{Failure, Origin, Permission, Tool};

use super::recipe::RowTabs;
use super::single;
use crate::context::Context;
use crate::job::Job;
use crate::orders;
use crate::tabs::current;
use crate::waiting::now;
use crate::writes::{hold, list};

pub async fn run(job: &Job) -> Result<ToolResult, Failure> {
    let outcome = orders::give(&Context::new(&job.unhurried(), Terms::default()), Order::RunScript).await;
    if let Some(RowsLeft { run, count: None }) = rows_left(job) {
        hold::end_run(job.worker, &run);
    }
    outcome?;
    Ok(ToolResult::of_job(JobOutput::Script(Ended {}), Effects::default()))
}

/// The rows of one table are one run, which ends with its command.
fn rows_left(job: &Job) -> Option<RowsLeft> {
    let (session, script) = (job.session()?, job.script?);
    let run = if script.rows_left.is_some() { session.into() } else { format!("{session} {}", script.id) };
    Some(RowsLeft { run, count: script.rows_left })
}

pub async fn step(job: &Job, name: &str, params: Value, fault: Option<Failure>) -> Stepped {
    let fault = fault.or(orders::confirm(job, name).await.err());
    let terms = Terms { is_recorded: job.is_recording(), rows: rows_left(job), ..Terms::default() };
    let (tool, mut step) = (Tool::from_name(name), Step { fault, ..Step::new(name, params, terms) });
    if tool == Some(Tool::Navigate) {
        open_instead(job, &mut step).await;
    }
    let opens = step.tool == Tool::Tabs.name();
    let (before, began) = (current::settled(job), now());
    let gives_input = tool.is_some_and(|tool| {
        tool.facts().effect == Effect::Acts && ![Tool::Navigate, Tool::Tabs].contains(&tool)
    });
    if gives_input && is_in_stopped_rows_page(job) {
        step.fault.get_or_insert(Failure::new(
            "This page is as a row that stopped has left it, and may still save what that row entered. Begin the script with navigate",
        ));
    }
    let report = single::step(job, step).await;
    let mut news = Effects::default();
    before.into_iter().chain(current::settled(job)).for_each(|tab| list::add_news(job, tab, &mut news));
    let acts = orders::may_act(name);
    let url = if acts { current::address_if_on(job).await } else { None };
    let tab = before.or(current::settled(job)).filter(|_| acts && !opens);
    Stepped {
        acted: tab.map(|tab| (tab, began)),
        has_given_input: gives_input,
        held: news.held,
        ..Stepped::of(&report, &news.late, url.as_deref())
    }
}

/// What the tabs of a script that is over have sent or been kept from sending since, and whether they were sealed.
pub async fn end(job: &Job, seals: bool, acted: &[(i32, f64)]) -> (Stepped, bool) {
    let (mut tabs, mut news) = (RowTabs::of(job), Effects::default());
    tabs.of_row.extend(acted.iter().map(|(tab, _)| tab));
    let mut is_sealed = seals && tabs.seal(job).await;
    // A tab that is gone may have saved as it was closed.
    for (tab, _) in acted {
        is_sealed = is_sealed && webext::tabs::get(*tab).await.is_ok();
    }
    tabs.all().into_iter().for_each(|tab| list::add_news(job, tab, &mut news));
    let refusal = acted
        .iter()
        .find_map(|(tab, since)| list::with_ledger(job.worker, *tab, |ledger| ledger.refusal(*since)));
    let secrets = job.worker.secrets.borrow().all();
    let outcome = refusal.map_or(Ok(Value::Null), |refusal| Err(Failure::new(secrets.hide(&refusal.reason))));
    (Stepped { outcome, held: news.held, ..Stepped::of_late(&news.late, &secrets) }, is_sealed)
}

fn is_in_stopped_rows_page(job: &Job) -> bool {
    job.script.is_some_and(|script| script.rows_left.is_some())
        && current::settled(job).is_some_and(|tab| hold::is_page_sealed(job.worker, tab))
}

/// A script loads an address in a tab of its own, unless the client has chosen a tab that it may navigate.
async fn open_instead(job: &Job, step: &mut Step) {
    let (tab, address, route) = (current::settled(job), current::address(job).await, &step.params["route"]);
    let own =
        job.script.and_then(|script| script.own_tab).filter(|own| Some(*own) == tab && address.is_some());
    let may_navigate = address.as_deref().and_then(Origin::of).is_some_and(|site| {
        job.worker
            .policy
            .get()
            .sites
            .get(&site)
            .is_some_and(|site| site.permissions.has(Permission::WriteStore))
    });
    let is_of_active_tab = current::session(job).is_none() && route.as_str().and_then(Origin::of).is_none();
    if is_in_stopped_rows_page(job) || (!may_navigate && !is_of_active_tab) {
        (step.tool, step.params) = (Tool::Tabs.name().into(), json!({ "op": "open", "url": route }));
        step.terms.reused_tab = own;
    }
}
