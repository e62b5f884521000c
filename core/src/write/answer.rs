//! What a write's answer says, beyond its status.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::content::words;
use super::token::is_token;
use crate::text;

pub const HTML: &str = "html";
pub const JSON: &str = "json";
pub const SCRIPT: &str = "script";
/// A page that asks for a password, where the page that wrote did not.
pub const SIGN_IN: &str = "sign-in page";

pub const MESSAGE_CHARS: usize = 300;
const MOST_NEWS: usize = 3;
/// In an object this small, a flag or a message is the server's verdict, and no field of a record.
const VERDICT_MEMBERS: usize = 2;
const VERDICT_NAMES: [&str; 5] = ["status", "result", "code", "errcode", "ret"];
const ID_NAMES: [&str; 3] = ["id", "_id", "uuid"];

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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// The type of its content, such as [`JSON`]. It is empty until there is an answer.
    pub kind: String,
    /// The top members of its JSON, or the first word of its text.
    pub members: Vec<String>,
    /// The same for the later messages on a WebSocket.
    pub later_members: Vec<String>,
    /// Its JSON marks an error, in these words.
    pub error: Option<String>,
    /// Beside the error, it has a result.
    pub has_data: bool,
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
    /// All the text around that form.
    #[serde(skip)]
    pub text: String,
    /// A page of more than one line has come in the form's place.
    pub is_other_page: bool,
    /// The new alerts on a page that has come in the form's place, or that has drawn an answer which no call was watching for.
    pub alerts: Vec<String>,
    /// That page's warning, as in [`Shown`].
    pub warning: Option<String>,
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
        let mut answer = Self {
            kind: kind.into(),
            members: if [JSON, "text"].contains(&kind) { members(0) } else { Vec::new() },
            later_members: (1..parsed.len()).flat_map(members).collect(),
            error: values()
                .find_map(|json| error_in(json, 0))
                .map(|error| text::cut(&error, MESSAGE_CHARS).into()),
            has_data: values()
                .any(|json| error_in(json, 0).is_some() && (has_data(json) || may_echo(json, names))),
            id: values().next().and_then(id_of).map(|id| id.to_string().trim_matches('"').into()),
            may_refuse: values().next().is_some_and(may_refuse),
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
            let news = after.text.lines().map(text::squeeze).filter(is_news).take(MOST_NEWS);
            self.news = news.map(|line| text::cut(&line, MESSAGE_CHARS).into()).collect();
            self.text.clone_from(&after.text);
        } else {
            self.warning = after.warning.clone().filter(|warning| Some(warning) != before.warning.as_ref());
            self.is_other_page = after.text.trim().contains('\n');
            self.note_alerts(before, after);
        }
    }

    fn note_alerts(&mut self, before: &Shown, after: &Shown) {
        let new = after.alerts.iter().filter(|alert| !before.alerts.contains(alert)).take(MOST_NEWS);
        self.alerts = new.map(|alert| text::cut(&text::squeeze(alert), MESSAGE_CHARS).into()).collect();
    }
}

/// Whether it is XML with no element that is named like an error. All XML begins with the same word.
fn is_faultless_xml(text: &str) -> bool {
    let mut names =
        text.split('<').filter_map(|tag| tag.split([' ', '>', '/']).next()).map(str::to_ascii_lowercase);
    text.starts_with("<?xml") && !names.any(|name| name.ends_with("error") || name.ends_with("fault"))
}

fn may_refuse(json: &Value) -> bool {
    let is_no = |name: &&str| json[name] == false || (json[name] == 0 && ["ok", "success"].contains(name));
    let is_error_code = |name: &&str| json[name].as_u64().is_some_and(|code| (400..600).contains(&code));
    !has_id(json, 0)
        && (["ok", "success", "status", "result"].iter().any(is_no)
            || VERDICT_NAMES.iter().any(is_error_code))
}

fn members_of(json: &Value) -> Vec<String> {
    let is_record = has_id(json, 0);
    let member = |(name, value): (&String, &Value), is_small: bool| {
        let is_verdict = (is_small || !is_record) && VERDICT_NAMES.contains(&name.as_str());
        match value {
            Value::Bool(flag) if is_small || !is_record => format!("{name}={flag}"),
            Value::Number(code) if is_verdict => format!("{name}={code}"),
            Value::String(said)
                if is_verdict || (is_small && ["message", "msg", "detail"].contains(&name.as_str())) =>
            {
                format!("{name}={}", words(said).join(" "))
            }
            _ => name.clone(),
        }
    };
    match json {
        Value::Object(all) => all.iter().map(|each| member(each, all.len() <= VERDICT_MEMBERS)).collect(),
        Value::Array(_) => vec!["a list".into()],
        Value::Number(number) if number.as_f64() > Some(0.0) => vec!["a positive number".into()],
        Value::String(said) => words(said).into_iter().take(1).collect(),
        other => vec![other.to_string()],
    }
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        Value::Bool(true) => true,
    }
}

/// GraphQL puts a mutation's own errors two levels down, under `data`, and a batch has one answer for each item.
fn error_in(json: &Value, depth: usize) -> Option<String> {
    let Value::Object(members) = json else {
        return json.as_array().filter(|_| depth == 0)?.iter().find_map(|item| error_in(item, 2));
    };
    let marks_error = |(name, value): &(&String, &Value)| match name.to_ascii_lowercase().as_str() {
        "error" | "errors" | "usererrors" | "exception" => is_set(value),
        "ok" | "success" => *value == false,
        "status" | "result" | "type" => value.as_str().is_some_and(|word| {
            ["error", "fail", "failed", "failure"].contains(&word.to_lowercase().as_str())
        }),
        _ => false,
    };
    match members.iter().find(marks_error) {
        Some((name, value)) => {
            let own = name.to_ascii_lowercase().contains("error").then(|| message_in(value)).flatten();
            Some(
                own.or_else(|| message_in(members.get("message").or(members.get("data"))?))
                    .unwrap_or_default(),
            )
        }
        None if depth == 0 => error_in(members.get("data")?, 1),
        None if depth == 1 => members.values().find_map(|inner| error_in(inner, 2)),
        None => None,
    }
}

fn message_in(json: &Value) -> Option<String> {
    match json {
        Value::String(message) => Some(message.clone()),
        Value::Array(items) => items.iter().find_map(message_in),
        Value::Object(members) => ["message", "info"]
            .iter()
            .filter_map(|name| members.get(*name))
            .chain(members.values())
            .find_map(message_in),
        _ => None,
    }
}

/// Whether an answer that marks an error says that something succeeded too.
fn has_data(json: &Value) -> bool {
    let is_result = |inner: &Value| is_set(inner) && error_in(inner, 2).is_none();
    match json {
        Value::Array(items) => items.iter().any(is_result),
        _ if json["ok"] == true || json["success"] == true => true,
        _ if json["ok"] == false || json["success"] == false => false,
        Value::Object(members) if !has_id(json, 0) && members.iter().any(lists_results) => true,
        _ => json["data"].as_object().is_some_and(|data| {
            data.values().any(|inner| {
                if error_in(inner, 2).is_some() {
                    has_id(inner, 0)
                } else {
                    inner.is_object() || *inner == true
                }
            })
        }),
    }
}

/// Whether a member beside the error lists or counts something, as `invited` or `imported` does after a part has succeeded.
fn lists_results((name, value): (&String, &Value)) -> bool {
    let name = name.to_ascii_lowercase();
    let is_about_error = ["err", "message", "detail", "code", "status", "warning", "field", "time"]
        .iter()
        .any(|word| name.contains(word));
    !is_about_error && (value.is_array() || value.is_u64()) && is_set(value)
}

/// Whether what marks the error may be one of the write's own fields, given back, such as a test's status "failed".
fn may_echo(json: &Value, names: &[String]) -> bool {
    let mut rest = json.clone();
    for name in names {
        rest.as_object_mut().map(|members| members.remove(name.rsplit('.').next().unwrap_or(name)));
    }
    error_in(&rest, 0).is_none() && json.get("message").is_none() && !has_id(json, 0)
}

fn id_of(json: &Value) -> Option<&Value> {
    ID_NAMES.iter().filter_map(|name| json.get(name)).find(|id| is_set(id))
}

/// The `id` of JSON-RPC, and of a message on a socket, names the request.
fn has_id(json: &Value, depth: usize) -> bool {
    let Some(members) = json.as_object().filter(|members| !members.contains_key("jsonrpc")) else {
        return false;
    };
    let is_record =
        members.len() > 2 && id_of(json).is_some() && error_in(json, 2).is_none_or(|_| members.len() > 3);
    is_record
        || (depth > 0
            && members.iter().any(|(name, value)| (name == "id" || name.ends_with("_id")) && is_set(value)))
        || (depth == 0 && members.iter().any(|(name, inner)| !name.starts_with("error") && has_id(inner, 1)))
}
