//! A write: something that a page sends and that may change what a server stores. Every part of the product knows a
//! write in this one form, whether it is held, sent, logged or recorded.

pub mod answer;
pub mod content;
pub mod edits;
pub mod fields;
mod graphql;
pub mod ledger;
pub(crate) mod operation;
mod token;
mod verdict;

use serde::{Deserialize, Serialize};

use self::answer::Answer;
pub use self::token::{has_token, is_token};
use crate::{Failure, text};

const ADDRESS_CHARS: usize = 150;
const MOST_LINES: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Write {
    /// The shim tells of a write again whenever it changes, under the same id and with a higher revision.
    pub id: u64,
    pub revision: u32,
    pub channel: Channel,
    pub method: String,
    pub url: String,
    /// The origin of the document that sent it.
    pub from: String,
    /// It is None where the page began the write by itself.
    pub cause: Option<Cause>,
    /// The name and value of the button that its cause pressed. A script's request may carry them.
    pub button: Option<(String, String)>,
    pub state: WriteState,
    /// It is 0 unless the write was answered.
    pub status: u16,
    pub redirected_to: Option<String>,

    // The ledger works the rest out.
    /// When the worker first heard of it, in milliseconds since 1970.
    pub at: f64,
    /// When the step began that entered what it carries, if the page sent it by itself during another client's step.
    pub entered_at: Option<f64>,
    /// Its method and path, with the fields that choose what is done there.
    pub operation: String,
    /// The fingerprints of its fields' names. That of an id has its value too, which tells one record from another.
    pub names: Vec<u32>,
    /// The fingerprint of all that it carries but its tokens, by which a second try is known.
    pub digest: u32,
    /// The entered values that it carries.
    pub carried: Vec<String>,
    /// The same for those that are so short that they may stand in it by chance.
    pub carried_short: Vec<String>,
    pub fields: fields::SentFields,
    /// Whether an action caused it, or it carries a value that was entered and not yet saved. Any other is the page's own.
    pub is_actions: bool,
    /// Whether it is a GraphQL query, which is posted and changes nothing.
    pub only_reads: bool,
    /// Whether it asks for several GraphQL mutations, of which some may be stored whatever its answer says.
    pub is_compound: bool,
    /// Whether the user has let its operation through, which is their word that it stores nothing.
    pub is_exempt: bool,
    pub answer: Answer,
}

/// One input to the page, such as a click, to which the shim has traced a write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Cause {
    pub id: u64,
    /// When its step began, in milliseconds since 1970.
    pub at: f64,
    /// A press commits. Typing and choosing only enter a value.
    pub commits: bool,
    /// The user pressed something, outside any call and any recording.
    pub is_users: bool,
}

/// The way by which a write leaves the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Channel {
    #[default]
    Request,
    /// A form's post, or a link that carries a token. Its answer is a page.
    Load,
    /// A request whose answer the page has chosen not to see.
    Beacon,
    Socket,
    /// A synchronous request cannot be held, so it has failed already when the worker is asked about it.
    Synchronous,
    /// A message to one of the page's workers. What the worker sends for it cannot be seen.
    Worker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WriteState {
    /// It waits for the worker's ruling.
    Held,
    /// It never left: it was blocked, or the page called it off.
    Unsent,
    #[default]
    Unanswered,
    Answered,
    Failed,
    /// Its answer is not for the page to see.
    Unseen,
    /// Its answer will replace the document.
    Loading,
    /// It stands for this many messages on one WebSocket.
    Messages(u32),
}

/// What a write's own answer proves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Unsent,
    /// No answer has come yet.
    Pending,
    /// No answer will be seen.
    Unseen,
    Accepted,
    /// The server has said no, so it has stored nothing.
    Refused,
    /// Something went wrong, before or after the server stored it.
    InDoubt,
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

    /// Whether it may be analytics: a script's request to another domain, or a beacon, with nothing entered in it.
    pub fn may_be_analytics(&self) -> bool {
        let labels = |url| authority(url).split(':').next().unwrap_or_default().rsplit('.').take(2);
        let is_foreign = self.channel != Channel::Load && !labels(&self.url).eq(labels(&self.from));
        (is_foreign || self.channel == Channel::Beacon)
            && self.carried.is_empty()
            && !self.has_storing_method()
    }

    /// Whether it is a WebSocket message of the page's own. Those always go, since dropping one would close its socket.
    pub fn is_own_message(&self) -> bool {
        self.channel == Channel::Socket && !self.is_actions
    }

    /// Whether a press caused it.
    pub fn commits(&self) -> bool {
        self.cause.is_some_and(|cause| cause.commits)
    }

    /// The time by which it belongs to a step: that of its cause, or else its own.
    pub fn began(&self) -> f64 {
        self.cause
            .filter(|cause| !cause.is_users)
            .map(|cause| cause.at)
            .or(self.entered_at)
            .unwrap_or(self.at)
    }

    /// Whether its method or its status says by itself that it stores something.
    pub fn plainly_stores(&self) -> bool {
        self.has_storing_method() || self.status == 201
    }

    fn has_storing_method(&self) -> bool {
        ["PUT", "PATCH", "DELETE"].contains(&self.method.as_str())
    }

    /// Whether an input caused it and its server answered with an error, though it may have been that input's only save.
    /// One that carries a typed value may be a check of that value. `all` are the writes of its step.
    pub fn is_lost_among(&self, all: &[&Self]) -> bool {
        let is_plain_save = |other: &&Self| {
            other.commits()
                && !other.may_be_analytics()
                && (!other.carried.is_empty() || other.has_sign_of_storing())
        };
        let is_analytics = self.may_be_analytics()
            && (!self.commits() || self.status == 429 || all.iter().any(is_plain_save));
        let is_made_good = |other: &&Self| {
            let is_again =
                other.operation == self.operation && other.at >= self.at && other.fate() == Fate::Accepted;
            (is_again || (self.status == 422 && is_plain_save(other)))
                && self.names.iter().all(|name| other.names.contains(name))
        };
        let is_check = !self.commits() && self.status < 500 && all.iter().any(is_made_good);
        self.cause.is_some()
            && !is_check
            && self.carried.is_empty()
            && !self.only_reads
            && self.status >= 400
            && !is_analytics
    }

    /// Whether an error that the page shows for it is no proof that nothing was stored.
    pub fn may_have_stored_part(&self) -> bool {
        self.has_sign_of_storing() || self.answer.is_about_several
    }

    /// Whether its answer names a record or leads on to another page, as a server's does once it has stored something.
    pub fn has_sign_of_storing(&self) -> bool {
        self.status == 201 || self.answer.has_id || self.redirected_to.is_some()
    }

    /// Whether it has left the page, as far as can be seen.
    pub fn went(&self) -> bool {
        !matches!(self.state, WriteState::Held | WriteState::Unsent) && self.channel != Channel::Worker
    }

    /// Whether no press caused it, and it was answered with a part of the page to draw.
    pub fn is_refresh(&self) -> bool {
        !self.commits()
            && !self.plainly_stores()
            && self.fate() == Fate::Accepted
            && [answer::HTML, answer::SCRIPT].contains(&self.answer.kind.as_str())
    }

    /// Whether it was answered with a list, as a search is.
    pub fn is_lookup(&self) -> bool {
        self.answer.kind == answer::JSON
            && self.answer.members.first().is_some_and(|first| first == verdict::LIST)
            && !self.plainly_stores()
    }

    /// Whether another write goes to its path with most of its fields.
    pub fn is_of_same_form(&self, other: &Self) -> bool {
        let shared = self.names.iter().filter(|name| other.names.contains(name)).count();
        self.url.split('?').next() == other.url.split('?').next() && 2 * shared >= self.names.len()
    }

    /// Whether it met a lapsed token or a rate limit, after which a page often tries again.
    pub fn is_turned_away(&self) -> bool {
        [401, 403, 419, 429].contains(&self.status) && self.redirected_to.is_none()
    }

    pub fn fate(&self) -> Fate {
        match self.state {
            WriteState::Unsent => Fate::Unsent,
            WriteState::Held | WriteState::Unanswered | WriteState::Loading => Fate::Pending,
            WriteState::Messages(_) if self.answer.kind.is_empty() => Fate::Pending,
            WriteState::Unseen => Fate::Unseen,
            WriteState::Failed => Fate::InDoubt,
            // A server often redirects after it has stored, so the status there is of another request.
            _ if self.status >= 500 || (self.status >= 400 && self.redirected_to.is_some()) => Fate::InDoubt,
            _ if self.status >= 400 => Fate::Refused,
            _ if self.answer.error.is_none() || self.answer.is_error_of_record => Fate::Accepted,
            _ if self.answer.may_have_stored || self.is_compound || self.has_sign_of_storing() => {
                Fate::InDoubt
            }
            _ => Fate::Refused,
        }
    }

    /// Its method and address, as a question or a refusal names it.
    pub fn request_line(&self) -> String {
        format!("{} {}", text::cut(&self.method, 20), text::cut(self.address(), ADDRESS_CHARS))
    }

    /// Its line in `sent`, which also says how it ended.
    pub fn line(&self) -> String {
        let mut line = self.request_line();
        let redirect =
            self.redirected_to.as_ref().map(|url| text::cut(self.as_seen_from_page(url), ADDRESS_CHARS));
        line.extend(redirect.map(|address| format!(" → {address}")));
        match self.state {
            WriteState::Answered => format!("{line} {}", self.status),
            WriteState::Unanswered | WriteState::Loading => line + " unanswered",
            WriteState::Failed => line + " failed",
            WriteState::Held | WriteState::Unsent => line + " not sent",
            WriteState::Unseen => line,
            WriteState::Messages(1) => line + " 1 message",
            WriteState::Messages(count) => format!("{line} {count} messages"),
        }
    }

    /// Its line, with the words in which its answer refused it.
    pub fn line_with_error(&self) -> String {
        let error = self.answer.error.as_ref().filter(|error| !error.is_empty());
        self.line() + &error.map(|error| format!(": {error}")).unwrap_or_default()
    }
}

/// The writes whose outcome stands. One that was turned away and then sent again has stored nothing, and is left out.
pub fn standing<'a>(writes: &[&'a Write]) -> Vec<&'a Write> {
    let is_sent_again = |place: usize, write: &Write| {
        // A lapsed session is not about one record, so its second try may differ, as by a timestamp.
        let has_lapsed = [401, 419].contains(&write.status);
        let is_alike =
            |later: &Write| later.digest == write.digest || (has_lapsed && later.names == write.names);
        write.is_turned_away()
            && writes[place + 1..]
                .iter()
                .any(|later| later.went() && later.operation == write.operation && is_alike(later))
    };
    writes
        .iter()
        .enumerate()
        .filter(|(place, write)| !is_sent_again(*place, write))
        .map(|(_, write)| *write)
        .collect()
}

/// The lines of `sent`. Past their limit, the earliest are only counted.
pub fn lines(sent: &[Write]) -> Vec<String> {
    let spare = sent.len().saturating_sub(MOST_LINES);
    let counted = (spare > 0).then(|| format!("{spare} earlier writes"));
    counted.into_iter().chain(sent[spare..].iter().map(Write::line)).collect()
}

/// Adds to a failure what was sent before it.
pub fn after_sending(sent: &[Write], failure: Failure) -> Failure {
    if sent.is_empty() {
        failure
    } else {
        failure.and(format_args!("It had sent: {}.", lines(sent).join(", ")))
    }
}

fn authority(url: &str) -> &str {
    let rest = url.split_once("://").map_or("", |(_, rest)| rest);
    rest.split(['/', '?', '#']).next().and_then(|whole| whole.rsplit('@').next()).unwrap_or_default()
}

fn is_secure(url: &str) -> bool {
    url.starts_with("https:") || url.starts_with("wss:")
}
