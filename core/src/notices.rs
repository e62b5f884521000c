//! What the popup offers to grant: the last refusal on each site, and what pages asked for.

use serde::{Deserialize, Serialize};

use crate::policy::{Policy, Sending};
use crate::{Origin, Permission};

const MOST: usize = 20;

/// Newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notices {
    pub refusals: Vec<Refusal>,
    pub requests: Vec<PageRequest>,
    #[serde(default)]
    pub blocked: Vec<BlockedWrite>,
}

/// A write that was stopped with no question, and that the user may want to let through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockedWrite {
    pub origin: Origin,
    pub rule: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub origin: Origin,
    /// None when the site itself is off.
    pub permission: Option<Permission>,
    pub action: String,
    pub caller: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageRequest {
    pub origin: Origin,
    pub permission: Permission,
}

impl Notices {
    pub fn add_refusal(&mut self, refusal: Refusal) {
        self.refusals.retain(|other| other.origin != refusal.origin);
        self.refusals.insert(0, refusal);
        self.refusals.truncate(MOST);
    }

    pub fn add_request(&mut self, request: PageRequest) {
        self.requests.retain(|other| *other != request);
        self.requests.insert(0, request);
        self.requests.truncate(MOST);
    }

    /// Whether it is news.
    pub fn add_blocked(&mut self, write: BlockedWrite) -> bool {
        let is_new = !self.blocked.contains(&write);
        self.blocked.retain(|other| *other != write);
        self.blocked.insert(0, write);
        self.blocked.truncate(MOST);
        is_new
    }

    pub fn dismiss(&mut self, origin: &Origin) {
        self.blocked.retain(|write| write.origin != *origin);
        self.refusals.retain(|refusal| refusal.origin != *origin);
        self.requests.retain(|request| request.origin != *origin);
    }

    /// Forgets what has been granted since, and gives what a switch would still mend.
    pub fn open(&mut self, policy: &Policy) -> Self {
        let is_granted = |origin, permission: Option<Permission>| {
            let site = policy.sites.get(&origin);
            site.is_some_and(|site| permission.is_none_or(|permission| site.permissions.has(permission)))
        };
        self.refusals.retain(|refusal| !is_granted(refusal.origin.clone(), refusal.permission));
        self.requests.retain(|request| !is_granted(request.origin.clone(), Some(request.permission)));
        self.blocked.retain(|write| {
            policy
                .sites
                .get(&write.origin)
                .is_some_and(|site| site.sending != Sending::Allow && !site.let_through.contains(&write.rule))
        });
        let mut open = self.clone();
        open.requests.retain(|request| policy.sites.contains_key(&request.origin));
        open
    }
}
