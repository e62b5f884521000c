//! Takes a row up to its save, in a tab whose writes are all held, and tells what it would change.

use wu_core::edit::{self, FieldChange, Shows};
use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::foreseen::Foreseen;
use wu_core::recipe::rehearsal::{self, Rehearsing};
use wu_core::recipe::template::{self, Values};
use wu_core::result::{Effects, Rejection};
use wu_core::shown_step::Identified;
use wu_core::tools::element::ElementQuery;
use wu_core::tools::recipe::Rehearsed;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, Kind, Tool};

use super::locate;
use super::step::Player;
use crate::job::Job;
use crate::jobs::record;
use crate::tabs::current;
use crate::writes::list;

/// Gives whether the row goes on.
pub async fn step(
    player: &mut Player<'_>,
    place: usize,
    step: &RecipeStep,
    foreseen: &mut Foreseen,
    told: &mut Rehearsed,
) -> Result<bool, Failure> {
    let (steps, values) = (player.recipe.steps.len(), player.values);
    let (played, ends) = match rehearsal::of(step) {
        Rehearsing::Play(played) => (Some(played), false),
        Rehearsing::End(entering) => (entering, true),
        Rehearsing::Pass => {
            step.entries().for_each(|entry| foreseen.add(passed_over(step, &entry.text(), values)));
            return Ok(true);
        }
    };
    if let Some(played) = played {
        let outcome = player.play(place, &played).await;
        let edits = edit::merged(player.edits.iter());
        if let Some((reference, before)) = player.fields_before.take() {
            foreseen.before_step(before);
            foreseen.after_step(record::fields_around(&player.context, &reference).await, &edits);
        } else if !edits.is_empty() {
            foreseen.after_step(record::fields_around(&player.context, &edits[0].reference).await, &edits);
        }
        if let Some(pick) = pick_of(player, place, step).filter(|_| edits.is_empty() && outcome.is_ok()) {
            foreseen.add(pick);
        }
        // What comes after a write that was held, such as a search's results, cannot be judged.
        let was_held = || {
            let tabs = Vec::from_iter(current::settled(&player.context));
            list::of_actions(player.context.worker, &tabs, player.context.began)
                .iter()
                .any(|write| write.commits() && !write.went())
        };
        match outcome {
            Err(failure) if failure.is(Kind::SendingBlocked) || (was_held() && !ends) => {
                told.unreached = (place + 1..=steps).collect();
                return Ok(false);
            }
            outcome => drop(outcome?),
        }
    }
    if ends {
        if let Some(target) = &step.target {
            match locate::leading(&player.context, step, &[target], values).await {
                Err(failure) if step.optional && failure.is(Kind::NotFound) => return Ok(true),
                found => {
                    let found = found?.swap_remove(0);
                    foreseen.before_step(record::fields_around(&player.context, &found.reference).await);
                    ensure_valid(&player.context, &found.reference).await?;
                    tick_of(player, step, &found.reference)
                        .await
                        .into_iter()
                        .for_each(|tick| foreseen.add(tick));
                    let signs = locate::signs_found(target, values, &found);
                    (told.presses, told.pressed) = (Some(locate::line(&signs)), Some(signs.named()));
                }
            }
        }
        (told.saving_step, told.unreached) = (Some(place + 1), (place + 2..=steps).collect());
    }
    Ok(!ends)
}

async fn identified(job: &Job, reference: &str) -> Option<Identified> {
    let ask = Ask::Identify { query: ElementQuery::of_selector(reference), is_next: false };
    record::look_at_page(job, ask).await
}

/// Fails as the press of this button would, if the browser would not send its form.
async fn ensure_valid(job: &Job, button: &str) -> Result<(), Failure> {
    let invalid = identified(job, button).await.and_then(|button| button.invalid);
    let rejection = |(field, message)| Rejection { field, message, reference: None, is_status: false };
    let effects = Effects { rejected: Vec::from_iter(invalid.map(rejection)), ..Effects::default() };
    effects.rejection().map_or(Ok(()), Err)
}

/// A click on an option changes no field that can be seen. The step before it has opened its list.
fn pick_of(player: &Player<'_>, place: usize, step: &RecipeStep) -> Option<FieldChange> {
    let option = step.target.as_ref().filter(|target| {
        step.is(Tool::Click) && ["option", "menuitemradio"].contains(&target.role.as_str())
    })?;
    Some(passed_over(player.recipe.steps.get(place.checked_sub(1)?)?, &option.name, player.values))
}

/// The change that a step would make to a box which saves itself.
async fn tick_of(player: &Player<'_>, step: &RecipeStep, reference: &str) -> Option<FieldChange> {
    let state = step.params_for(player.values, ["", ""]).ok()?["checked"].as_bool()?;
    let was = identified(&player.context, reference).await.and_then(|field| field.holds);
    let change = FieldChange {
        was: was.unwrap_or(Shows::Unknown),
        now: Shows::Ticked(state),
        ..passed_over(step, "", player.values)
    };
    (change.was != change.now).then_some(change)
}

fn passed_over(step: &RecipeStep, text: &str, values: &Values) -> FieldChange {
    let label = step.target.as_ref().map(|target| template::fill(&target.name, values)).unwrap_or_default();
    FieldChange { label, was: Shows::Unknown, now: Shows::Text(template::fill(text, values)) }
}
