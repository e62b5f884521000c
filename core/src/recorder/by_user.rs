//! Makes a recording's steps of what the user does in a tab. Times are in milliseconds since 1970.

use serde::{Deserialize, Serialize};

use crate::Tool;
use crate::recipe::recording::{RecordedStep, Recording};
use crate::recipe::toggled::Toggled;
use crate::wire::document::UserDeed;
use crate::wire::framing;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserRecording {
    pub tab: i32,
    pub recording: Recording,
    pub has_ended: bool,
    /// The tab's address as the last step began.
    url: String,
    /// Whether the page has begun a load since, which the browser's own buttons do not make it tell.
    is_leaving: bool,
}

impl UserRecording {
    pub fn new(tab: i32, url: String, now: f64) -> Self {
        let recording = Recording { start: Some(url.clone()), began: now, ..Recording::default() };
        Self { tab, recording, has_ended: false, url, is_leaving: false }
    }

    pub fn add(&mut self, deed: UserDeed, now: f64) {
        match (deed, self.recording.steps.last_mut()) {
            (UserDeed::Step { tool, params, target, to, labels, url, at }, _) => {
                url.iter().for_each(|url| self.note_page(url));
                let params = framing::parse(params.0.as_bytes()).unwrap_or_default();
                self.recording.add_by_user(RecordedStep {
                    tool,
                    params,
                    target: target.map(|seen| *seen),
                    to: to.map(|seen| *seen),
                    labels,
                    began: at,
                    ..RecordedStep::default()
                });
            }
            (UserDeed::Sees { url, passages }, _) => {
                self.note_page(&url);
                self.recording.note_passages(passages);
            }
            (UserDeed::Alerted(message), _) => self.recording.note_alert(&message),
            (UserDeed::Leaving, _) => self.is_leaving = true,
            (UserDeed::Accepted(text), Some(last)) if last.is(Tool::Click) || last.is(Tool::Press) => {
                last.params.insert("dialog".into(), "accept".into());
                last.params.extend(text.map(|text| ("promptText".into(), text.into())));
            }
            (
                UserDeed::Turned { reference, state, is_box },
                Some(RecordedStep { target: Some(seen), params, .. }),
            ) if seen.reference == reference => {
                seen.turns = Some(state);
                if is_box && params.is_empty() {
                    params.insert("checked".into(), (state != Toggled::Off).into());
                }
            }
            (UserDeed::Arrived { url, by_itself, .. }, _) => {
                if !std::mem::take(&mut self.is_leaving) && by_itself {
                    let params = [("op".into(), "open".into()), ("url".into(), url.clone().into())]
                        .into_iter()
                        .collect();
                    let tool = Tool::Tabs.name().into();
                    self.recording.add(RecordedStep { tool, params, began: now, ..RecordedStep::default() });
                    self.url = url;
                }
            }
            (UserDeed::Accepted(_) | UserDeed::Turned { .. }, _) => {}
        }
    }

    /// The tab's address is what the last step has led to.
    pub fn note_page(&mut self, url: &str) {
        let last = self.recording.steps.len().checked_sub(1);
        let has_sent = self
            .recording
            .writes
            .iter()
            .any(|write| write.commits() && self.recording.step_of(write) == last);
        if let Some(last) = self.recording.steps.last_mut().filter(|_| self.url != url || has_sent) {
            last.page = Some(url.into());
        }
        self.url = url.into();
    }
}
