//! A page may keep what was typed and not saved, and put it into its next form. A row that leaves that field alone would store it.

use wu_core::edit::Edit;
use wu_core::recipe::document::{Recipe, RecipeStep};
use wu_core::recipe::takes::ValueKind;
use wu_core::recipe::template::{self, Values};
use wu_core::shown_step::Identified;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, text};

use super::locate;
use crate::context::Context;
use crate::jobs::record;
use crate::worker::Worker;

/// A page keeps only its last draft.
const MOST_KEPT: usize = 200;

/// Another record may well have the same choice or number of its own, so those count only where the row starts at the same address.
fn field_print(recipe: &Recipe, param: &str, values: &Values) -> u32 {
    let mut entries = recipe.steps.iter().flat_map(RecipeStep::entries);
    let is_text = entries.any(|entry| entry.param() == Some(param) && entry.takes.kind == ValueKind::Text);
    let start = if is_text { String::new() } else { template::fill(&recipe.start, values) };
    text::fingerprint(&[&recipe.name, param, &start])
}

fn value_print(value: &str) -> u32 {
    text::fingerprint(&[&text::squeeze(value)])
}

/// Notes the values of a row that has ended. `left` are the edits that it has not saved.
pub fn note(worker: &Worker, recipe: &Recipe, values: &Values, left: Option<&[Edit]>) {
    // A field's default is no edit.
    let typed: Vec<_> =
        left.into_iter().flatten().filter_map(|edit| edit.field.shows.text().map(value_print)).collect();
    let open = recipe.params.iter().filter(|param| !param.secret);
    let own: Vec<_> = open
        .filter_map(|param| {
            Some((&param.name, values.get(&param.name).filter(|value| !value.trim().is_empty())?))
        })
        .map(|(name, value)| (field_print(recipe, name, values), value_print(value)))
        .collect();
    worker.unsaved_values.update(|unsaved| {
        unsaved.retain(|other| !own.contains(other) || (left.is_some() && !typed.contains(&other.1)));
        unsaved.extend(own.into_iter().filter(|(_, value)| typed.contains(value)));
        unsaved.drain(..unsaved.len().saturating_sub(MOST_KEPT));
    });
}

/// Fails if a field that the row leaves alone holds what another row typed there and did not save.
pub async fn ensure_none(
    context: &Context,
    recipe: &Recipe,
    step: &RecipeStep,
    values: &Values,
) -> Result<(), Failure> {
    let unsaved = context.worker.unsaved_values.get().clone();
    for entry in step.entries().filter(|entry| {
        ![ValueKind::Box, ValueKind::File].contains(&entry.takes.kind) && recipe.leaves_alone(entry, values)
    }) {
        let Some((name, target)) = entry.param().zip(entry.target) else { continue };
        let own = field_print(recipe, name, values);
        if unsaved.iter().all(|(field, _)| *field != own) {
            continue;
        }
        let may_be_absent = RecipeStep { optional: true, ..step.clone() };
        let Ok(found) = locate::leading(context, &may_be_absent, &[target], values).await else { continue };
        let ask = Ask::Identify { query: ElementQuery::of_selector(&found[0].reference), is_next: false };
        let holds = record::look_at_page::<Identified>(context, ask).await.and_then(|field| field.holds);
        if let Some(held) = holds
            .as_ref()
            .and_then(|holds| holds.text())
            .filter(|held| unsaved.contains(&(own, value_print(held))))
        {
            return Err(Failure::new(format!(
                "{} holds {}, which another row typed and did not save. Discard that draft on the site, or let an empty cell clear the field",
                locate::describe(target, values),
                text::quote(&text::cut(held, 80))
            )));
        }
    }
    Ok(())
}
