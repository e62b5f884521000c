//! Each tab's list of writes: what comes into it from pages, and what steps are told of it.

use std::rc::Rc;

use serde_json::{Value, json};
use wu_core::audit::SEND_ACTION;
use wu_core::edit::{self, Edit};
use wu_core::matching::without_label_mark;
use wu_core::named::NamedElement;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::evidence;
use wu_core::recipe::recording::Recording;
use wu_core::result::{Account, Effects};
use wu_core::sending::{Hold, Ruling, WriteLimit};
use wu_core::wire::framing;
use wu_core::wire::json_text::JsonText;
use wu_core::write::ledger::{Landing, Ledger, ToldWrite};
use wu_core::write::{Channel, Fate, Write, WriteState};
use wu_core::{Failure, Origin, Tool, ToolCall, step, text};

use super::hold;
use crate::audit::record::Record;
use crate::context::Context;
use crate::job::Job;
use crate::state::documents::{Document, TOP_FRAME};
use crate::state::writes::{Actor, Author, Dropped, LastStep, author_of};
use crate::waiting::{self, now};
use crate::worker::Worker;

const POLL_MS: f64 = 50.0;
const MOST_DROPPED: usize = 100;
const MOST_AUTHORS: usize = 50;

/// It marks a step as acting in a tab, for as long as it lives.
pub struct Acting {
    worker: &'static Worker,
    pub tab: i32,
    began: f64,
    refused_edits: Vec<Edit>,
}

impl Acting {
    pub fn begin(context: &Context, tab: i32, began: f64, call: &ToolCall) -> Self {
        let refused_edits = context.worker.writes.of_tab(tab, |writes| {
            if writes.acting == 0 {
                writes.acting_since = began;
            }
            writes.acting += 1;
            let mut entered = step::entered(call);
            if call.tool() != Tool::Type {
                // A write may carry the label that was chosen, and never its mark.
                entered.iter_mut().for_each(|value| *value = without_label_mark(value).into());
            }
            if let Some((session, actor)) = context.session().zip(context.actor()) {
                let entered = entered.iter().map(|value| text::fingerprint(&[value])).collect();
                writes.authors.insert(0, Author { began, session: session.into(), actor, entered });
                writes.authors.truncate(MOST_AUTHORS);
            }
            writes.step = LastStep {
                began,
                call: Rc::downgrade(&context.running),
                tool: Some(call.tool()),
                rows: context.terms.rows.clone(),
                target: None,
            };
            if [Tool::Click, Tool::Press, Tool::Navigate, Tool::PageCall].contains(&call.tool()) {
                writes.ledger.edits.last_press = began;
            }
            writes.ledger.enter(entered);
            writes.ledger.edits.refused()
        });
        Self { worker: context.worker, tab, began, refused_edits }
    }

    /// A step that has `sent` a save also gets the edits whose own save did not go, since the log shows those as not saved.
    pub fn edits(&self, sent: &[Write]) -> Vec<Edit> {
        with_ledger(self.worker, self.tab, |ledger| {
            let is_saved = |edit: &&Edit| sent.iter().any(|write| ledger.is_saved_by(edit, write));
            edit::merged(self.refused_edits.iter().filter(is_saved).chain(&ledger.edits.since(self.began)))
        })
    }

    /// Gives the writes that the step has sent, and why it fails if one that it pressed for did not go.
    pub fn conclude(&self, origins: &[Origin]) -> (Vec<Write>, Option<Failure>) {
        let policy = self.worker.policy.get();
        with_ledger(self.worker, self.tab, |ledger| {
            let mut writes = ledger.of_actions(self.began);
            ledger.take_untold(|write| write.began() >= self.began);
            let is_lost = |write: &&Write| {
                write.state == WriteState::Held
                    && write.ruling(&policy, origins, Hold::default()) != Ruling::Drop
                    && write.commits()
            };
            let lost = writes.iter().find(is_lost).map(|write| {
                let failure = Failure::sending_blocked(&write.request_line())
                    .and("Its page was left, or the call ended, before it could be let go.");
                Failure { is_unanswered: true, ..failure }
            });
            writes.retain(Write::went);
            (writes, ledger.refusal(self.began).or(lost))
        })
    }
}

impl Drop for Acting {
    fn drop(&mut self) {
        self.worker.writes.of_tab(self.tab, |writes| {
            (writes.acting, writes.last_acted) = (writes.acting.saturating_sub(1), now())
        });
    }
}

/// Input in one frame lifts a stopped row's seal from all of them, since a frame's button may save through its parent.
pub fn note_target(worker: &Worker, tab: i32, named: NamedElement) {
    worker.writes.of_tab(tab, |writes| {
        writes.step.target = Some(named);
        let only_moves = matches!(writes.step.tool, Some(Tool::Scroll | Tool::Hover | Tool::Extract));
        let is_clients = writes.authors.first().is_some_and(|author| author.began == writes.step.began);
        let gives_input = writes.acting > 0 && is_clients && !only_moves;
        writes.limit.take_if(|(limit, _)| gives_input && matches!(limit, WriteLimit::Sealed));
    });
}

/// What is typed into a secret field is a known secret from then on.
pub fn note_secret(worker: &Worker, document: &Document, value: &str) {
    document.origin.iter().for_each(|origin| worker.change_secrets(|known| known.add(origin, value)));
}

pub fn note_edit(worker: &Worker, document: &Document, edit: Edit) {
    edit.field
        .values
        .iter()
        .filter(|_| edit.field.shows.is_secret())
        .for_each(|value| note_secret(worker, document, value));
    with_ledger(worker, document.tab, |ledger| {
        ledger.note_set(&edit.reference, &edit.field);
        ledger.edits.note(edit, now())
    });
}

pub fn with_ledger<T>(worker: &Worker, tab: i32, change: impl FnOnce(&mut Ledger) -> T) -> T {
    worker.writes.of_tab(tab, |writes| change(&mut writes.ledger))
}

/// The writes of the actions in these tabs that began at `since` or later.
pub fn of_actions(worker: &Worker, tabs: &[i32], since: f64) -> Vec<Write> {
    let mut writes: Vec<_> =
        tabs.iter().flat_map(|tab| with_ledger(worker, *tab, |ledger| ledger.of_actions(since))).collect();
    writes.sort_by(|one, other| one.at.total_cmp(&other.at));
    writes
}

/// The same for a recipe's row. An autosave of a short value is known only by being like the recording's.
pub fn of_row(worker: &Worker, recipe: &Recipe, tabs: &[i32], since: f64) -> Vec<Write> {
    let unclaimed =
        tabs.iter().flat_map(|tab| with_ledger(worker, *tab, |ledger| ledger.with_short_values(since)));
    let mut writes = of_actions(worker, tabs, since);
    writes.extend(unclaimed.filter(|write| evidence::is_autosave(recipe, write)));
    writes
}

/// Gives a recording its tabs' writes, once the page has had the time to send a save that is late.
pub async fn complete(worker: &Worker, recording: &mut Recording, tabs: &[i32]) {
    loop {
        recording.note_writes(of_actions(worker, tabs, recording.began));
        if !recording.may_yet_save(now()) {
            return;
        }
        waiting::sleep(POLL_MS).await;
    }
}

/// Takes in the shim's news of a write. A page can send anything in its place, and only misleads about itself by that.
pub fn hear(worker: &'static Worker, tab: i32, site: Option<&Origin>, told: &JsonText) {
    let Ok(told) = framing::parse::<ToldWrite>(told.0.as_bytes()) else { return };
    let (was_pending, is_late, author, write) = worker.writes.of_tab(tab, |writes| {
        let was_pending = writes.ledger.get(told.write.id).is_none_or(|write| write.fate() == Fate::Pending);
        let mut write = writes.ledger.note(&told, now());
        let author = author_of(&writes.authors, &write);
        let is_anothers =
            |author: &&Author| writes.authors.first().is_some_and(|last| last.session != author.session);
        if let Some(author) = author.filter(is_anothers) {
            writes.ledger.note_entered_at(write.id, author.began);
            write.entered_at = Some(author.began);
        }
        // A step logs only the writes that began with it or later.
        let is_late = writes.acting == 0 || write.began() < writes.acting_since;
        (was_pending, is_late, author.map(|author| author.actor.clone()), write)
    });
    worker.waiters.wake_all();
    let Some(actor) = hold::actor(worker, tab).filter(|_| is_late) else { return };
    if was_pending
        && write.is_actions
        && write.went()
        && write.fate() != Fate::Pending
        && write.channel != Channel::Socket
    {
        let mut record = record(worker, tab, author.as_ref().unwrap_or(&actor), site, &write);
        (record.entry.sent, record.entry.answer) =
            (vec![write.line()], Account::of(std::slice::from_ref(&write)));
        worker.spawn("log a late write", async {
            record.close(None, &Value::Null, worker.hear_logged()).await;
            Ok(())
        });
    }
    if actor.has_user {
        worker.spawn("give a tab back to the user", hold::end_if_done(worker, tab));
    }
}

/// Ends the loads that began at `since` or later with the page that has answered them.
pub fn land(worker: &Worker, tab: i32, since: f64, landing: Option<&JsonText>) {
    match landing.and_then(|landing| framing::parse::<Landing>(landing.0.as_bytes()).ok()) {
        Some(landing) => with_ledger(worker, tab, |ledger| ledger.land(since, &landing)),
        None => with_ledger(worker, tab, |ledger| ledger.end_loads(since, WriteState::Unseen)),
    }
}

/// Adds what the caller has not been told yet: its earlier calls' late writes, and the operations that were dropped.
pub fn add_news(job: &Job, tab: i32, effects: &mut Effects) {
    job.worker.writes.of_tab(tab, |writes| {
        // A step that is still acting will tell of its own.
        let is_idle = writes.acting == 0;
        let is_own = |write: &Write| {
            author_of(&writes.authors, write).is_none_or(|author| job.session() == Some(&author.session))
        };
        effects.late.extend(writes.ledger.take_untold(|write| is_idle && is_own(write)));
        let Some(session) = job.session() else { return };
        let first_step =
            writes.authors.iter().rfind(|author| author.session == session).map(|author| author.began);
        for dropped in &mut writes.dropped {
            let told = dropped.told.iter().position(|(other, _)| other == session);
            // Each drop after a script's input may be its save, however often that operation was dropped before.
            let is_news = match (told, job.script) {
                (Some(told), Some(_)) => dropped.at > dropped.told[told].1,
                (None, Some(_)) => first_step.is_none_or(|began| dropped.at >= began),
                (told, None) => told.is_none(),
            };
            if is_news {
                effects.held.push(dropped.operation.clone());
                dropped.told.retain(|(other, _)| other != session);
                dropped.told.insert(0, (session.into(), dropped.at));
                dropped.told.truncate(MOST_AUTHORS);
            }
        }
    });
}

pub(super) fn note_dropped(worker: &Worker, tab: i32, operation: String) {
    worker.writes.of_tab(tab, |writes| {
        writes.dropped.retain(|known| !(known.is_of_left_page && known.operation == operation));
        let has_room = writes.dropped.len() < MOST_DROPPED;
        match writes.dropped.iter_mut().find(|known| known.operation == operation) {
            Some(known) => known.at = now(),
            None if has_room => writes.dropped.push(Dropped {
                operation,
                at: now(),
                is_of_left_page: false,
                told: Vec::new(),
            }),
            None => {}
        }
    });
}

/// The news, as lines for a result that is text.
pub fn news_lines(job: &Job, tab: i32) -> Vec<String> {
    let mut effects = Effects::default();
    add_news(job, tab, &mut effects);
    let lists = [("sent", effects.late_lines().collect()), ("held", effects.held)].into_iter();
    lists
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| format!("{name}: {}", json!(list)))
        .collect()
}

/// The log's entry for a write by itself.
pub(super) fn record(
    worker: &'static Worker,
    tab: i32,
    actor: &Actor,
    site: Option<&Origin>,
    write: &Write,
) -> Record {
    let mut record =
        Record::new(&worker.log, &actor.caller, SEND_ACTION, json!({ "write": write.request_line() }));
    (record.entry.origin, record.entry.tab, record.entry.run) =
        (site.map(Origin::to_string), Some(tab), Some(actor.run.clone()));
    record.entry.page = worker.documents.in_frame(tab, TOP_FRAME).and_then(|page| page.known_title());
    record
}
