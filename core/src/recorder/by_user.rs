//! Makes a recording's steps of what the user does in a tab. Times are in milliseconds since 1970.

use serde::{Deserialize, Serialize};

use crate::Tool;
use crate::recipe::recording::{RecordedStep, Recording};
use crate::wire::document::UserDeed;
use crate::wire::framing;
use crate::write::WriteState;

/// A page that loads this soon after a step is that step's doing, though it may have no referrer.
const FOLLOWING_MS: f64 = 1_500.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserRecording {
    pub tab: i32,
    pub recording: Recording,
    pub has_ended: bool,
    /// The tab's address, and the time, as the last step began.
    url: String,
    last_step_at: f64,
}

impl UserRecording {
    pub fn new(tab: i32, url: String, now: f64) -> Self {
        let recording = Recording { start: Some(url.clone()), began: now, ..Recording::default() };
        Self { tab, recording, has_ended: false, url, last_step_at: now }
    }

    pub fn add(&mut self, deed: UserDeed, now: f64) {
        match (deed, self.recording.steps.last_mut()) {
            (UserDeed::Step { tool, params, target, to, labels, url }, _) => {
                url.iter().for_each(|url| self.note_page(url));
                self.last_step_at = now;
                let params = framing::parse(params.0.as_bytes()).unwrap_or_default();
                self.recording.add_by_user(RecordedStep {
                    tool,
                    params,
                    target,
                    to,
                    labels,
                    ..RecordedStep::default()
                });
            }
            (UserDeed::Sent(sent), Some(last)) => {
                last.sent = sent;
                // The user went on, so they had their answer.
                for write in last.sent.iter_mut().filter(|write| write.state == WriteState::Loading) {
                    write.state = WriteState::Answered;
                }
            }
            (UserDeed::Accepted(text), Some(last)) if last.is(Tool::Click) || last.is(Tool::Press) => {
                last.params.insert("dialog".into(), "accept".into());
                last.params.extend(text.map(|text| ("promptText".into(), text.into())));
            }
            (UserDeed::Went(url), _) if now - self.last_step_at > FOLLOWING_MS => {
                let params =
                    [("op".into(), "open".into()), ("url".into(), url.clone().into())].into_iter().collect();
                self.recording.add(RecordedStep {
                    tool: Tool::Tabs.name().into(),
                    params,
                    ..RecordedStep::default()
                });
                self.url = url;
            }
            (UserDeed::Sent(_) | UserDeed::Accepted(_) | UserDeed::Went(_), _) => {}
        }
    }

    /// The tab's address is what the last step has led to.
    pub fn note_page(&mut self, url: &str) {
        if let Some(last) =
            self.recording.steps.last_mut().filter(|last| self.url != url || !last.sent.is_empty())
        {
            last.page = Some(url.into());
        }
        self.url = url.into();
    }
}
