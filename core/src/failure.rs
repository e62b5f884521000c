//! Why a call did not succeed. The start of each reason is part of the public interface, so
//! each is spelled here alone.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::permission::Permission;

const NO_ANSWER: &str = "The confirmation got no answer in time.";

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Denied,
    Error,
    /// Nobody knows whether it ran. An audit entry is stored as this until its call ends.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub reason: String,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub outcome: Outcome,
    /// Of a batch that stopped: the results of its steps that ran, one a line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_results: Option<Box<str>>,
}

impl Failure {
    /// A failure with no fixed wording.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), hint: None, outcome: Outcome::Error, earlier_results: None }
    }

    fn prefixed(prefix: &str, detail: &dyn Display) -> Self {
        Self::new(format!("{prefix}: {detail}"))
    }

    fn denied(reason: impl Into<String>) -> Self {
        Self { outcome: Outcome::Denied, ..Self::new(reason) }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Adds a sentence, such as what was done before the failure.
    pub fn and(self, sentence: impl Display) -> Self {
        Self { reason: format!("{}. {sentence}", self.reason.trim_end_matches('.')), ..self }
    }

    /// Marks a failure after which nobody knows whether the action ran.
    pub fn with_unknown_outcome(self) -> Self {
        let warned = self.and("The outcome is unknown: look at the page before trying again.");
        Self { outcome: Outcome::Interrupted, ..warned }
    }

    pub fn site_not_enabled() -> Self {
        Self::denied("Site not enabled")
    }

    pub fn permission_denied(permission: Permission) -> Self {
        Self::denied(format!("Permission denied: {}", permission.name()))
    }

    pub fn user_denied() -> Self {
        Self::denied("User denied action")
    }

    pub fn sending_blocked(write: &str) -> Self {
        Self::denied(format!("Sending blocked: {write}"))
    }

    pub fn held_back(write: &str) -> Self {
        Self::new(format!(
            "it would now send {write}, which it did not when it was recorded. That was held back"
        ))
    }

    /// Marks a refusal that nobody gave: its question ran out.
    pub fn unanswered(self) -> Self {
        self.with_hint(NO_ANSWER)
    }

    pub fn is_unanswered(&self) -> bool {
        self.hint.as_deref() == Some(NO_ANSWER)
    }

    pub fn changed_since_approval() -> Self {
        Self::not_actionable(
            "the element that the user said yes to is gone, or its name or row has changed. Nothing was done",
        )
    }

    pub fn paused() -> Self {
        Self::denied("Paused")
            .with_hint("The user paused wu-browser. Ask them to resume it in the extension's popup.")
    }

    pub fn cancelled() -> Self {
        Self::new("Cancelled by the caller")
    }

    /// A call never lands on the document that follows the one it was judged for.
    pub fn replaced() -> Self {
        Self::new("The page was replaced or closed during the call")
    }

    pub fn leave_page_prompt() -> Self {
        Self::new("The page opened a leave-page prompt (beforeunload), which only the user can answer")
            .with_hint("Ask the user to answer it. The page may have unsaved changes.")
    }

    pub fn silent_shim() -> Self {
        Self::new("The extension's script in the page did not answer").with_hint("Reload the tab.")
    }

    pub fn not_registered(action: &str) -> Self {
        Self::new(format!("Action '{}' not registered", crate::text::cut(action, 100)))
    }

    pub fn no_browser() -> Self {
        Self::new("No browser connected")
    }

    pub fn invalid_params(detail: impl Display) -> Self {
        Self::prefixed("Invalid params", &detail)
    }

    pub fn not_found(detail: impl Display) -> Self {
        Self::prefixed("Element not found", &detail)
    }

    pub fn ambiguous(detail: impl Display) -> Self {
        Self::prefixed("Ambiguous", &detail)
    }

    pub fn stale_ref(reference: &str) -> Self {
        Self::prefixed("Stale ref", &format_args!("{reference} is gone. Get a new one from browser_read."))
    }

    pub fn not_actionable(detail: impl Display) -> Self {
        Self::prefixed("Not actionable", &detail)
    }

    pub fn dialog_dismissed(detail: impl Display) -> Self {
        Self::prefixed("Dialog dismissed", &detail)
    }

    pub fn popup_blocked(detail: impl Display) -> Self {
        Self::prefixed("Popup blocked", &detail)
    }

    pub fn option_not_found(detail: impl Display) -> Self {
        Self::prefixed("Option not found", &detail)
    }

    pub fn rejected(detail: impl Display) -> Self {
        Self::prefixed("Rejected", &detail)
    }

    pub fn timed_out(detail: impl Display) -> Self {
        Self::prefixed("Timed out", &detail)
    }

    /// The browser broke the call off, and it may or may not have run.
    pub fn interrupted(detail: impl Display) -> Self {
        Self::prefixed("Interrupted", &detail).with_unknown_outcome()
    }
}

/// The reason, then the hint and any earlier results on lines of their own.
impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.reason)?;
        let more = self.hint.as_deref().into_iter().chain(self.earlier_results.as_deref());
        more.into_iter().try_for_each(|lines| write!(formatter, "\n{lines}"))
    }
}

impl std::error::Error for Failure {}
