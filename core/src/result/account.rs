//! What a call's result says of its writes. It is silent only where each was accepted, and says "rejected" only where
//! the server said no. All else is `unverified`.

use serde::{Deserialize, Serialize};

use super::effects::{Effects, Rejection};
use crate::text;
use crate::write::answer::SIGN_IN;
use crate::write::{self, Channel, Fate, Write};

/// What became of a step's writes, taken together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Account {
    Accepted,
    Refused,
    Unknown,
}

impl Account {
    /// It is None where nothing went that may store something.
    pub fn of(sent: &[Write]) -> Option<Self> {
        let telling: Vec<_> = sent
            .iter()
            .filter(|write| !write.only_reads && write.channel != Channel::Beacon && !write.is_refresh())
            .filter(|write| write.commits() || !write.is_exempt)
            .collect();
        let has_press = telling.iter().any(|write| write.commits());
        let last = telling.iter().rfind(|write| write.commits() == has_press)?;
        let mut effects = Effects::default();
        effects.account_for(sent, false);
        Some(match last.fate() {
            _ if effects.doubt.is_some() => Self::Unknown,
            Fate::Accepted if last.answer.is_rejected && last.may_have_stored_part() => Self::Unknown,
            Fate::Accepted | Fate::Refused if last.answer.is_rejected => Self::Refused,
            _ if effects.unverified => Self::Unknown,
            Fate::Refused => Self::Refused,
            Fate::Accepted if effects.rejected.is_empty() => Self::Accepted,
            _ => Self::Unknown,
        })
    }
}

impl Effects {
    /// `writes` are those of the call's actions. `has_submitted` says that it pressed a button or Enter.
    pub fn account_for(&mut self, writes: &[Write], has_submitted: bool) {
        let went: Vec<_> = writes.iter().filter(|write| write.went() && !write.only_reads).collect();
        let (pressed, entered): (Vec<_>, Vec<_>) =
            write::standing(&went).into_iter().partition(|write| write.commits());
        // A page often calls off a suggestion, so only an answer counts against a write that typing caused.
        let is_saved = |value: &String| {
            pressed.iter().any(|save| save.fate() == Fate::Accepted && save.carried.contains(value))
        };
        self.unverified |= entered.iter().any(|write| {
            (write.plainly_stores() || !write.carried.iter().all(is_saved))
                && write.fate() != Fate::Accepted
                && write.status > 0
        });
        self.unverified |= entered
            .iter()
            .chain(pressed.iter().filter(|write| write.may_be_analytics()))
            .any(|write| write.is_lost_among(&went));
        let has_own = pressed.iter().any(|write| !write.may_be_analytics());
        let judged: Vec<_> = pressed
            .iter()
            .filter(|write| !write.may_be_analytics() || !(has_own || write.channel == Channel::Beacon))
            .collect();
        let has_stored =
            judged.iter().any(|write| write.fate() == Fate::Accepted && !write.answer.form_is_back);
        let has_page_objected = !self.rejected.is_empty();
        for write in &judged {
            match write.fate() {
                Fate::Refused => {
                    let rejection = Rejection {
                        field: String::new(),
                        message: write.line_with_error(),
                        reference: None,
                        is_status: true,
                    };
                    self.rejected.extend((!has_page_objected).then_some(rejection));
                    if has_stored {
                        self.doubt_of(
                            write,
                            "Another write of this action was accepted, so a part may be saved.",
                        );
                    }
                }
                // Many people block analytics.
                Fate::InDoubt if write.may_be_analytics() && write.status == 0 => self.unverified = true,
                Fate::InDoubt => {
                    self.doubt_of(write, "A write went wrong, and may have been stored all the same.")
                }
                Fate::Pending | Fate::Unseen => self.unverified |= !has_page_objected,
                Fate::Accepted if !has_page_objected => self.look_at_page_after(write),
                Fate::Accepted if write.may_have_stored_part() => self
                    .doubt_of(write, "The page shows an error, but all or a part may be saved all the same."),
                Fate::Accepted | Fate::Unsent => {}
            }
        }
        if has_submitted
            && judged.is_empty()
            && writes.iter().any(|write| write.channel == Channel::Worker && write.commits())
        {
            self.unverified = true;
            self.add_note("The page handed the work to a worker of its own, whose requests cannot be seen.");
        }
    }

    fn doubt_of(&mut self, write: &Write, why: &str) {
        if self.doubt.is_none() {
            (self.unverified, self.doubt) = (true, Some(write.line_with_error()));
            self.add_note(why);
        }
    }

    fn look_at_page_after(&mut self, write: &Write) {
        let note = match write.answer.news.first() {
            _ if write.answer.kind == SIGN_IN => {
                "The answer asks for a password, so the session may have ended.".into()
            }
            Some(news) if write.redirected_to.is_none() => {
                format!("The same form came back, and now says {}.", text::quote(news))
            }
            // A server that has stored a form nearly always redirects.
            _ if write.channel == Channel::Load && write.answer.is_other_page && write.redirected_to.is_none() && !write.carried.is_empty() => {
                "The form was answered with a page, and no redirect. Only that page says whether it was stored.".into()
            }
            _ if write.answer.error.is_some() => {
                format!("The answer marks an error: {}.", write.line_with_error())
            }
            _ if write.answer.warning.is_some() => {
                format!("The next page warns: {}.", text::quote(write.answer.warning.as_deref().unwrap_or_default()))
            }
            _ if write.answer.may_refuse => "The answer may be a refusal. The page may say more.".into(),
            _ => return,
        };
        self.unverified = true;
        self.add_note(&note);
    }
}
