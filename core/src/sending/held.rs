//! A write that a page has held back, and what becomes of it.

use serde::Deserialize;
use url::{Position, Url};

use super::graphql;
use crate::policy::{Policy, Sending};
use crate::{Origin, mask, text};

const RULE_CHARS: usize = 500;

/// As the shim tells it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HeldWrite {
    pub kind: WriteKind,
    pub method: String,
    pub url: String,
    pub content_type: String,
    /// Empty where there are `fields`, or it is too long to show.
    pub body: String,
    pub fields: Vec<(String, String)>,
    pub bytes: u64,
    /// Whether a running call set it off.
    pub is_caused: bool,
    /// Whether the page's last call was a recipe's step, which may send only what it was recorded with.
    pub is_checked: bool,
    /// The page's fields that may be secret: every `type` and `autocomplete` that each has had, and its value.
    pub typed: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WriteKind {
    #[default]
    Request,
    Form,
    Beacon,
    /// A synchronous request, which has failed already because it could not wait.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Go,
    /// It fails, and nobody is told.
    Drop,
    Ask,
    Block,
}

impl HeldWrite {
    /// Its method and path, by which the user can let it through for good. Another site's has its origin too.
    pub fn rule(&self, site: &Origin) -> String {
        let start = if Origin::of(&self.url).as_ref() == Some(site) {
            String::new()
        } else {
            Origin::of(&self.url).map(|other| other.to_string()).unwrap_or_default()
        };
        let path = Url::parse(&self.url)
            .map(|url| url[Position::BeforePath..Position::AfterPath].to_owned())
            .unwrap_or_default();
        text::cut(&format!("{} {start}{}", self.method, mask::urls(&path)), RULE_CHARS).into()
    }

    /// `origins` are the document's own site, then its top page's.
    pub fn ruling(&self, policy: &Policy, origins: &[Origin]) -> Ruling {
        match policy.sending(origins) {
            Sending::Allow => Ruling::Go,
            _ if self.kind == WriteKind::Refused => Ruling::Block,
            _ if self.is_harmless(policy, origins) => Ruling::Go,
            _ if self.is_aside(policy, origins) => Ruling::Drop,
            Sending::Ask => Ruling::Ask,
            Sending::Never => Ruling::Block,
        }
    }

    /// Whether it only reads, by its own look or by the user's word.
    pub fn is_harmless(&self, policy: &Policy, origins: &[Origin]) -> bool {
        let is_let_through = |origin| {
            policy.sites.get(origin).is_some_and(|site| site.let_through.contains(&self.rule(origin)))
        };
        origins.iter().any(is_let_through) || self.only_reads()
    }

    /// Any of the values, whole or as far as it has been typed. A small number is likelier to be a counter.
    pub fn carries<'a>(&self, values: impl IntoIterator<Item = &'a str>) -> bool {
        let fields = self.all_fields();
        let is_telling = |sent: &str| sent.len() > 3 || sent.contains(|mark: char| !mark.is_ascii_digit());
        values.into_iter().any(|value| {
            fields
                .iter()
                .any(|(_, sent)| sent.contains(value) || (value.starts_with(sent) && is_telling(sent)))
        })
    }

    pub fn only_reads(&self) -> bool {
        self.method == "POST" && graphql::is_query(&self.content_type, &self.body)
    }

    /// Whether it is likelier to be analytics than the job: a beacon, or a script's request to a stranger.
    pub fn is_aside(&self, policy: &Policy, origins: &[Origin]) -> bool {
        let is_known = |to: Origin| {
            policy.sites.contains_key(&to) || origins.iter().any(|origin| origin.shares_domain(&to))
        };
        match self.kind {
            WriteKind::Beacon => true,
            WriteKind::Form => false,
            WriteKind::Request | WriteKind::Refused => !Origin::of(&self.url).is_some_and(is_known),
        }
    }
}
