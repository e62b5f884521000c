//! What becomes of a write that a page holds.

use serde::Deserialize;
use url::{Position, Url};

use crate::policy::{Policy, Sending};
use crate::write::{Channel, Write};
use crate::{Origin, mask, text};

const RULE_CHARS: usize = 500;

/// A write that waits for the worker's ruling, with what the ruling needs to know of its page.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HeldWrite {
    pub write: Write,
    /// Whether the page's last call was a recipe's step, which may send only what it was recorded with.
    pub is_limited: bool,
    /// The page's fields that may be secret: every `type` and `autocomplete` that each has had, and its value.
    pub typed: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Go,
    /// The write fails, and nobody is told.
    Drop,
    Ask,
    Block,
}

impl Write {
    /// Its method and path, by which the user can let it through for good. Another site's has its origin too.
    pub fn rule(&self, site: &Origin) -> String {
        let start =
            Origin::of(&self.url).filter(|to| to != site).map(|to| to.to_string()).unwrap_or_default();
        let path = Url::parse(&self.url)
            .map(|url| url[Position::BeforePath..Position::AfterPath].to_owned())
            .unwrap_or_default();
        text::cut(&format!("{} {start}{}", self.method, mask::urls(&path)), RULE_CHARS).into()
    }

    /// `origins` are the document's own site, then its top page's.
    pub fn ruling(&self, policy: &Policy, origins: &[Origin]) -> Ruling {
        match policy.sending(origins) {
            Sending::Allow => Ruling::Go,
            _ if self.channel == Channel::Synchronous => Ruling::Block,
            _ if self.is_harmless(policy, origins) => Ruling::Go,
            _ if self.is_aside(policy) => Ruling::Drop,
            Sending::Ask => Ruling::Ask,
            Sending::Never => Ruling::Block,
        }
    }

    /// Whether it only reads, by its own look or by the user's word.
    pub(super) fn is_harmless(&self, policy: &Policy, origins: &[Origin]) -> bool {
        let is_let_through = |origin| {
            policy.sites.get(origin).is_some_and(|site| site.let_through.contains(&self.rule(origin)))
        };
        origins.iter().any(is_let_through) || self.only_reads()
    }

    /// Whether it is likelier to be analytics than the job: a beacon, or a script's request to a stranger.
    pub(super) fn is_aside(&self, policy: &Policy) -> bool {
        match self.channel {
            Channel::Beacon => true,
            Channel::Form => false,
            Channel::Request | Channel::Synchronous | Channel::Socket => {
                !self.is_sites_own() && policy.enabled_origin(&self.url).is_none()
            }
        }
    }
}
