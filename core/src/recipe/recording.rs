//! A job as it is being recorded, before its values have become parameters.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::expect::are_alike;
use super::signs::Seen;
use crate::write::Write;
use crate::{Tool, limits};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// None until a page is open.
    pub start: Option<String>,
    pub steps: Vec<RecordedStep>,
    /// The tabs that it has been in. A step names one by its place here, from 1.
    pub tabs: Vec<i32>,
    /// In milliseconds since 1970.
    pub began: f64,
    /// Every write in the tab's log since then, which is read as the recording ends.
    pub all_sent: Vec<Write>,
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
    pub sent: Vec<Write>,
    /// The writes of the page that it led to.
    pub in_passing: Vec<Write>,
    /// The address afterwards, if it changed or something was sent.
    pub page: Option<String>,
}

impl RecordedStep {
    pub fn is(&self, tool: Tool) -> bool {
        self.tool == tool.name()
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

    /// Those that no step caused, such as a late autosave.
    pub fn sent_by_page(&self) -> Vec<Write> {
        let mut rest = self.all_sent.clone();
        for own in self.steps.iter().flat_map(|step| &step.sent) {
            let place = rest.iter().position(|write| are_alike(write, own));
            place.map(|place| rest.remove(place));
        }
        rest
    }

    /// A person's keys come one by one, and a double click as two.
    pub fn add_by_user(&mut self, step: RecordedStep) {
        let is_second_click = step.params.get("count").is_some_and(|count| count == 2);
        match self.steps.last_mut().filter(|last| {
            last.has_target_of(&step) && (step.is(Tool::Type) || step.is(Tool::Select) || is_second_click)
        }) {
            Some(last) => (last.params, last.labels) = (step.params, step.labels),
            None => self.add(step),
        }
    }

    /// A user's recording without the steps that they dropped. A page saves typing after a pause, or as its field is
    /// left, and a run has another pace than a person, so such a write may come with the step beside it.
    pub fn as_reviewed(&self, dropped: &[usize]) -> Self {
        let mut steps: Vec<_> = self
            .steps
            .iter()
            .enumerate()
            .filter(|(place, _)| !dropped.contains(place))
            .map(|(_, step)| step.clone())
            .collect();
        for place in 1..steps.len() {
            let [earlier, later] = &mut steps[place - 1..=place] else { continue };
            if earlier.is(Tool::Type) {
                later.in_passing.extend(earlier.sent.clone());
                earlier.in_passing.append(&mut earlier.sent);
                earlier.in_passing.extend(later.sent.iter().filter(|_| later.is(Tool::Type)).cloned());
            }
        }
        Self { steps, ..self.clone() }
    }
}
