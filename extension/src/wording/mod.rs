//! Calls and log entries as sentences, in the page's own words and the user's language.

mod calls;
mod changes;
mod elements;

use wu_core::audit::{CLEAR_ACTION, Entry, POLICY_ACTION, RECIPE_ACTION, SEND_ACTION};
use wu_core::shown_step::ShownStep;

use crate::entry::legible;
use crate::i18n::{say, say_with};

pub use self::changes::sending_name;

pub fn of_step(step: &ShownStep) -> String {
    legible(&calls::sentence(step))
}

pub fn of_entry(entry: &Entry) -> String {
    legible(&match entry.action.as_str() {
        POLICY_ACTION => changes::sentence(&entry.params),
        CLEAR_ACTION => say("clearedLog"),
        RECIPE_ACTION => calls::of_recipe(&entry.params),
        SEND_ACTION => say_with("doSend", &[entry.params["write"].as_str().unwrap_or_default()]),
        action => calls::sentence(&ShownStep {
            action: action.into(),
            params: entry.params.clone(),
            target: entry.target.clone(),
            to: None,
        }),
    })
}
