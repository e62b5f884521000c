//! What a write's answer says, beyond its status.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::content::words;
use super::token::is_token;
use super::verdict::{self, error_in, has_data, has_id, id_of, may_echo, may_refuse, members_of};
use crate::text;

pub const HTML: &str = "html";
pub const JSON: &str = "json";
pub const SCRIPT: &str = "script";
/// A page that asks for a password, where the page that wrote did not.
pub const SIGN_IN: &str = "sign-in page";

pub const MESSAGE_CHARS: usize = 300;
const MOST_NEWS: usize = 3;

/// An answer as the shim tells it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reply {
    /// The value of its `Content-Type` header.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its JSON with the depths left out, or the start of its text. A WebSocket has one for each message that came back.
    pub bodies: Vec<String>,
    /// The page after an answer in HTML.
    pub shown: Option<Shown>,
}

/// What a person sees of a page.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Shown {
    pub text: String,
    /// The names of the visible fields.
    pub fields: Vec<String>,
    pub asks_for_password: bool,
    /// The texts that the page marks as alerts or errors.
    pub alerts: Vec<String>,
    /// The first of its passing messages that warns, if none of them tells of a success.
    pub warning: Option<String>,
    /// Its first passing message of any kind.
    pub notice: Option<String>,
    /// The first message that it marks as a success.
    pub success: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// The type of its content, such as [`JSON`]. It is empty until there is an answer.
    pub kind: String,
    /// The top members of its JSON and the flags inside it. A text has its first word, and those of its last line of JSON.
    pub members: Vec<String>,
    /// The same for the later messages on a WebSocket, and for every line of a stream.
    pub later_members: Vec<String>,
    /// Its JSON marks an error, in these words.
    pub error: Option<String>,
    /// That is only a field of the record that it gives back.
    pub is_error_of_record: bool,
    /// That error may have come after storing: it has a result beside it, or is the server's own fault.
    pub may_have_stored: bool,
    /// It marks no error plainly, but has a flag or a code that often means one.
    pub may_refuse: bool,
    /// It names a record.
    pub has_id: bool,
    /// The id at the top of its JSON, and whether a later write has carried that.
    #[serde(skip)]
    pub id: Option<String>,
    pub is_referred_to: bool,
    /// The form that was sent is on the page again.
    pub form_is_back: bool,
    /// The first lines around that form that were not there before.
    pub news: Vec<String>,
    /// All the text around that form, and all of it that is new.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub new_text: String,
    /// A page of more than one line has come in the form's place.
    pub is_other_page: bool,
    /// The new alerts on a page that has come in the form's place, or that has drawn an answer which no call was watching for.
    pub alerts: Vec<String>,
    /// That page's warning, as in [`Shown`].
    pub warning: Option<String>,
    /// That page's new notice or its only line, unless that is marked as a success, or else an answer of one line of text.
    pub notice: Option<String>,
    /// The form named several records, in hidden fields or by their boxes, so an error may be about only some of them.
    pub is_about_several: bool,
    /// The page has shown an error for it.
    pub is_rejected: bool,
}

impl Answer {
    /// `before` is the page as the write left, and `names` are the write's fields.
    pub fn of(reply: &Reply, before: Option<&Shown>, names: &[String]) -> Self {
        let parsed: Vec<Option<Value>> =
            reply.bodies.iter().map(|body| serde_json::from_str(body).ok()).collect();
        let members = |place: usize| match &parsed[place] {
            Some(json) => members_of(json),
            None => {
                let text = &reply.bodies[place];
                words(text)
                    .into_iter()
                    .take(1)
                    .chain(is_faultless_xml(text).then(|| "faultless".into()))
                    .chain(verdict::objects_in_lines(text).last().iter().flat_map(members_of))
                    .collect()
            }
        };
        let values = || parsed.iter().flatten();
        let kind = match reply.kind.split(';').next().unwrap_or_default().trim() {
            // Some servers call their JSON text or HTML.
            _ if parsed.first().is_some_and(Option::is_some) => JSON,
            kind if kind.contains("html") => HTML,
            kind if kind.contains("script") => SCRIPT,
            _ if reply.bodies.iter().all(String::is_empty) => "nothing",
            _ => "text",
        };
        let streamed = reply.bodies.first().filter(|_| kind == "text").into_iter();
        let of_lines =
            streamed.flat_map(|text| verdict::objects_in_lines(text)).flat_map(|json| members_of(&json));
        let mut answer = Self {
            kind: kind.into(),
            members: if [JSON, "text"].contains(&kind) { members(0) } else { Vec::new() },
            later_members: (1..parsed.len()).flat_map(members).chain(of_lines).collect(),
            error: values()
                .find_map(|json| error_in(json, 0))
                .map(|error| text::cut(&error, MESSAGE_CHARS).into()),
            is_error_of_record: values()
                .filter(|json| error_in(json, 0).is_some())
                .all(verdict::is_error_of_record),
            may_have_stored: values().any(|json| {
                error_in(json, 0).is_some()
                    && (has_data(json) || may_echo(json, names) || verdict::is_servers_fault(json))
            }),
            id: values().next().and_then(id_of).map(|id| id.to_string().trim_matches('"').into()),
            may_refuse: match parsed.first() {
                Some(Some(json)) => may_refuse(json),
                _ => {
                    kind == "text"
                        && reply.bodies.first().is_some_and(|text| verdict::may_refuse_in_text(text))
                }
            },
            notice: reply.bodies.first().filter(|_| kind == "text").and_then(|text| only_line(text)),
            has_id: values().any(|json| has_id(json, 0)),
            ..Self::default()
        };
        match before.zip(reply.shown.as_ref()) {
            Some((before, after)) if kind == HTML => answer.compare(before, after, names),
            Some((before, after)) => answer.note_alerts(before, after),
            None => {}
        }
        answer
    }

    fn compare(&mut self, before: &Shown, after: &Shown, names: &[String]) {
        let sent: Vec<_> = before.fields.iter().filter(|field| names.contains(field)).collect();
        let back = sent.iter().filter(|field| after.fields.contains(field)).count();
        self.form_is_back = !sent.is_empty() && 4 * back >= 3 * sent.len();
        let lists_records = |name: &str| {
            ["id", "ids", "pk", "pks"].contains(&name.trim_end_matches("[]")) || name.contains("selected")
        };
        let mut hidden = names.iter().filter(|name| {
            (!before.fields.contains(name) || lists_records(name))
                && !name.trim_end_matches("[]").contains('[')
        });
        let mut met = BTreeSet::new();
        self.is_about_several = hidden.any(|name| !met.insert(name) && !is_token(name));
        if after.asks_for_password && !before.asks_for_password {
            self.kind = SIGN_IN.into();
        } else if self.form_is_back {
            let known: BTreeSet<_> = before.text.lines().map(text::squeeze).collect();
            let is_news = |line: &String| line.contains(char::is_alphabetic) && !known.contains(line);
            let news: Vec<_> = after.text.lines().map(text::squeeze).filter(is_news).collect();
            self.news =
                news.iter().take(MOST_NEWS).map(|line| text::cut(line, MESSAGE_CHARS).into()).collect();
            self.new_text = news.join("\n");
            self.text.clone_from(&after.text);
        } else {
            self.warning = after.warning.clone().filter(|warning| Some(warning) != before.warning.as_ref());
            let notice = after.notice.clone().filter(|notice| Some(notice) != before.notice.as_ref());
            let success = after.success.as_deref().map(str::trim);
            self.notice =
                notice.or_else(|| only_line(&after.text)).filter(|said| Some(said.trim()) != success);
            self.is_other_page = after.text.trim().contains('\n');
            self.note_alerts(before, after);
        }
    }

    fn note_alerts(&mut self, before: &Shown, after: &Shown) {
        let new = after.alerts.iter().filter(|alert| !before.alerts.contains(alert)).take(MOST_NEWS);
        self.alerts = new.map(|alert| text::cut(&text::squeeze(alert), MESSAGE_CHARS).into()).collect();
    }
}

/// A sentence, and not a code or a document.
fn only_line(text: &str) -> Option<String> {
    let line = text.trim();
    (line.len() < MESSAGE_CHARS && line.contains(' ') && !line.contains(['\n', '<', '{']))
        .then(|| line.into())
}

/// Whether it is XML with no element that is named like an error. All XML begins with the same word.
fn is_faultless_xml(text: &str) -> bool {
    let mut names =
        text.split('<').filter_map(|tag| tag.split([' ', '>', '/']).next()).map(str::to_ascii_lowercase);
    text.starts_with("<?xml") && !names.any(|name| name.ends_with("error") || name.ends_with("fault"))
}
