//! What a step must bring about: the writes that it sends, and the kind of page that it reaches.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use super::template::{self, Values};
use crate::write::{Write, WriteState};

/// A path has `*` for each segment that differs from one run to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    /// Writes that must be sent and succeed, such as `POST /orders/*`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<String>,
    /// Writes that are neither waited for nor held back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub may_send: Vec<String>,
    /// The path of the page afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
}

/// How a step's writes stand against those that it must send.
#[derive(Debug, PartialEq)]
pub enum Standing<'a> {
    Met,
    /// It has not been sent, or not been answered.
    Awaited(&'a str),
    Refused(String),
}

impl Expect {
    /// `in_passing` are the writes that the next page made as it loaded.
    pub fn recorded(sent: &[Write], in_passing: &[Write], page: Option<&str>, values: &Values) -> Self {
        let is_needed = |write: &&Write| {
            write.is_sites_own()
                && write.status < 400
                && !matches!(write.state, WriteState::Unseen | WriteState::Failed)
        };
        let kinds = |writes: Vec<&Write>| {
            let mut kinds: Vec<String> = Vec::new();
            for kind in writes
                .into_iter()
                .map(|write| format!("{} {}", write.method, kind_of_path(&write.url, values)))
            {
                kinds.extend((!kinds.contains(&kind)).then_some(kind));
            }
            kinds
        };
        let (needed, others): (Vec<_>, Vec<_>) = sent.iter().partition(is_needed);
        Self {
            sent: kinds(needed),
            may_send: kinds(others.into_iter().chain(in_passing).collect()),
            page: page.map(|url| kind_of_path(url, values)),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn allows(&self, write: &Write) -> bool {
        self.sent.iter().chain(&self.may_send).any(|kind| is_of_kind(kind, write))
    }

    pub fn standing(&self, sent: &[Write]) -> Standing<'_> {
        let mut standing = Standing::Met;
        for kind in &self.sent {
            let mut of_kind = sent.iter().filter(|write| is_of_kind(kind, write));
            // A page may send it again after a refusal, as with a token that had lapsed.
            match of_kind.rfind(|write| !matches!(write.state, WriteState::Unanswered | WriteState::Loading))
            {
                Some(write) if write.status >= 400 || write.state == WriteState::Failed => {
                    return Standing::Refused(write.line());
                }
                Some(_) => {}
                None => standing = Standing::Awaited(kind),
            }
        }
        standing
    }

    pub fn is_page(&self, url: &str) -> bool {
        self.page.as_ref().is_none_or(|kind| is_of_path(kind, url))
    }
}

/// Whether two writes have one method and one path.
pub fn are_alike(one: &Write, other: &Write) -> bool {
    one.method == other.method && path_of(&one.url) == path_of(&other.url)
}

fn is_of_kind(kind: &str, write: &Write) -> bool {
    kind.split_once(' ').is_some_and(|(wanted, path)| {
        wanted.eq_ignore_ascii_case(&write.method) && is_of_path(path.trim(), &write.url)
    })
}

fn is_of_path(kind: &str, address: &str) -> bool {
    let path = path_of(address);
    let [wanted, found] =
        [kind, &path].map(|path| path.split('/').filter(|segment| !segment.is_empty()).collect::<Vec<_>>());
    wanted.len() == found.len()
        && wanted.iter().zip(&found).all(|(wanted, found)| *wanted == "*" || wanted == found)
}

/// With a fragment that a router reads as a path.
pub fn path_of(address: &str) -> String {
    let Ok(url) = Url::parse("http://site/").and_then(|base| base.join(address)) else {
        return String::new();
    };
    let route = url
        .fragment()
        .filter(|fragment| fragment.starts_with(['/', '!']))
        .and_then(|route| route.split('?').next());
    format!(
        "{}{}",
        &url[Position::BeforePath..Position::AfterPath],
        route.map(|route| format!("/#{route}")).unwrap_or_default()
    )
    .replace("//", "/")
}

fn kind_of_path(address: &str, values: &Values) -> String {
    let varies = |segment: &str| {
        let key = template::key(&percent_encoding::percent_decode_str(segment).decode_utf8_lossy());
        // A server may have made a slug of a value.
        let is_of_value = |value: &String| {
            Some(template::key(value)).is_some_and(|value| {
                !value.is_empty() && (key == value || (value.len() > 3 && key.contains(&value)))
            })
        };
        let is_random = segment.len() > 7 && segment.chars().filter(char::is_ascii_uppercase).count() > 2;
        segment.contains(|digit: char| digit.is_ascii_digit())
            || is_random
            || values.values().any(is_of_value)
    };
    path_of(address)
        .split('/')
        .map(|segment| if varies(segment) { "*" } else { segment })
        .collect::<Vec<_>>()
        .join("/")
}
