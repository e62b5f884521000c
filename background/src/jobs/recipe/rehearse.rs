//! Takes a row up to its save, in a tab whose writes are all held, and tells what it would change.

use wu_core::edit::{self, Edit, FieldChange, FormFields, Shows};
use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::rehearsal::{self, Rehearsing};
use wu_core::recipe::template::{self, Values};
use wu_core::shown_step::Identified;
use wu_core::tools::element::ElementQuery;
use wu_core::tools::recipe::Rehearsed;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, Kind, Tool, limits, reference};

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
    told: &mut Rehearsed,
) -> Result<bool, Failure> {
    let (steps, values) = (player.recipe.steps.len(), player.values);
    let (played, ends) = match rehearsal::of(step) {
        Rehearsing::Play(played) => (Some(played), false),
        Rehearsing::End(entering) => (entering, true),
        Rehearsing::Pass => {
            told.edits.extend(step.entries().map(|entry| passed_over(step, &entry.text(), values)));
            return Ok(true);
        }
    };
    if let Some(played) = played {
        let outcome = player.play(place, &played).await;
        let edits = edit::merged(player.edits.iter());
        for edit in &edits {
            told.places.insert(edit.reference.clone(), told.edits.len());
            told.edits.push(edit.change(limits::LOGGED_VALUE_CHARS));
        }
        told.edits.extend(pick_of(player, place, step).filter(|_| edits.is_empty() && outcome.is_ok()));
        note_unchanged(player, told).await;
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
                    told.edits.extend(tick_of(player, step, &found.reference).await);
                    let signs = locate::signs_found(target, values, &found);
                    (told.presses, told.pressed) = (Some(locate::line(&signs)), Some(signs.named()));
                }
            }
        }
        (told.saving_step, told.unreached) = (Some(place + 1), (place + 2..=steps).collect());
    }
    Ok(!ends)
}

async fn note_unchanged(player: &Player<'_>, told: &mut Rehearsed) {
    for (reference, label) in &player.met {
        let is_known =
            told.places.contains_key(reference) || told.unchanged.iter().any(|(own, _)| own == reference);
        if !is_known && let Some(held) = held_by(&player.context, reference).await {
            let was = held.told(limits::LOGGED_VALUE_CHARS);
            told.unchanged
                .push((reference.clone(), FieldChange { label: label.clone(), now: was.clone(), was }));
        }
    }
}

/// A later step may have made the page write over a field, as a product does with its price. One that is only
/// reset may have lost its value or handed it on, as to a new line of an order, so both changes are told.
pub async fn read_again(job: &Job, edits: &[Edit], told: &mut Rehearsed) {
    for edit in edit::merged(edits.iter()) {
        let Some((held, place)) = written_over(job, &edit).await.zip(told.places.get(&edit.reference)) else {
            continue;
        };
        let (Some(change), now) = (told.edits.get_mut(*place), held.told(limits::LOGGED_VALUE_CHARS)) else {
            continue;
        };
        if held.is_empty() || held == edit.was {
            let reset = FieldChange { label: change.label.clone(), was: change.now.clone(), now };
            told.edits.push(reset);
        } else {
            change.now = now;
        }
    }
    for (reference, change) in told.unchanged.iter().filter(|(own, _)| !told.places.contains_key(own)) {
        let now = held_by(job, reference).await.map(|held| held.told(limits::LOGGED_VALUE_CHARS));
        told.edits
            .extend(now.filter(|now| *now != change.was).map(|now| FieldChange { now, ..change.clone() }));
    }
}

async fn written_over(job: &Job, edit: &Edit) -> Option<Shows> {
    let prefix = reference::prefix_of(&edit.reference)?;
    let document = job.worker.documents.find(|document| document.has_prefix(&prefix))?;
    let ask = Ask::Fields { names: vec![edit.field.name.clone()], edited: vec![edit.reference.clone()] };
    let page: FormFields = record::look_at(job, &document, ask).await?;
    if page.gone.is_empty() {
        return page
            .overwritten
            .into_iter()
            .find(|own| own.reference == edit.reference)
            .map(|own| own.now.shows);
    }
    // The page has drawn the field anew.
    match Vec::from_iter(page.fields.iter().filter(|field| edit.is_of(field)))[..] {
        [only] => Some(only.shows.clone()).filter(|now| *now != edit.field.shows),
        _ => None,
    }
}

async fn held_by(job: &Job, reference: &str) -> Option<Shows> {
    let ask = Ask::Identify { query: ElementQuery::of_selector(reference), is_next: false };
    record::look_at_page::<Identified>(job, ask).await?.holds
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
    let was = held_by(&player.context, reference).await;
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
