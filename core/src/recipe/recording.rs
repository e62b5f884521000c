//! A job as it is being recorded, before its values have become parameters.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::signs::Seen;
use crate::tools::facts::Effect;
use crate::write::{Channel, Fate, Write};
use crate::{Tool, limits};

/// How long after the last step a recording waits for a save to begin, and for one to be answered.
const AUTOSAVE_MS: f64 = 5_500.0;
const ANSWER_MS: f64 = 20_000.0;
const MOST_ALERTS: usize = 20;
const MOST_PASSAGES: usize = 150;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// None until a page is open.
    pub start: Option<String>,
    /// What that page showed, as in [`RecordedStep::passages`].
    pub passages: Vec<String>,
    pub steps: Vec<RecordedStep>,
    /// The tabs that it has been in. A step names one by its place here, from 1.
    pub tabs: Vec<i32>,
    /// In milliseconds since 1970.
    pub began: f64,
    /// The writes of its actions, as they stood when it was last looked at.
    pub writes: Vec<Write>,
    /// Why it cannot be saved.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordedStep {
    pub tool: String,
    pub params: Map<String, Value>,
    pub target: Option<Seen>,
    pub to: Option<Seen>,
    pub fields: Vec<(Seen, Value)>,
    /// The labels of the options that a select chose.
    pub labels: Vec<String>,
    /// The step's writes are those whose cause lies between these two times. With no end, it lasts until the next step.
    pub began: f64,
    pub ended: Option<f64>,
    /// What the page showed after it, where a new record's number may stand.
    pub passages: Vec<String>,
    /// What its caller was told of the page, which may also be of frames and fields.
    pub shown: String,
    /// The messages of the `alert` boxes that came after it.
    pub alerts: Vec<String>,
    /// It is an extract that was not complete.
    pub is_partial: bool,
    pub has_brought_file: bool,
    /// The address afterwards, if it changed or something was sent.
    pub page: Option<String>,
}

impl RecordedStep {
    pub fn is(&self, tool: Tool) -> bool {
        self.tool == tool.name()
    }

    fn only_looks(&self) -> bool {
        Tool::from_name(&self.tool).is_some_and(|tool| tool.facts().effect == Effect::Looks)
    }

    /// The address that it loads, if that is all that it does.
    pub fn address(&self) -> Option<&str> {
        let is_load = self.is(Tool::Navigate)
            || (self.is(Tool::Tabs) && self.params.get("op").is_some_and(|op| op == "open"));
        self.params.get("url").or(self.params.get("route")).filter(|_| is_load)?.as_str()
    }

    fn has_target_of(&self, other: &Self) -> bool {
        self.tool == other.tool
            && self
                .target
                .as_ref()
                .zip(other.target.as_ref())
                .is_some_and(|(one, other)| one.reference == other.reference)
    }
}

impl Recording {
    pub fn note_alert(&mut self, message: &str) {
        let Some(RecordedStep { alerts, .. }) = self.steps.last_mut() else { return };
        if alerts.len() < MOST_ALERTS && alerts.iter().all(|known| known != message) {
            alerts.push(message.into());
        }
    }

    /// A job that begins by going somewhere starts there.
    pub fn add(&mut self, step: RecordedStep) {
        match step.address().filter(|_| self.steps.is_empty()) {
            Some(address) => self.start = Some(address.into()),
            None if self.steps.len() >= limits::RECIPE_STEPS => {
                self.fault = Some("the recording is over the limit of 200 steps".into())
            }
            None => self.steps.push(step),
        }
    }

    /// Adds what the page shows now to the last step. A toast may be gone by the next look.
    pub fn note_passages(&mut self, shown: Vec<String>) {
        let known = self.steps.last_mut().map_or(&mut self.passages, |last| &mut last.passages);
        for passage in shown.into_iter().take(MOST_PASSAGES) {
            known.extend((!known.contains(&passage)).then_some(passage));
        }
        known.drain(..known.len().saturating_sub(2 * MOST_PASSAGES));
    }

    /// Takes in a tab's writes as they now stand.
    pub fn note_writes(&mut self, writes: Vec<Write>) {
        for mut write in writes {
            (write.answer.text, write.answer.new_text) = Default::default();
            match self.writes.iter().position(|known| known.id == write.id) {
                Some(place) => self.writes[place] = write,
                None => self.writes.push(write),
            }
        }
    }

    /// The place of the step that a write belongs to. It has none if its call is no part of the job.
    pub fn step_of(&self, write: &Write) -> Option<usize> {
        let place = self.steps.iter().rposition(|step| step.began <= write.began() && !step.only_looks())?;
        (write.cause.is_none() || self.steps[place].ended.is_none_or(|ended| write.began() < ended))
            .then_some(place)
    }

    /// Whether the page may yet send or finish the job's save, as an autosave does a moment after the typing.
    pub fn may_yet_save(&self, now: f64) -> bool {
        let Some(last) = self.steps.iter().rposition(|step| !step.only_looks()) else { return false };
        let step = &self.steps[last];
        let is_pending = |write: &Write| write.fate() == Fate::Pending && write.channel != Channel::Socket;
        let enters = [Tool::Type, Tool::Select].into_iter().any(|tool| step.is(tool))
            || step.is(Tool::Fill) && step.target.is_none();
        let has_saved =
            self.writes.iter().any(|write| write.went() && (!enters || self.step_of(write) == Some(last)));
        (self.writes.iter().any(is_pending) && now < step.began + ANSWER_MS)
            || (!has_saved && now < step.began + AUTOSAVE_MS)
    }

    /// A person's keys come one by one, and a double click as two.
    pub fn add_by_user(&mut self, step: RecordedStep) {
        let is_second_click = step.params.get("count").is_some_and(|count| count == 2);
        // Both of its clicks have come as steps of their own.
        if is_second_click
            && matches!(&self.steps[..], [.., first, second] if [first, second].iter().all(|own| own.is(Tool::Click) && own.has_target_of(&step)))
        {
            self.steps.pop();
        }
        match self.steps.last_mut().filter(|last| {
            last.has_target_of(&step) && (step.is(Tool::Type) || step.is(Tool::Select) || is_second_click)
        }) {
            Some(last) => {
                // What the page said of a slip is no part of a job that went well.
                last.alerts.retain(|_| is_second_click);
                (last.params, last.labels) = (step.params, step.labels)
            }
            None => self.add(step),
        }
    }

    /// A user's recording without the steps that they dropped, and so without those steps' writes.
    pub fn as_reviewed(&self, dropped: &[usize]) -> Self {
        let ends = self.steps.iter().skip(1).map(|next| Some(next.began)).chain([None]);
        let steps = self.steps.iter().zip(ends).enumerate().filter(|(place, _)| !dropped.contains(place));
        Self {
            steps: steps.map(|(_, (step, ended))| RecordedStep { ended, ..step.clone() }).collect(),
            ..self.clone()
        }
    }
}
