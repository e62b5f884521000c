//! What a step must bring about: the saves that it sends, their answers, and the kind of page that it reaches.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pattern;
use super::template::Values;
use crate::write::Write;

/// A path has `*` for each segment that differs from one run to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    /// The saves: writes that must be sent and accepted, such as `POST /orders/*?action=save`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<String>,
    /// How each save went in the recording. One that is not here needs only an answer with no error.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, Recorded>,
    /// Writes that may come or not, such as a form's refresh.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub may_send: Vec<String>,
    /// The path of the page afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    /// The step is an extract that was not complete in the recording either.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The step brought a file, as it must in every row.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub file: bool,
    /// Its page did not ask to sign in. If that does now, the run stops before the step.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub signed_in: bool,
}

/// A save, as it went in the recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Recorded {
    /// The parameters whose values it must carry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub carries: Vec<String>,
    /// The names of the fields that it had as they were set, and must have so. `NAME=` holds for a row that leaves one empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// The labels of other fields with one of those names, such as a filter's, which it did not have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub namesakes: Vec<String>,
    /// How often it must be sent, if more than once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<usize>,
    /// The page sends it by itself after typing or a choice, with no press.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub autosave: bool,
    /// How many seconds after the step it began, if it was late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<u32>,
    /// It makes something whose id a later save carries, such as a tag, and is not needed where that exists already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// The path that it was redirected to, with its query. `<n>` stands for a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect: Option<String>,
    /// The type of its answer: `html`, `json`, `script`, `text`, `nothing` or `sign-in page`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The top members of its JSON, or the first word of its text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
    /// The form came back after it, with these new lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form_says: Option<Vec<String>>,
    /// The alerts on the page that it led to. Any other leaves a row in doubt.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alerts: Vec<String>,
    /// The passing message on that page, or the one line that answered. Another in its place leaves a row in doubt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    /// Nothing in its answer looked like a refusal, so an answer in which something does leaves a row in doubt.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub plain: bool,
}

impl Expect {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it has a save that every row must send.
    pub fn must_save(&self) -> bool {
        self.sent.iter().any(|save| self.answers.get(save).is_none_or(|save| !save.optional))
    }

    /// Lets its patterns fit any value in the place of these.
    pub fn loosen(&mut self, values: &Values) {
        let operation = |operation: &String| pattern::without_values(operation, values, "=*");
        [&mut self.sent, &mut self.may_send].into_iter().flatten().for_each(|own| *own = operation(own));
        self.page = self.page.as_ref().map(operation);
        let answer = |(save, answer): (String, Recorded)| {
            let redirect =
                answer.redirect.as_ref().map(|redirect| pattern::without_values(redirect, values, ""));
            (operation(&save), Recorded { redirect, ..answer })
        };
        self.answers = std::mem::take(&mut self.answers).into_iter().map(answer).collect();
    }

    /// The save that this write is, if it is one.
    pub fn save_of(&self, write: &Write) -> Option<&String> {
        let is_by_typing = write.cause.is_some() && !write.commits();
        let may_be = |save: &&String| {
            pattern::is_operation(save, write)
                && !(is_by_typing && self.answers.get(*save).is_some_and(|save| !save.autosave))
        };
        self.sent.iter().filter(may_be).max_by_key(|save| save.len())
    }

    /// Whether the step saves nothing, and leads to a page whose address has an id or a value.
    pub fn opens_record(&self) -> bool {
        !self.must_save() && self.page.as_ref().is_some_and(|page| page.contains('*'))
    }

    pub fn is_page(&self, url: &str) -> bool {
        self.page.as_ref().is_none_or(|page| pattern::is_path(page, url))
    }
}
