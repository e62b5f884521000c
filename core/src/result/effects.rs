//! What a result says besides the tool's own value: remarks on the call, and what followed it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// Callers get only the fields that are not empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    /// How many elements the selector matched, if more than one.
    pub matches: Option<usize>,
    /// The fields at which the browser's validation stopped a form.
    pub invalid: Vec<String>,
    pub note: Option<String>,
    pub url: Option<String>,
    pub title: Option<String>,
    pub status: Option<u16>,
    pub opened: Option<OpenedTab>,
    pub closed: bool,
    pub download: Option<Download>,
    pub dialogs: Vec<Dialog>,
    pub errors: Vec<String>,
    pub failed_requests: Vec<FailedRequest>,
    /// The new page of the frame that was acted in.
    pub frame: Option<Box<Effects>>,
    pub changes: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenedTab {
    pub tab: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Why it has no address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download {
    /// Empty where the browser does not tell it.
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    pub answer: String,
    /// What a prompt was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedRequest {
    pub method: String,
    pub url: String,
    pub status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Download {
    pub fn of(url: impl Into<String>) -> Self {
        Self { url: url.into(), filename: None }
    }
}

impl Effects {
    pub fn add_note(&mut self, sentence: &str) {
        self.note = Some(self.note.take().map_or(sentence.into(), |earlier| format!("{earlier} {sentence}")));
    }

    /// Adds what happened next. Lists are joined, and the rest is replaced.
    pub fn extend(&mut self, later: Self) {
        let Self {
            matches,
            invalid,
            note,
            url,
            title,
            status,
            opened,
            closed,
            download,
            dialogs,
            errors,
            failed_requests,
            frame,
            changes,
        } = later;
        self.matches = matches.or(self.matches);
        self.invalid.extend(invalid);
        note.iter().for_each(|note| self.add_note(note));
        self.url = url.or(self.url.take());
        self.title = title.or(self.title.take());
        self.status = status.or(self.status);
        self.opened = opened.or(self.opened.take());
        self.closed |= closed;
        self.download = download.or(self.download.take());
        self.dialogs.extend(dialogs);
        self.errors.extend(errors);
        self.failed_requests.extend(failed_requests);
        self.frame = frame.or(self.frame.take());
        self.changes = changes.or(self.changes.take());
    }

    pub(super) fn to_json(&self) -> Map<String, Value> {
        let mut all = json!(self);
        all["frame"] = json!(self.frame.as_ref().map(|frame| frame.to_json()));
        if self.download.as_ref().is_some_and(|download| download.url.is_empty()) {
            all["download"] = true.into();
        }
        let mut fields = all.as_object_mut().map(std::mem::take).unwrap_or_default();
        fields.retain(|_, value| !(value.is_null() || *value == false || *value == json!([])));
        fields
    }
}
