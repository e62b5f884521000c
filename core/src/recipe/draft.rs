//! What a user reviews before a recording becomes a recipe.

use serde::{Deserialize, Serialize};

use super::document::Recipe;
use super::entered::{add_name, entered, secrets};
use super::recording::Recording;
use super::signs::Seen;
use super::template::{self, Values};
use super::{made_up, save};
use crate::shown_step::ShownStep;
use crate::tools::recipe::Author;
use crate::{mask, text};

/// A recording as its user reviews it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub start: String,
    pub steps: Vec<ShownStep>,
    /// The values that could vary, each with a name to suggest.
    pub values: Vec<(String, String)>,
    /// The names of the secrets, which always do.
    pub secrets: Vec<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Warning {
    /// No save was seen, so no row can be known to be done.
    NoSave,
    /// This step, from 1, holds a text that the page made up after an earlier save.
    MadeUp { step: usize, text: String },
}

impl Warning {
    pub fn for_agent(&self) -> String {
        match self {
            Self::NoSave => "No save was seen in the recording, so its rows will be unverified.".into(),
            Self::MadeUp { step, text } => format!(
                "Step {step} holds {}, which the page made up after an earlier step. Every row will use that same one.",
                text::quote(text)
            ),
        }
    }
}

pub fn of(recording: &Recording) -> Result<Draft, String> {
    let plain = save::recipe(recording, "draft", Author::User, &[])?;
    let (mut names, mut values): (_, Vec<(String, String)>) = (plain.param_names(), Vec::new());
    let hidden: Vec<_> = secrets(recording).into_iter().map(|(_, secret)| secret).collect();
    for (recorded, step) in recording.steps.iter().zip(&plain.steps) {
        let own = recorded.target.as_ref().and_then(Seen::own);
        let is_picked = |role: &str| {
            matches!(role, "option" | "radio") || (role == "link" && own.is_some_and(|own| own.is_listed))
        };
        let named = step
            .target
            .iter()
            .flat_map(|signs| signs.row.first().or(is_picked(&signs.role).then_some(&signs.name)));
        for (hint, value) in entered(recorded)
            .into_iter()
            .chain(named.map(|words| ("item".into(), template::fill(words, &Values::new()))))
        {
            if !value.is_empty()
                && !hidden.contains(&value)
                && values.iter().all(|(_, known)| *known != value)
            {
                values.push((add_name(&mut names, &hint), value));
            }
        }
    }
    let masked = plain.params.iter().map(|param| (param.name.clone(), String::new())).collect();
    Ok(Draft {
        start: mask::urls(&plain.start).into(),
        steps: plain.shown(&masked),
        values,
        secrets: plain.param_names(),
        warnings: warnings(recording, &plain),
    })
}

/// What the user must know before they rely on a recipe.
pub fn warnings(recording: &Recording, recipe: &Recipe) -> Vec<Warning> {
    let numbers = made_up::in_fixed_texts(recording, recipe)
        .into_iter()
        .map(|(step, text)| Warning::MadeUp { step, text });
    (!recipe.has_save()).then_some(Warning::NoSave).into_iter().chain(numbers).collect()
}
