//! Stops a row that would store another row's draft, in a field that it leaves alone.

use wu_core::recipe::document::{Recipe, RecipeStep};
use wu_core::recipe::signs::Signs;
use wu_core::recipe::template::Values;
use wu_core::shown_step::Identified;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, text};

use super::locate;
use crate::context::Context;
use crate::jobs::record;

/// The fields of the step at this place that the row leaves alone, and in which another row has left something. Each has its parameter and its name.
pub fn at_risk<'a>(
    context: &Context,
    recipe: &'a Recipe,
    place: usize,
    values: &Values,
) -> Vec<(&'a str, String, &'a Signs)> {
    // A rehearsal's own rows leave drafts for each other, which a run's would not.
    let fields = recipe.left_alone(place, values).into_iter().filter(|_| !context.is_rehearsal);
    let unsaved = context.worker.unsaved_values.get();
    fields
        .filter_map(|(param, target)| Some((param, unsaved.field_name(recipe, param, values)?, target)))
        .collect()
}

/// Fails if one of those holds what that row left.
pub async fn ensure_none(
    context: &Context,
    recipe: &Recipe,
    place: usize,
    values: &Values,
) -> Result<(), Failure> {
    for (param, name, target) in at_risk(context, recipe, place, values) {
        let may_be_absent = RecipeStep { optional: true, ..recipe.steps[place].clone() };
        let selector = if target.role == "radio" && !name.is_empty() {
            // The row names none of the group's buttons, and any of them tells which is chosen.
            format!("input[type=radio][name={}]", text::quote(&name))
        } else {
            let Ok(mut found) = locate::leading(context, &may_be_absent, &[target], values).await else {
                continue;
            };
            found.swap_remove(0).reference
        };
        let ask = Ask::Identify { query: ElementQuery::of_selector(&selector), is_next: false };
        let Some(field) = record::look_at_page::<Identified>(context, ask).await else { continue };
        let mut held = field
            .holds
            .iter()
            .filter_map(|holds| holds.text())
            .chain(field.ticked.iter().map(String::as_str));
        if let Some(held) =
            held.find(|held| context.worker.unsaved_values.get().has(recipe, param, values, held))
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
