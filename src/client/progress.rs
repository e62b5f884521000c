//! How far a job had got when the browser was last heard, so that its caller does nothing twice.

use wu_core::wire::agent::Reached;
use wu_core::{Failure, text};

#[derive(Default)]
pub struct Progress {
    step: Option<usize>,
    row: Option<(String, usize)>,
}

impl Progress {
    pub fn note(&mut self, reached: Reached) {
        match reached {
            Reached::Step(step) => *self = Self { step: Some(step), row: None },
            Reached::Row { recipe, row } => self.row = Some((recipe, row)),
        }
    }

    pub fn add_to(&self, failure: Failure) -> Failure {
        let step = self.step.map(|step| {
            format!("The batch had reached step {step}, which may have run. The steps before it have run, and no later one has acted.")
        });
        let row = self.row.as_ref().map(|(recipe, row)| {
            format!(
                "The recipe {} had reached row {row}, which may be saved. The rows before it have run, and those after it have not.",
                text::quote(recipe)
            )
        });
        step.into_iter().chain(row).fold(failure, Failure::and)
    }
}
