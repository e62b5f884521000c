//! Rules on a write that a page holds, and carries the ruling out.

use serde_json::Value;
use wu_core::notices::BlockedWrite;
use wu_core::policy::Sending;
use wu_core::sending::{HeldWrite, Ruling};
use wu_core::write::ledger::{Ledger, ToldWrite};
use wu_core::write::{self, Channel, Write, WriteState};
use wu_core::{Failure, Origin};

use super::question::Case;
use super::{hold, list, rules};
use crate::context::Context;
use crate::tabs::current;
use crate::waiting::now;
use crate::worker::Worker;

/// The tab of an address that is loaded before there is one.
const NO_TAB: i32 = -1;
const MOST_ABANDONED: usize = 200;

/// Whether the write may go. `origins` are the document's own site, then its top page's.
pub async fn rule(
    worker: &'static Worker,
    (tab, frame): (i32, i64),
    origins: &[Origin],
    held: HeldWrite,
) -> webext::Result<bool> {
    let (policy, write) =
        (worker.policy.get(), list::with_ledger(worker, tab, |ledger| ledger.note(&held.told, now())));
    if write.is_own_message() {
        return Ok(true);
    }
    if held.is_limited && !is_within_limit(worker, tab, origins, &write) {
        return Ok(false);
    }
    if write.is_let_through(&policy, origins) {
        list::with_ledger(worker, tab, |ledger| ledger.note_let_through(write.id));
    }
    let site = origins.iter().rev().max_by_key(|origin| policy.sites.get(origin).map(|site| site.sending));
    if let Some((actor, site)) =
        hold::actor(worker, tab).zip(site.cloned()).filter(|_| hold::applies(worker, tab, origins))
    {
        let call = worker.writes.of_tab(tab, |writes| writes.step.call.upgrade());
        let document = worker.documents.in_frame(tab, frame);
        let case =
            Case { worker, tab, document, actor, call, origins, site, held: &held, write: write.clone() };
        if let Err(refusal) = carry_out(&case).await {
            list::with_ledger(worker, tab, |ledger| ledger.stop(write.id, refusal));
            return Ok(false);
        }
    }
    // The user may have taken the tab just now, and the browser's rules go first.
    rules::let_pass(worker, tab, &write).await.map(|()| true)
}

/// Rules on an address that a tool is about to load by itself. Gives its write, if it is one. One that is the address
/// of a link in a tab joins that tab's writes.
pub async fn before_loading(
    context: &Context,
    url: &str,
    link_in: Option<i32>,
) -> Result<Option<Write>, Failure> {
    let here = current::session(context).and_then(|session| session.address);
    let is_write = write::has_token(url, here.is_some_and(|here| Origin::of(&here) == Origin::of(url)));
    let Some((actor, site)) = context.actor().zip(Origin::of(url)).filter(|_| is_write) else {
        return Ok(None);
    };
    let cause = Some(write::Cause { id: now() as u64, at: context.began, commits: true, is_users: false });
    let (channel, method, from, state) = (Channel::Load, "GET".into(), site.to_string(), WriteState::Unseen);
    let write = Write {
        id: now() as u64,
        revision: 1,
        channel,
        method,
        url: url.into(),
        from,
        cause,
        state,
        ..Write::default()
    };
    let held = HeldWrite { told: ToldWrite { write, ..ToldWrite::default() }, ..HeldWrite::default() };
    let write = Ledger::default().note(&held.told, now());
    let origins = std::slice::from_ref(&site);
    if context.worker.policy.get().sending(origins) == Sending::Ask {
        context.allow_long();
    }
    let (worker, call) = (context.worker, Some(context.running.clone()));
    let case = Case {
        worker,
        tab: NO_TAB,
        document: None,
        actor,
        call,
        origins,
        site: site.clone(),
        held: &held,
        write,
    };
    carry_out(&case).await.map_err(|refusal| refusal.unwrap_or_else(|| case.blocked()))?;
    link_in
        .into_iter()
        .for_each(|tab| _ = list::with_ledger(worker, tab, |ledger| ledger.note(&held.told, now())));
    Ok(Some(case.write))
}

/// The page has given up a write that it held, or has been left, so the user is not asked about it.
pub fn hear_abandoned(worker: &Worker, tab: i32, id: u64) {
    worker.writes.of_tab(tab, |writes| {
        writes.abandoned.push(id);
        writes.abandoned.drain(..writes.abandoned.len().saturating_sub(MOST_ABANDONED));
    });
    worker.waiters.wake_all();
}

/// It fails with the failure of the write's step, if that is to fail.
async fn carry_out(case: &Case<'_>) -> Result<(), Option<Failure>> {
    match case.ruling() {
        Ruling::Go => Ok(()),
        // The user's Sending setting has no part in this, so nothing is offered to be let through.
        ruling if case.actor.is_rehearsal => Err((ruling == Ruling::Block).then(|| case.blocked())),
        Ruling::Ask => case.ask().await.map_err(Some),
        Ruling::Drop => {
            offer_exemption(case).await;
            list::note_dropped(case.worker, case.tab, case.rule());
            Err(None)
        }
        Ruling::Block if case.write.channel == Channel::Synchronous => Err(Some(case.blocked().with_hint(
            "It is a synchronous request, which cannot wait for the Sending setting. Ask the user to do this step.",
        ))),
        Ruling::Block if case.worker.policy.get().sending(case.origins) == Sending::Ask => {
            Err(Some(case.blocked().and("The user said no.")))
        }
        Ruling::Block => {
            offer_exemption(case).await;
            // No call is left to fail for it.
            if case.tab != NO_TAB && case.worker.writes.of_tab(case.tab, |writes| writes.acting == 0) {
                list::note_dropped(case.worker, case.tab, case.rule());
            }
            Err(Some(case.blocked().with_hint(
                "It was not sent. The user has set Sending to never for this site, in the wu-browser popup. Tell them what is left to save.",
            )))
        }
    }
}

async fn offer_exemption(case: &Case<'_>) {
    let (worker, blocked) = (case.worker, BlockedWrite { origin: case.site.clone(), rule: case.exemption() });
    let is_news = worker.notices.update(|notices| notices.add_blocked(blocked));
    // A call's own entry tells of its write, and a page that polls would fill the log.
    if is_news
        && case.write.is_actions
        && case.tab != NO_TAB
        && worker.writes.of_tab(case.tab, |writes| writes.acting == 0)
    {
        case.record().close(Some(&case.blocked()), &Value::Null, worker.hear_logged()).await;
    }
    if is_news {
        worker.news.announce();
    }
}

/// Stops a recipe's run at a write that it was not recorded with.
fn is_within_limit(worker: &Worker, tab: i32, origins: &[Origin], write: &Write) -> bool {
    let limit = worker.writes.of_tab(tab, |writes| writes.limit.clone());
    let may_carry_edit =
        || write.cause.is_none() && list::with_ledger(worker, tab, |ledger| ledger.has_untraceable_edit());
    let applies =
        hold::actor(worker, tab).is_some_and(|actor| !actor.has_user || write.is_actions || may_carry_edit());
    let Some((limit, run)) = limit.filter(|_| applies) else { return true };
    let refusal = match limit.ruling(write, &worker.policy.get(), origins) {
        Ruling::Go => return true,
        Ruling::Drop => None,
        Ruling::Block | Ruling::Ask => Some(Failure::held_back(&write.request_line())),
    };
    let is_late = worker.writes.of_tab(tab, |writes| writes.acting == 0);
    run.upgrade()
        .zip(refusal.clone())
        .filter(|_| is_late)
        .into_iter()
        .for_each(|(run, refusal)| run.stop(refusal));
    list::with_ledger(worker, tab, |ledger| ledger.stop(write.id, refusal));
    false
}
