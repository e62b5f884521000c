//! Stops a row that would store another row's draft, in a field that it leaves alone.

use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::expect::Expect;
use wu_core::recipe::takes::ValueKind;
use wu_core::shown_step::Identified;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, text};

use super::locate;
use super::step::Player;
use crate::jobs::record;

/// It comes before the step at this place. `step` is what the row's values have left of that.
pub async fn ensure_none(
    player: &mut Player<'_>,
    place: usize,
    step: Option<&RecipeStep>,
) -> Result<(), Failure> {
    let has_seen_all = look(player, place).await?;
    // A fill's own values may bring the field up, so they go in once without the press that saves.
    if let Some(fill) = step.filter(|step| {
        !has_seen_all && !step.fields.is_empty() && (step.expect.sent.is_empty() || step.presses())
    }) {
        let expect = Expect {
            signed_in: fill.expect.signed_in,
            may_send: fill.expect.may_send.clone(),
            ..Expect::default()
        };
        let entering = RecipeStep {
            tool: fill.tool.clone(),
            fields: fill.fields.clone(),
            expect,
            ..RecipeStep::default()
        };
        player.play(place, &entering).await?;
        look(player, place).await?;
    }
    Ok(())
}

/// Gives whether each field that may hold a draft was there to be looked at.
async fn look(player: &Player<'_>, place: usize) -> Result<bool, Failure> {
    let Player { context, recipe, values, .. } = player;
    let (step, unsaved) = (&recipe.steps[place], context.worker.unsaved_values.get().clone());
    let mut has_seen_all = true;
    for entry in step.entries().filter(|entry| {
        ![ValueKind::Box, ValueKind::File].contains(&entry.takes.kind) && recipe.leaves_alone(entry, values)
    }) {
        let param = entry.param().filter(|name| unsaved.has_any(recipe, name, values));
        let Some((name, target)) = param.zip(entry.target) else { continue };
        let may_be_absent = RecipeStep { optional: true, ..step.clone() };
        let Ok(found) = locate::leading(context, &may_be_absent, &[target], values).await else {
            has_seen_all = false;
            continue;
        };
        let ask = Ask::Identify { query: ElementQuery::of_selector(&found[0].reference), is_next: false };
        let holds = record::look_at_page::<Identified>(context, ask).await.and_then(|field| field.holds);
        if let Some(held) = holds
            .as_ref()
            .and_then(|holds| holds.text())
            .filter(|held| unsaved.has(recipe, name, values, held))
        {
            return Err(Failure::new(format!(
                "{} holds {}, which another row typed and did not save. Discard that draft on the site, or let an empty cell clear the field",
                locate::describe(target, values),
                text::quote(&text::cut(held, 80))
            )));
        }
    }
    Ok(has_seen_all)
}
