//! What becomes of a write that a page holds.

use serde::Deserialize;

use crate::Origin;
use crate::policy::{Policy, Sending};
use crate::write::ledger::ToldWrite;
use crate::write::{Channel, Write};

/// A write that waits for the worker's ruling, with what the ruling needs to know of its page.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HeldWrite {
    pub told: ToldWrite,
    /// Whether the page's last call was a recipe's step, which may send only what it was recorded with.
    pub is_limited: bool,
    /// Whether the user has edited a field of the page since the last call.
    pub has_user_edited: bool,
    /// The page's fields that may be secret: every `type` and `autocomplete` that each has had, and its value.
    pub typed: Vec<(String, String)>,
}

/// How things stand in a tab that an agent has, or has had.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hold {
    /// The user has given input since the agent last did.
    pub has_user: bool,
    /// The write may carry something of the agent's that cannot be seen in it: this page has been refused its operation
    /// before, or holds a tick or a choice that nobody was asked about.
    pub is_suspect: bool,
    /// The user's answer about an earlier write of the same action.
    pub answer: Option<bool>,
    /// The tab is a rehearsal's, which stores nothing whatever the policy says.
    pub is_rehearsal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Go,
    /// The write does not go, and no call fails for it. The next result names it in `held`.
    Drop,
    Ask,
    Block,
}

impl Write {
    /// `origins` are the document's own site, then its top page's.
    pub fn ruling(&self, policy: &Policy, origins: &[Origin], hold: Hold) -> Ruling {
        let sending = policy.sending(origins);
        let is_users = self.cause.is_some_and(|cause| cause.is_users);
        let is_freed = hold.has_user && (is_users || !(self.is_actions || hold.is_suspect));
        let (can_wait, is_worth_a_question) = match self.channel {
            Channel::Request | Channel::Load | Channel::Socket | Channel::Worker => (true, true),
            Channel::Beacon => (true, !self.carried.is_empty()),
            Channel::Synchronous => (false, true),
        };
        match () {
            () if hold.is_rehearsal && (self.only_reads || (hold.has_user && is_users)) => Ruling::Go,
            () if hold.is_rehearsal && self.commits() && !self.may_be_analytics() => Ruling::Block,
            () if hold.is_rehearsal => Ruling::Drop,
            () if sending == Sending::Allow || is_freed => Ruling::Go,
            () if !can_wait && self.commits() => Ruling::Block,
            () if !can_wait => Ruling::Drop,
            () if self.is_let_through(policy, origins) => Ruling::Go,
            () if !self.is_actions || !is_worth_a_question => Ruling::Drop,
            () if sending == Sending::Never && !self.commits() => Ruling::Drop,
            () if sending == Sending::Never || hold.answer == Some(false) => Ruling::Block,
            () if hold.answer == Some(true) => Ruling::Go,
            () => Ruling::Ask,
        }
    }

    /// Whether it only reads, by its own look or by the user's word.
    pub fn is_let_through(&self, policy: &Policy, origins: &[Origin]) -> bool {
        let by_user = |origin| {
            let rules = [self.rule(origin), self.exemption(origin)];
            policy
                .sites
                .get(origin)
                .is_some_and(|site| rules.iter().any(|rule| site.let_through.contains(rule)))
        };
        self.only_reads || origins.iter().any(by_user)
    }
}
