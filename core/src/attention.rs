//! Tracks which tab each client is attending to, and the notices and files that it has missed there.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::{Origin, limits};

const NOTICES_KEPT: usize = 100;
const MOST_MISSED: usize = 5;

/// All times here are in milliseconds.
#[derive(Default)]
pub struct Attention {
    /// Each session's current tab, and the time of its last call.
    sessions: BTreeMap<String, (i32, f64)>,
    /// The number of the last notice that had come when a session's last call on a tab ended.
    told: BTreeMap<(String, i32), u64>,
    notices: VecDeque<Notice>,
    last_number: u64,
    /// The sessions that have yet to hear of a file that was left to the browser.
    left_files: BTreeSet<String>,
}

struct Notice {
    number: u64,
    tab: i32,
    /// The ref letters of the notice's document, and its key within that document.
    id: (String, u32),
    origin: Origin,
    text: String,
    is_gone: bool,
}

impl Attention {
    /// Notes a session's call on its current tab. Returns the tab that the session has left, if it moved.
    pub fn attend(&mut self, session: &str, tab: i32, now: f64) -> Option<i32> {
        self.sessions.retain(|other, (_, called)| other == session || now - *called < limits::ATTENTION_MS);
        self.told.retain(|(other, _), _| self.sessions.contains_key(other));
        self.left_files.retain(|other| self.sessions.contains_key(other));
        self.told.entry((session.into(), tab)).or_insert(self.last_number);
        self.sessions.insert(session.into(), (tab, now)).map(|(left, _)| left).filter(|left| *left != tab)
    }

    /// Forgets the session, and returns the tab that it has left.
    pub fn leave(&mut self, session: &str) -> Option<i32> {
        self.sessions.remove(session).map(|(tab, _)| tab)
    }

    /// Until when the tab acts as if it were in front, or 0 if it is no client's current tab.
    pub fn until(&self, tab: i32) -> f64 {
        let calls = self.sessions.values().filter(|(other, _)| *other == tab);
        calls.map(|(_, called)| called + limits::ATTENTION_MS).fold(0.0, f64::max)
    }

    pub fn notice_came(&mut self, tab: i32, id: (String, u32), origin: Origin, text: String) {
        self.last_number += 1;
        self.notices.push_back(Notice { number: self.last_number, tab, id, origin, text, is_gone: false });
        self.notices.drain(..self.notices.len().saturating_sub(NOTICES_KEPT));
    }

    /// Marks a notice as gone. With no key, it marks all the notices of the document.
    pub fn notice_went(&mut self, document: &str, key: Option<u32>) {
        let is_meant =
            |(letters, own): &(String, u32)| letters == document && key.is_none_or(|key| key == *own);
        self.notices
            .iter_mut()
            .filter(|notice| is_meant(&notice.id))
            .for_each(|notice| notice.is_gone = true);
    }

    /// A page has offered a file while no action was there to take it.
    pub fn file_was_left(&mut self, tab: i32) {
        let attending = self.sessions.iter().filter(|(_, (current, _))| *current == tab);
        self.left_files.extend(attending.map(|(session, _)| session.clone()));
    }

    /// Whether that has happened since the session last asked.
    pub fn take_left_file(&mut self, session: &str) -> bool {
        self.left_files.remove(session)
    }

    /// Takes the latest notices that came and went since the session last asked, on the sites that are on.
    pub fn take_missed(&mut self, session: &str, tab: i32, is_on: impl Fn(&Origin) -> bool) -> Vec<String> {
        let told = self.told.insert((session.into(), tab), self.last_number).unwrap_or(self.last_number);
        let mut missed = Vec::new();
        for notice in self.notices.iter().filter(|notice| notice.tab == tab && notice.number > told) {
            if notice.is_gone && is_on(&notice.origin) && !missed.contains(&notice.text) {
                missed.push(notice.text.clone());
            }
        }
        missed.split_off(missed.len().saturating_sub(MOST_MISSED))
    }
}
