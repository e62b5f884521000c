//! Stops a row that would store another row's draft, in a field that it leaves alone.

use wu_core::recipe::document::{Recipe, RecipeStep};
use wu_core::recipe::signs::Signs;
use wu_core::recipe::template::Values;
use wu_core::recipe::unsaved::Entered;
use wu_core::shown_step::Identified;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, Kind, text};

use super::locate;
use crate::context::Context;
use crate::jobs::record;

/// The fields of the step at this place that the row leaves alone, and in which another row has left something. Each has its parameter
/// and its name. A save also has those of its page's earlier steps, since any later value may have brought a draft up.
pub fn at_risk<'a>(
    context: &Context,
    recipe: &'a Recipe,
    place: usize,
    values: &Values,
) -> Vec<(&'a str, String, &'a Signs)> {
    let is_save = recipe.steps[place].expect.must_save();
    let earlier =
        (0..place).rev().take_while(|earlier| is_save && recipe.steps[*earlier].expect.page.is_none());
    let pickers = earlier.clone().filter_map(|place| recipe.added_to(place));
    let fields = earlier.chain([place]).flat_map(|place| recipe.left_alone(place, values)).chain(pickers);
    // A rehearsal's own rows leave drafts for each other, which a run's would not.
    let fields = fields.filter(|_| !context.is_rehearsal);
    let unsaved = context.worker.unsaved_values.get();
    fields
        .filter_map(|(param, target)| Some((param, unsaved.field_name(recipe, param, values)?, target)))
        .collect()
}

/// Fails if one of those holds what that row left. `own` is what this row has entered so far.
pub async fn ensure_none(
    context: &Context,
    recipe: &Recipe,
    place: usize,
    values: &Values,
    own: &Entered,
) -> Result<(), Failure> {
    for (param, name, target) in at_risk(context, recipe, place, values) {
        let may_be_absent = RecipeStep { optional: true, ..recipe.steps[place].clone() };
        let selector = if ["radio", "checkbox"].contains(&target.role.as_str()) && !name.is_empty() {
            // The row names none of the group's buttons, and any of them tells which is chosen.
            format!("input[name={}]:not([type=hidden])", text::quote(&name))
        } else {
            let Ok(mut found) = locate::leading(context, &may_be_absent, &[target], values).await else {
                continue;
            };
            found.swap_remove(0).reference
        };
        let ask = Ask::Identify { query: ElementQuery::of_selector(&selector), is_next: false };
        let Some(field) = record::look_at_page::<Identified>(context, ask).await else { continue };
        // The row's own cells may tick boxes of the same group, or choose in the same picker.
        let ticked = field.ticked.iter().map(String::as_str);
        let ticked = ticked.filter(|label| !own.has_ticked(&name, label) && !recipe.picks(label, values));
        let is_left_empty = values.get(param).is_none_or(|value| value.trim().is_empty());
        let mut held =
            field.holds.iter().filter(|_| is_left_empty).filter_map(|holds| holds.text()).chain(ticked);
        if let Some(held) = held
            .find(|held| context.worker.unsaved_values.get().has(recipe, param, values, &field.path, held))
        {
            let failure = Failure::new(format!(
                "{} holds {}, which another row typed and did not save. If that is a draft, discard it on the site, or let an empty cell \
                 clear the field. If it is the record's own value, put it into the cell",
                locate::describe(target, values),
                text::quote(&text::cut(held, 80))
            ));
            let field = Some(target.name.as_str().into()).filter(|_| !target.name.is_empty());
            return Err(Failure { kind: Kind::HoldsDraft, field, ..failure });
        }
    }
    Ok(())
}
