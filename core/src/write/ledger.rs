//! One tab's writes, and what was entered in its page. It decides whose each write is.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::answer::{Answer, Reply, Shown};
use super::content::{self, Carrier, Content};
use super::edits::Edits;
use super::fields::SetFields;
use super::{Channel, Fate, Write, WriteState};
use crate::Failure;
use crate::edit::{Edit, PageField};

const MOST_WRITES: usize = 500;
const MOST_ENTERED: usize = 200;
const MOST_NAMES: usize = 300;
/// A write is searched for the ids that this many before it were answered with.
const REFERRED_WRITES: usize = 50;

/// What the shim tells of a write. It leaves out what it has told before.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ToldWrite {
    pub write: Write,
    pub content: Option<Content>,
    /// The page as the write left it, where the answer may be a page.
    pub before: Option<Shown>,
    pub reply: Option<Reply>,
}

/// The page that has answered a form's post, as its shim tells it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Landing {
    pub url: String,
    /// It is 0 where the browser does not tell it.
    pub status: u16,
    pub was_redirected: bool,
    pub shown: Shown,
}

#[derive(Debug, Default)]
pub struct Ledger {
    entries: Vec<Entry>,
    /// The values that were entered in the page, each with whether a press has saved it since.
    entered: Vec<(String, bool)>,
    /// Those that are too short to tell whose a write is.
    entered_short: Vec<String>,
    /// The operations of the page's actions that were not let go.
    refused: Vec<String>,
    pub edits: Edits,
    set_fields: SetFields,
}

#[derive(Debug, Default)]
struct Entry {
    write: Write,
    names: Vec<String>,
    before: Option<Shown>,
    /// Why its step fails for it.
    refusal: Option<Failure>,
    /// Its line as a caller was last told it.
    told: String,
}

impl Ledger {
    pub fn enter(&mut self, values: impl IntoIterator<Item = String>) {
        for value in values {
            if content::is_telling(&value) {
                self.entered.retain(|(earlier, _)| *earlier != value);
                self.entered.push((value, false));
            } else if !value.trim().is_empty() && !self.entered_short.contains(&value) {
                self.entered_short.push(value);
            }
        }
        self.entered_short.drain(..self.entered_short.len().saturating_sub(MOST_ENTERED));
        self.entered.drain(..self.entered.len().saturating_sub(MOST_ENTERED));
    }

    /// A choice may set a write off before the page has told of that choice.
    pub fn note_set(&mut self, reference: &str, field: &PageField) {
        self.set_fields.note(reference, field);
        let since_press = self.entries.iter_mut().rev().take_while(|entry| !entry.write.commits());
        for Entry { write, .. } in since_press.filter(|entry| entry.names.contains(&field.name)) {
            if !field.name.is_empty() && !write.fields.kept.contains(&field.name) {
                write.fields.kept.push(field.name.clone());
            }
        }
    }

    /// The page is gone, and what was entered in it with it.
    pub fn leave_page(&mut self) {
        (self.entered, self.entered_short, self.refused, self.set_fields) = Default::default();
        // A form that has been posted may come back with its edits, as after a preview.
        if self.loads(0.0).next().is_none() {
            self.edits.settle(None, |_| true);
        }
    }

    /// Whether a write that went is the second try of the save that this edit was refused in.
    pub fn is_saved_by(&self, edit: &Edit, write: &Write) -> bool {
        let has_name = |entry: &Entry| {
            entry.write.id == write.id
                && !edit.field.name.is_empty()
                && entry.names.contains(&edit.field.name)
        };
        let is_second_try = |entry: &Entry| {
            let earlier = &entry.write;
            let was_refused = earlier.fate() != Fate::Accepted || earlier.answer.is_rejected;
            was_refused && earlier.id != write.id && earlier.operation == write.operation
        };
        write.commits()
            && (edit.field.values.iter().any(|value| write.carried.contains(value))
                || self.entries.iter().any(|entry| has_name(entry) || is_second_try(entry)))
    }

    /// Whether an edit is pending that no write can be seen to carry, such as a tick.
    pub fn has_untraceable_edit(&self) -> bool {
        let is_traced = |value: &String| self.entered.iter().any(|(entered, _)| value.contains(entered));
        self.edits.pending().iter().any(|edit| !edit.field.values.iter().any(is_traced))
    }

    /// Whether the page holds something of an agent's that was refused, or never asked about.
    pub fn has_unsaved(&self) -> bool {
        !self.refused.is_empty()
            || self.has_untraceable_edit()
            || self.entered.iter().any(|(_, is_saved)| !is_saved)
    }

    pub fn has_refused(&self, operation: &str) -> bool {
        self.refused.iter().any(|refused| refused == operation)
    }

    /// Takes in news of a write, and gives the write as it now stands.
    pub fn note(&mut self, told: &ToldWrite, now: f64) -> Write {
        let place = self.entries.iter().rposition(|entry| entry.write.id == told.write.id);
        let place = place.unwrap_or_else(|| self.add(&told.write, now));
        let (earlier, later) = self.entries.split_at_mut(place);
        let Entry { write, names, before, .. } = &mut later[0];
        if let Some(content) = &told.content {
            let values = write.read(content);
            let is_sought = !self.entered.is_empty() || !self.entered_short.is_empty();
            let carrier = Carrier::of(values.iter().filter(|_| is_sought).map(|(_, value)| value.as_str()));
            write.carried_short =
                self.entered_short.iter().filter(|value| carrier.carries(value)).cloned().collect();
            write.fields = self.set_fields.in_write(&values);
            write.digest = content::digest(&values);
            for (value, is_saved) in self.entered.iter().filter(|(value, _)| carrier.carries(value)) {
                write.is_actions |= !is_saved && write.cause.is_none();
                write.carried.extend((!write.carried.contains(value)).then(|| value.clone()));
            }
            // A body that is too long to search may carry any of them.
            write.is_actions |= content.is_too_long()
                && write.cause.is_none()
                && self.entered.iter().any(|(_, is_saved)| !is_saved);
            for answer in earlier.iter_mut().rev().take(REFERRED_WRITES).map(|entry| &mut entry.write.answer)
            {
                answer.is_referred_to |=
                    answer.id.as_ref().is_some_and(|id| values.iter().any(|(_, value)| value == id));
            }
            // A name that stands twice has two values, since an address may repeat one of its form's fields.
            let distinct: BTreeSet<_> = values.into_iter().take(MOST_NAMES).collect();
            let fingerprint = |(name, value): &(String, String)| {
                let is_id = name.to_lowercase().trim_end_matches(']').ends_with("id");
                crate::text::fingerprint(&[name.as_str(), if is_id { value } else { "" }])
            };
            write.names = distinct.iter().map(fingerprint).collect();
            *names = distinct.into_iter().map(|(name, _)| name).collect();
        }
        *before = told.before.clone().or(before.take());
        // The loader's word of a held write may come after the content script's word of its end.
        if told.write.revision > write.revision {
            let Write { revision, state, status, redirected_to, .. } = told.write.clone();
            (write.revision, write.state, write.status, write.redirected_to) =
                (revision, state, status, redirected_to);
            if let Some(reply) = &told.reply {
                write.answer = Answer::of(reply, before.take().as_ref(), names);
            }
        }
        let write = write.clone();
        if write.commits()
            && write.fate() == Fate::Accepted
            && !write.answer.form_is_back
            && !write.only_reads
            && !write.is_exempt
        {
            self.entered.iter_mut().for_each(|(value, is_saved)| *is_saved |= write.carried.contains(value));
            // A text that it did not carry is left for a later save.
            let unsaved: Vec<_> = self
                .entered
                .iter()
                .filter(|(_, is_saved)| !is_saved)
                .map(|(value, _)| value.clone())
                .collect();
            let waits = |text: &str| unsaved.iter().any(|value| text.contains(value));
            let has_stored = write.plainly_stores() || write.has_sign_of_storing();
            self.edits.settle((!has_stored).then_some(&write.operation), |noted| {
                noted.at <= write.at && !noted.edit.field.shows.text().is_some_and(waits)
            });
        }
        write
    }

    /// The page's own writes are the first to make room.
    fn add(&mut self, told: &Write, now: f64) -> usize {
        if self.entries.len() >= MOST_WRITES {
            let spare = self.entries.iter().take(MOST_WRITES / 2).position(|entry| !entry.write.is_actions);
            self.entries.remove(spare.unwrap_or_default());
        }
        let Write { id, channel, method, url, from, cause, button, .. } = told.clone();
        let is_actions = cause.is_some_and(|cause| !cause.is_users);
        let mut write =
            Write { id, channel, method, url, from, cause, button, is_actions, at: now, ..Write::default() };
        write.read(&Content::default());
        self.entries.push(Entry { write, ..Entry::default() });
        self.entries.len() - 1
    }

    pub fn get(&self, id: u64) -> Option<&Write> {
        self.entries.iter().rev().map(|entry| &entry.write).find(|write| write.id == id)
    }

    pub fn note_entered_at(&mut self, id: u64, time: f64) {
        let own = self.entries.iter_mut().filter(|entry| entry.write.id == id);
        own.for_each(|entry| entry.write.entered_at = Some(time));
    }

    pub fn note_let_through(&mut self, id: u64) {
        self.entries
            .iter_mut()
            .filter(|entry| entry.write.id == id)
            .for_each(|entry| entry.write.is_exempt = true);
    }

    /// The write does not go. With a `refusal`, its step fails for that.
    pub fn stop(&mut self, id: u64, refusal: Option<Failure>) {
        if self.get(id).is_some_and(Write::commits) {
            self.edits.note_refusal();
        }
        if let Some(entry) = self.entries.iter_mut().rfind(|entry| entry.write.id == id) {
            // Earlier messages on a socket may have gone.
            if entry.write.state == WriteState::Held {
                entry.write.state = WriteState::Unsent;
            }
            entry.refusal = entry.refusal.take().or(refusal);
            if entry.write.is_actions
                && entry.write.channel != Channel::Beacon
                && !self.refused.contains(&entry.write.operation)
            {
                self.refused.push(entry.write.operation.clone());
                self.refused.drain(..self.refused.len().saturating_sub(MOST_ENTERED));
            }
        }
    }

    /// Ends the loads that began at `since` or later with the page that has answered them.
    pub fn land(&mut self, since: f64, landing: &Landing) {
        let mut is_form_back = false;
        for Entry { write, names, before, .. } in self.loads(since) {
            let is_elsewhere = write.as_seen_from_page(&landing.url) != write.address();
            write.redirected_to = (landing.was_redirected || is_elsewhere).then(|| landing.url.clone());
            write.state = if landing.status > 0 { WriteState::Answered } else { WriteState::Unseen };
            write.status = landing.status;
            let reply =
                Reply { kind: "text/html".into(), bodies: Vec::new(), shown: Some(landing.shown.clone()) };
            write.answer = Answer::of(&reply, before.take().as_ref(), names);
            is_form_back |= write.answer.form_is_back && write.redirected_to.is_none();
        }
        self.edits.settle(None, |_| !is_form_back);
    }

    /// The same where no page that can be read has answered them.
    pub fn end_loads(&mut self, since: f64, state: WriteState) {
        self.loads(since).for_each(|entry| (entry.write.state, entry.before) = (state, None));
    }

    fn loads(&mut self, since: f64) -> impl Iterator<Item = &mut Entry> {
        self.entries
            .iter_mut()
            .filter(move |entry| entry.write.state == WriteState::Loading && entry.write.at >= since)
    }

    /// The page has shown an error after the presses of the step that began at `since`.
    pub fn note_rejection(&mut self, since: f64) {
        self.edits.note_refusal();
        let own =
            self.entries.iter_mut().filter(|entry| entry.write.commits() && entry.write.began() >= since);
        own.for_each(|entry| entry.write.answer.is_rejected = true);
    }

    /// The writes of the actions that began at `since` or later, whether they went or not.
    pub fn of_actions(&self, since: f64) -> Vec<Write> {
        self.since(since).map(|entry| entry.write.clone()).collect()
    }

    /// The writes since then that the page began by itself, and that may carry a short value which was entered.
    pub fn with_short_values(&self, since: f64) -> Vec<Write> {
        let is_meant = |write: &&Write| {
            !write.is_actions && write.cause.is_none() && write.at >= since && !write.carried_short.is_empty()
        };
        self.entries.iter().map(|entry| &entry.write).filter(is_meant).cloned().collect()
    }

    fn since(&self, since: f64) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.write.is_actions && entry.write.began() >= since)
    }

    /// Why the first write that the step's own action caused, and that did not go, fails it. A form's refresh does not
    /// fail a step whose save went.
    pub fn refusal(&self, since: f64) -> Option<Failure> {
        let has_saved = self.since(since).any(|entry| entry.write.commits() && entry.write.went());
        let matters = |entry: &&Entry| entry.write.commits() || (entry.write.cause.is_some() && !has_saved);
        self.since(since).filter(matters).find_map(|entry| entry.refusal.clone())
    }

    /// Gives the actions' writes that have gone or ended since a caller was last told, of those that `is_told` picks.
    pub fn take_untold(&mut self, is_told: impl Fn(&Write) -> bool) -> Vec<Write> {
        let is_news = |entry: &&mut Entry| {
            entry.write.is_actions
                && entry.write.went()
                && is_told(&entry.write)
                && entry.told != entry.write.line()
        };
        let tell = |entry: &mut Entry| {
            entry.told = entry.write.line();
            entry.write.clone()
        };
        self.entries.iter_mut().filter(is_news).map(tell).collect()
    }
}
