//! What a rehearsal does in the place of each step. It takes a row up to its save, and presses nothing that saves.

use super::document::RecipeStep;
use super::expect::Expect;
use super::saves::TO_WORKER;
use crate::Tool;

pub const NO_SAVE: &str =
    "no save was seen when the recipe was recorded, so a rehearsal cannot know where to stop";

pub enum Rehearsing {
    /// This is done, and the row goes on. What the page would save by itself is held.
    Play(RecipeStep),
    /// It saves something on the side, such as a file or a tag. The row goes on without it.
    Pass,
    /// It is the save. What it enters is done, its element is found, and the row ends.
    End(Option<RecipeStep>),
}

pub fn of(step: &RecipeStep) -> Rehearsing {
    if step.expect.sent.is_empty() && step.expect.may_send.iter().all(|write| write != TO_WORKER) {
        return Rehearsing::Play(step.clone());
    }
    let mut entering = RecipeStep {
        expect: Expect { signed_in: step.expect.signed_in, ..Expect::default() },
        ..step.clone()
    };
    let submits = entering.params.shift_remove("submit").is_some_and(|submit| submit != false)
        || (step.is(Tool::Fill) && entering.target.take().is_some());
    let enters = step.is(Tool::Type) || step.is(Tool::Select) || !step.fields.is_empty();
    let is_aside = !step.expect.sent.is_empty() && !step.expect.must_save();
    match () {
        () if enters && (!submits || is_aside) => Rehearsing::Play(entering),
        () if is_aside || step.is(Tool::Upload) => Rehearsing::Pass,
        () => Rehearsing::End(enters.then_some(entering)),
    }
}
