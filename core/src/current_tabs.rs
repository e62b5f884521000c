//! Each client's current tab.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A client never says that it has gone for good, so the longest unused are forgotten.
const MOST_SESSIONS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CurrentTabs {
    /// The one last set is last.
    sessions: Vec<Session>,
    /// The browser forgets a tab's opener as soon as the user moves on.
    openers: BTreeMap<i32, i32>,
    former_ids: BTreeMap<i32, i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    id: String,
    /// None once it has closed, with no opener to take its place.
    pub tab: Option<i32>,
    /// The tab's last address on a site that was on.
    pub address: Option<String>,
    /// The one before that.
    pub earlier_address: Option<String>,
}

impl CurrentTabs {
    /// None for a client that has had no tab yet.
    pub fn session(&self, id: &str) -> Option<&Session> {
        self.sessions.iter().find(|session| session.id == id)
    }

    pub fn set(&mut self, session: &str, tab: i32, address: Option<String>) {
        self.sessions.retain(|other| other.id != session);
        self.sessions.drain(..self.sessions.len().saturating_sub(MOST_SESSIONS));
        self.sessions.push(Session { id: session.into(), tab: Some(tab), address, earlier_address: None });
    }

    pub fn has_opener(&self, tab: i32) -> bool {
        self.openers.contains_key(&tab)
    }

    pub fn set_opener(&mut self, tab: i32, opener: i32) {
        self.openers.insert(tab, opener);
    }

    /// The tab has moved to an address on a site that is on.
    pub fn note_address(&mut self, tab: i32, address: &str) {
        let sessions = self.sessions.iter_mut().filter(|session| session.tab == Some(tab));
        for session in sessions.filter(|session| session.address.as_deref() != Some(address)) {
            session.earlier_address = session.address.replace(address.into());
        }
    }

    /// The browser has given a tab a new id, as it does when it discards one.
    pub fn rename(&mut self, old: i32, new: i32) {
        let renamed = |tab: i32| if tab == old { new } else { tab };
        self.sessions.iter_mut().for_each(|session| session.tab = session.tab.map(renamed));
        self.openers = self.openers.iter().map(|(tab, opener)| (renamed(*tab), renamed(*opener))).collect();
        self.former_ids.values_mut().for_each(|tab| *tab = renamed(*tab));
        self.former_ids.insert(old, new);
    }

    /// The id that a tab has now.
    pub fn present_id(&self, id: i32) -> i32 {
        self.former_ids.get(&id).copied().unwrap_or(id)
    }

    /// The tab has closed: its opener takes its place.
    pub fn forget(&mut self, tab: i32) {
        let opener = self.openers.remove(&tab);
        self.openers.retain(|_, other| *other != tab);
        self.former_ids.retain(|_, other| *other != tab);
        for session in self.sessions.iter_mut().filter(|session| session.tab == Some(tab)) {
            (session.tab, session.address, session.earlier_address) = (opener, None, None);
        }
    }
}
