//! How the parts of a call are shown, wherever one appears.

use js_sys::{Date, Intl};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use web_sys::HtmlElement;
use wu_core::audit::{Entry, PAGE_CALLER, USER_CALLER};
use wu_core::failure::Outcome;
use wu_core::result::Account;

use crate::dom;
use crate::i18n::say;
use crate::problem::Fallible;

/// `running_since` is when the oldest call that is still running began.
pub fn outcome(entry: &Entry, running_since: Option<f64>) -> Fallible<HtmlElement> {
    let (class, key) = outcome_words(entry, running_since);
    dom::text("span", class, &say(key))
}

/// The class and the message for an entry's outcome.
pub fn outcome_words(entry: &Entry, running_since: Option<f64>) -> (&'static str, &'static str) {
    let is_running =
        || entry.reason.is_none() && running_since.is_some_and(|since| Date::parse(&entry.time) >= since);
    match entry.outcome {
        _ if entry.answer == Some(Account::Accepted) && entry.reason.is_some() => {
            ("outcome", "outcomeSentThenStopped")
        }
        _ if entry.unanswered => ("outcome", "outcomeUnanswered"),
        Outcome::Ok if entry.answer == Some(Account::Refused) => ("outcome error", "outcomeRefused"),
        Outcome::Ok => ("outcome ok", "outcomeOk"),
        Outcome::Denied => ("outcome", "outcomeDenied"),
        Outcome::Error => ("outcome error", "outcomeError"),
        Outcome::Interrupted if is_running() => ("outcome", "outcomeRunning"),
        Outcome::Interrupted => ("outcome", "outcomeInterrupted"),
    }
}

pub fn caller(caller: &str) -> String {
    match caller {
        PAGE_CALLER => say("callerPage"),
        USER_CALLER => say("callerUser"),
        "browser" => say("callerBrowser"),
        "cli" => say("callerCommand"),
        _ => legible(caller.strip_prefix("mcp:").unwrap_or(caller)),
    }
}

/// Spells out the characters that could hide or reorder what the user is asked to judge.
pub fn legible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{7f}'..='\u{9f}'
            | '\u{61c}'
            | '\u{200b}'
            | '\u{200e}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}'
            | '\u{e0000}'..='\u{e007f}' => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Shows the log's UTC times in the user's time zone and language.
pub struct TimeFormat(js_sys::Function);

impl TimeFormat {
    pub fn time_only() -> Fallible<Self> {
        Self::new(&json!({ "timeStyle": "medium" }))
    }

    pub fn minutes() -> Fallible<Self> {
        Self::new(&json!({ "timeStyle": "short" }))
    }

    pub fn with_date() -> Fallible<Self> {
        Self::new(&json!({ "dateStyle": "short", "timeStyle": "medium" }))
    }

    fn new(options: &Value) -> Fallible<Self> {
        let options = js_sys::JSON::parse(&options.to_string())?;
        Ok(Self(Intl::DateTimeFormat::new(&js_sys::Array::new(), &options.into()).format()))
    }

    /// `time` is whatever `new Date` takes.
    pub fn spell(&self, time: &JsValue) -> Option<String> {
        self.0.call1(&JsValue::NULL, &Date::new(time)).ok()?.as_string()
    }

    pub fn show(&self, iso: &str) -> Fallible<HtmlElement> {
        let local = self.spell(&iso.into());
        let time = dom::text("time", "", local.as_deref().unwrap_or(iso))?;
        time.set_attribute("datetime", iso)?;
        Ok(time)
    }
}
