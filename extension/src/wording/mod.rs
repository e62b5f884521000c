//! Calls and log entries as sentences, in the page's own words and the user's language.

mod calls;
mod changes;
mod edits;
mod elements;
mod outcomes;
pub mod runs;
pub mod tables;

use wu_core::audit::{CLEAR_ACTION, Entry, POLICY_ACTION, RECIPE_ACTION, SEND_ACTION};
use wu_core::sending::ShownWrite;
use wu_core::shown_step::ShownStep;

use crate::entry::legible;
use crate::i18n::{say, say_with};

pub use self::changes::{permission_name, sending_name};
pub use self::edits::of_state;

pub fn of_step(step: &ShownStep) -> String {
    legible(&calls::sentence(step))
}

pub fn of_entry(entry: &Entry) -> String {
    legible(&match entry.action.as_str() {
        POLICY_ACTION => changes::sentence(&entry.params),
        CLEAR_ACTION => say("clearedLog"),
        RECIPE_ACTION => calls::of_recipe(&entry.params),
        SEND_ACTION => say("doSend"),
        action => calls::sentence(&ShownStep {
            action: action.into(),
            params: with_chosen_label(entry),
            target: entry.target.clone(),
            ..ShownStep::default()
        }),
    })
}

/// An agent may have named an option by a value that the page does not show.
fn with_chosen_label(entry: &Entry) -> serde_json::Value {
    let mut params = entry.params.clone();
    let chosen = entry.entered.first().and_then(|change| change.now.text());
    if let Some((given, label)) = params.get_mut("value").zip(chosen)
        && entry.action == wu_core::Tool::Select.name()
    {
        *given = label.into();
    }
    params
}

/// An operation that is let through, with its mark in words.
pub fn of_rule(rule: &str) -> String {
    let marked = [("unpressed=*", "ruleUnpressed"), ("entered=*", "ruleEntered")].into_iter().find_map(
        |(mark, key)| Some(say_with(key, &[rule.strip_suffix(mark)?.trim_end_matches(['?', '&'])])),
    );
    legible(marked.as_deref().unwrap_or(rule))
}

pub fn of_cause(write: &ShownWrite) -> String {
    legible(&edits::cause(write))
}

/// What a call of this tool is, with none of its parameters.
pub fn of_action(action: &str) -> String {
    legible(&calls::name(action))
}

/// The sentences below an entry's own, each with its class: what it entered, what it sent, and why it failed.
pub fn details_of(entry: &Entry) -> Vec<(&'static str, String)> {
    let entered = entry.entered.iter().map(|change| ("entered", edits::sentence(change)));
    let ended = [("sent", outcomes::answer(entry)), ("reason", outcomes::reason(entry))];
    let ended = ended.into_iter().filter_map(|(class, sentence)| Some((class, sentence?)));
    entered.chain(ended).map(|(class, sentence)| (class, legible(&sentence))).collect()
}
