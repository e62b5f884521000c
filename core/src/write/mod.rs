//! A write: something that a page sends and that may change what a server stores. Every part of the product knows a
//! write in this one form, whether it is held, sent, logged or recorded.

mod content;
mod graphql;

use serde::{Deserialize, Serialize};

pub use self::content::Content;
use crate::{Failure, mask, text};

const ADDRESS_CHARS: usize = 150;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Write {
    pub channel: Channel,
    pub method: String,
    pub url: String,
    /// The origin of the document that sent it.
    pub from: String,
    /// It is only read while the write is held.
    pub content: Content,
    /// Whether a running call set it off.
    pub is_caused: bool,
    pub state: WriteState,
    /// It is 0 unless the write was answered.
    pub status: u16,
    pub redirected_to: Option<String>,
}

/// The way by which a write leaves the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Channel {
    #[default]
    Request,
    Form,
    Beacon,
    Socket,
    /// A synchronous request cannot be held, so it has failed already when the worker hears of it.
    Synchronous,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WriteState {
    #[default]
    Unanswered,
    Answered,
    Failed,
    /// Its answer is not for the page to see, as with a beacon.
    Unseen,
    /// It is a form's post, whose answer will replace the document.
    Loading,
    /// It stands for this many messages on one WebSocket.
    Messages(u32),
}

/// Where the load that a form began has ended.
pub struct Landing<'a> {
    pub url: &'a str,
    pub status: Option<u16>,
    pub was_redirected: bool,
}

impl Write {
    /// Where it goes: a path on the page's own origin, else a whole URL.
    pub fn address(&self) -> &str {
        self.as_seen_from_page(&self.url)
    }

    fn as_seen_from_page<'a>(&self, url: &'a str) -> &'a str {
        let url = url.split('#').next().unwrap_or_default();
        let is_own = authority(url) == authority(&self.from) && is_secure(url) == is_secure(&self.from);
        let path = url.split_once("://").and_then(|(_, rest)| Some(&rest[rest.find('/')?..]));
        path.filter(|_| is_own).unwrap_or(url)
    }

    /// Whether it goes to the page's own server, or to another in its domain, as an application's API often is.
    pub fn is_sites_own(&self) -> bool {
        let labels = |url| authority(url).split(':').next().unwrap_or_default().rsplit('.').take(2);
        labels(&self.url).eq(labels(&self.from))
    }

    /// Whether the site said no to it, or never got it.
    pub fn was_refused(&self) -> bool {
        self.is_sites_own() && (self.status >= 400 || self.state == WriteState::Failed)
    }

    /// Whether nothing tells if the server has acted on it.
    pub fn is_in_doubt(&self) -> bool {
        self.status >= 500
            || matches!(self.state, WriteState::Failed | WriteState::Unanswered | WriteState::Loading)
    }

    /// Whether it is a GraphQL query, which is posted and changes nothing.
    pub fn only_reads(&self) -> bool {
        self.method == "POST" && graphql::is_query(&self.content.kind, &self.content.body)
    }

    /// Its method and address, as a question or a refusal names it.
    pub fn request_line(&self) -> String {
        format!("{} {}", text::cut(&self.method, 20), text::cut(&mask::urls(self.address()), ADDRESS_CHARS))
    }

    /// Its line in `sent`, which also says how it ended.
    pub fn line(&self) -> String {
        let mut line = self.request_line();
        line.extend(
            self.redirected_to.iter().map(|url| {
                format!(" → {}", text::cut(&mask::urls(self.as_seen_from_page(url)), ADDRESS_CHARS))
            }),
        );
        match self.state {
            WriteState::Answered => format!("{line} {}", self.status),
            WriteState::Unanswered | WriteState::Loading => line + " unanswered",
            WriteState::Failed => line + " failed",
            WriteState::Unseen => line,
            WriteState::Messages(1) => line + " 1 message",
            WriteState::Messages(count) => format!("{line} {count} messages"),
        }
    }

    /// Ends a form's post with the page that has answered it.
    pub fn land(&mut self, landing: &Landing) {
        if landing.was_redirected
            || mask::urls(self.as_seen_from_page(landing.url)) != mask::urls(self.address())
        {
            self.redirected_to = Some(landing.url.into());
        }
        self.state = if landing.status.is_some() { WriteState::Answered } else { WriteState::Unseen };
        self.status = landing.status.unwrap_or_default();
    }
}

/// Adds to a failure what was sent before it.
pub fn after_sending(sent: &[Write], failure: Failure) -> Failure {
    let lines: Vec<_> = sent.iter().map(Write::line).collect();
    if lines.is_empty() { failure } else { failure.and(format_args!("It had sent: {}.", lines.join(", "))) }
}

/// The browser has normalised these URLs, and the content script has no room for a parser.
fn authority(url: &str) -> &str {
    let rest = url.split_once("://").map_or("", |(_, rest)| rest);
    rest.split(['/', '?', '#']).next().and_then(|whole| whole.rsplit('@').next()).unwrap_or_default()
}

fn is_secure(url: &str) -> bool {
    url.starts_with("https:") || url.starts_with("wss:")
}
