//! Each client's current tab.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A client never says that it has gone for good, so the oldest of those that are not connected are forgotten.
const MOST_SESSIONS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CurrentTabs {
    /// The one last set is last.
    sessions: Vec<Session>,
    /// The browser forgets a tab's opener as soon as the user moves on.
    openers: BTreeMap<i32, i32>,
    former_ids: BTreeMap<i32, i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    id: String,
    /// None once it has closed, with no opener to take its place.
    pub tab: Option<i32>,
    /// The tab's last address on a site that was on.
    pub address: Option<String>,
    /// The one before that.
    pub earlier_address: Option<String>,
    /// Its tab was in an earlier run of the browser.
    pub has_lost_tab: bool,
    /// If that ever was so, the ids that it has been told since. Firefox gives the old ones to other tabs.
    new_ids: Option<Vec<i32>>,
}

impl CurrentTabs {
    /// None for a client that has had no tab yet.
    pub fn session(&self, id: &str) -> Option<&Session> {
        self.sessions.iter().find(|session| session.id == id)
    }

    pub fn set(&mut self, session: &str, tab: i32, address: Option<String>) {
        let mut new_ids = self.session(session).and_then(|own| own.new_ids.clone());
        if let Some(ids) = new_ids.as_mut().filter(|ids| !ids.contains(&tab)) {
            ids.push(tab);
        }
        self.sessions.retain(|other| other.id != session);
        self.sessions.push(Session {
            id: session.into(),
            tab: Some(tab),
            address,
            new_ids,
            ..Session::default()
        });
    }

    /// A client that is not known here has had a tab. It must not take the active one for it, which may show another record.
    pub fn note_lost(&mut self, session: &str) {
        self.sessions.push(Session {
            id: session.into(),
            has_lost_tab: true,
            new_ids: Some(Vec::new()),
            ..Session::default()
        });
    }

    pub fn note_listed(&mut self, session: &str, tabs: &[i32]) {
        let own = self.sessions.iter_mut().filter(|own| own.id == session);
        for ids in own.flat_map(|own| &mut own.new_ids) {
            ids.retain(|id| !tabs.contains(id));
            ids.extend(tabs);
        }
    }

    /// Whether the client can know this id only from before a restart. It is told of the tabs that its own open.
    pub fn may_be_old(&self, session: &str, tab: i32) -> bool {
        let (tab, new_ids) =
            (self.present_id(tab), self.session(session).and_then(|own| own.new_ids.as_ref()));
        new_ids.is_some_and(|ids| {
            !ids.contains(&tab) && self.openers.get(&tab).is_none_or(|opener| !ids.contains(opener))
        })
    }

    pub fn forget_oldest(&mut self, is_connected: impl Fn(&str) -> bool) {
        let spare = self.sessions.len().saturating_sub(MOST_SESSIONS);
        self.sessions.extract_if(.., |session| !is_connected(&session.id)).take(spare).for_each(drop);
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
        self.sessions
            .iter_mut()
            .flat_map(|session| &mut session.new_ids)
            .flatten()
            .for_each(|tab| *tab = renamed(*tab));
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
        self.sessions
            .iter_mut()
            .flat_map(|session| &mut session.new_ids)
            .for_each(|ids| ids.retain(|id| *id != tab));
        self.former_ids.retain(|_, other| *other != tab);
        for session in self.sessions.iter_mut().filter(|session| session.tab == Some(tab)) {
            (session.tab, session.address, session.earlier_address) = (opener, None, None);
        }
    }
}
