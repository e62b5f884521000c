//! How a logged call ended, for a person. The agent's words for it stay under the entry's details.

use wu_core::Kind;
use wu_core::audit::Entry;
use wu_core::failure::Outcome;
use wu_core::result::Account;

use super::elements::quoted;
use crate::i18n::{say, say_with};

/// What became of its writes, if it sent any.
pub fn answer(entry: &Entry) -> Option<String> {
    let key = match entry.answer {
        _ if entry.sent.is_empty() => return None,
        Some(Account::Accepted) => "sentAccepted",
        Some(Account::Refused) => "sentRefused",
        Some(Account::Unknown) => "sentUnknown",
        None => "sentSomething",
    };
    Some(say(key))
}

/// Why it failed, or what the page objected to.
pub fn reason(entry: &Entry) -> Option<String> {
    if let Some(words) = &entry.page_says {
        return Some(say_with("pageSaid", &[&quoted(words)]));
    }
    entry.reason.as_ref()?;
    Some(match entry.failure_kind().unwrap_or_default() {
        _ if entry.unanswered => say("whyUnanswered"),
        Kind::NoBrowser | Kind::Other if entry.outcome == Outcome::Interrupted => say("whyInterrupted"),
        kind => of_kind(kind),
    })
}

pub fn of_kind(kind: Kind) -> String {
    say(match kind {
        Kind::SiteOff => "whySiteOff",
        Kind::PermissionDenied => "whyPermission",
        Kind::UserDenied => "whyYouDenied",
        Kind::SendingBlocked => "whySending",
        Kind::Paused => "whyPaused",
        Kind::Cancelled => "whyCancelled",
        Kind::Replaced => "whyReplaced",
        Kind::NotRegistered | Kind::InvalidParams => "whyInvalid",
        Kind::NotFound | Kind::StaleRef => "whyNotFound",
        Kind::Ambiguous => "whyAmbiguous",
        Kind::NotActionable => "whyNotUsable",
        Kind::DialogDismissed => "whyDialog",
        Kind::PopupBlocked => "whyPopup",
        Kind::OptionNotFound => "whyNoOption",
        Kind::Rejected => "whyRejected",
        Kind::TimedOut => "whyTimedOut",
        Kind::RecipeStopped => "whyRecipe",
        Kind::ScriptStopped => "whyScript",
        Kind::SecretRefused => "whySecret",
        Kind::HoldsDraft => "whyDraft",
        Kind::Interrupted => "whyInterrupted",
        Kind::SignedOut => "whySignedOut",
        Kind::NoBrowser | Kind::Other => "whyOther",
    })
}
