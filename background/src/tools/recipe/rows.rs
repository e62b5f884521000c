//! Runs a recipe for each of its rows.

use serde_json::{Map, Value, json};
use wu_core::gate::Sites;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::run::{Leftover, Next, Run};
use wu_core::recipe::template::{self, Values};
use wu_core::shown_step::ShownStep;
use wu_core::tools::recipe::{Ran, Recipes, StepOutput};
use wu_core::{Failure, Origin, Tool};

use super::step::Player;
use crate::confirm;
use crate::context::Context;
use crate::state::documents::TOP_FRAME;
use crate::tabs::current;
use crate::tools::batch::StepRunner;
use crate::waiting::now;

/// A row's outputs end the call early past this size, so that none is cut from its result.
const OUTPUT_BYTES: usize = 20_000;
const MOST_APPROVED: usize = 20;

pub async fn run(context: &Context, params: Recipes, run_step: StepRunner) -> Result<Ran, Failure> {
    context.allow_long();
    let recipe = recipe(context, &params).await.map_err(Failure::invalid_params)?;
    let (rows, total) = rows(context, &recipe, &params).map_err(Failure::invalid_params)?;
    let first_step = params.step.filter(|step| *step > 0).map(|step| step as usize);
    if first_step.is_some_and(|step| step > recipe.steps.len() + 1) {
        return Err(Failure::invalid_params(format!(
            "'step' is past the recipe's {} steps",
            recipe.steps.len()
        )));
    }
    approve(context, &recipe, &rows[0], total + 1 - params.first_row()).await?;
    context.recipe.replace(Some(recipe.name.clone()));
    let player = Player {
        context,
        run_step,
        may_send: recipe.may_send.clone(),
        values: Vec::new(),
        tabs: current::settled(context).into_iter().collect(),
        sent: Vec::new(),
        has_moved: false,
        leftover: Leftover::AsSent,
    };
    let first = params.first_row();
    let ran = play_rows(
        player,
        &recipe,
        &rows,
        first,
        Run::new(first..=first + rows.len() - 1, recipe.steps.len(), first_step, now()),
    )
    .await;
    context.recipe.take();
    let mut ran = ran?;
    ran.next = Some(first + ran.done).filter(|next| *next <= total);
    // A run that is no agent's has a tab of its own, which stays only to show why it stopped.
    if let Some(tab) =
        current::settled(context).filter(|_| ran.next.is_none() && context.run.borrow().is_patient)
    {
        context.worker.spawn("close a recipe's tab", webext::tabs::remove(tab));
    }
    Ok(ran)
}

async fn recipe(context: &Context, params: &Recipes) -> Result<Recipe, String> {
    let given = context.run.borrow_mut().recipe.take();
    let recipe = match given {
        Some(json) => Recipe::read(&json)?,
        None => context.worker.recipes.get(params.name.as_deref().unwrap_or_default()).await?,
    };
    let Some(typed) = &params.origin else { return Ok(recipe) };
    Ok(recipe
        .moved_to(&Origin::typed(typed).ok_or("'origin' must be one site, such as https://example.com")?))
}

/// The values of the rows from the first that is to run, and the number of the table's last row.
fn rows(context: &Context, recipe: &Recipe, params: &Recipes) -> Result<(Vec<Values>, usize), String> {
    let (input, first, alone) = (context.run.borrow(), params.first_row(), [Map::new()]);
    let (given, total) = match (input.total, params.rows.len()) {
        (0, 0) if params.csv.is_some() => {
            return Err("'csv' is read by the wu-browser command, and not in a batch".into());
        }
        (0, 0) => (alone.get(first - 1..), 1),
        (0, count) => (params.rows.get(first - 1..), count),
        (total, _) => (Some(input.rows.as_slice()), total),
    };
    let given = given
        .filter(|given| !given.is_empty() && first <= total)
        .ok_or_else(|| format!("'from' is past the last row, which is {total}"))?;
    let shared = params.params.clone().unwrap_or_default();
    let values = given.iter().zip(first..).map(|(row, number)| {
        recipe
            .values(row, &shared)
            .map_err(|why| if total > 1 { format!("row {number}: {why}") } else { why })
    });
    Ok((values.collect::<Result<_, _>>()?, total))
}

/// Under Ask first, one question covers every step and row.
async fn approve(context: &Context, recipe: &Recipe, values: &Values, rows: usize) -> Result<(), Failure> {
    let (worker, session, Some(origin)) =
        (context.worker, context.session().unwrap_or_default(), recipe.origin())
    else {
        return Ok(());
    };
    let policy = worker.policy.get();
    // The gate refuses the first step of a run that is not allowed at all.
    let is_allowed = Sites::of(origin.clone()).grant(&policy, Tool::Tabs.facts().needs).is_ok();
    if !is_allowed
        || !policy.sites.get(&origin).is_some_and(|site| site.ask_first)
        || worker.questions.allowed_sites().contains(&origin)
    {
        return Ok(());
    }
    if worker.recipes.approved.borrow().iter().any(|approved| approved == session) {
        context.plan.borrow_mut().approve(origin);
        return Ok(());
    }
    let whole = ShownStep {
        action: Tool::Recipes.name().into(),
        params: json!({ "op": "run", "name": recipe.name, "rowCount": rows }),
        ..ShownStep::default()
    };
    confirm::ask_about_steps(context, origin, [whole].into_iter().chain(recipe.shown(values)).collect())
        .await?;
    if context.run.borrow().is_patient {
        let mut approved = worker.recipes.approved.borrow_mut();
        approved.insert(0, session.into());
        approved.truncate(MOST_APPROVED);
    }
    Ok(())
}

async fn play_rows(
    mut player: Player<'_>,
    recipe: &Recipe,
    rows: &[Values],
    first: usize,
    mut run: Run,
) -> Result<Ran, Failure> {
    let (context, mut ran, mut output_bytes) = (player.context, Ran::default(), 0);
    loop {
        if context.run.borrow().is_patient {
            context.begin_anew();
        }
        (player.sent, player.has_moved, player.leftover) = (Vec::new(), false, Leftover::AsSent);
        let (row, outcome) =
            match run.next(now(), if output_bytes > OUTPUT_BYTES { 0.0 } else { context.deadline() }) {
                Next::Finished | Next::OutOfTime { .. } => break,
                Next::Open { row } => {
                    (row, open(&mut player, &template::fill_address(&recipe.start, &rows[row - first])).await)
                }
                Next::Step { row, step } => {
                    let outcome = player.play(&recipe.steps[step - 1], &rows[row - first]).await;
                    ran.moved.extend((player.has_moved && !ran.moved.contains(&step)).then_some(step));
                    let keep = |output: Option<Value>| {
                        let Some(mut value) = output else { return };
                        template::map_strings(&mut value, &mut |text| {
                            recipe.without_secrets(text, &rows[row - first])
                        });
                        output_bytes += value.to_string().len();
                        ran.outputs.push(StepOutput { row, step, value });
                    };
                    (row, outcome.map(keep))
                }
            };
        if let Err(cause) = outcome {
            let hide = |text: &str| recipe.without_secrets(text, &rows[row - first]);
            let cause =
                Failure { reason: hide(&cause.reason), hint: cause.hint.as_deref().map(hide), ..cause };
            let earlier_results =
                (!ran.outputs.is_empty()).then(|| format!("# outputs: {}", json!(ran.outputs)).into());
            return Err(Failure { earlier_results, ..run.stop(cause, &player.sent, player.leftover) });
        }
        run.passed(&player.sent);
    }
    player.release();
    close_others(&mut player).await;
    Ok(Ran { done: run.done(), ..ran })
}

/// The caller's tab is used again if it is on the recipe's site.
async fn open(player: &mut Player<'_>, start: &str) -> Result<(), Failure> {
    let context = player.context;
    player.release();
    close_others(player).await;
    let tab = match current::settled(context) {
        Some(id) => webext::tabs::get(id)
            .await
            .ok()
            .filter(|tab| tab.url.as_deref().and_then(Origin::of) == Origin::of(start)),
        None => None,
    };
    let is_untouched = |id| {
        context.worker.documents.in_frame(id, TOP_FRAME).is_some_and(|document| document.is_untouched.take())
    };
    // The last row has ended on a fresh copy of the first page.
    if !tab.as_ref().is_some_and(|tab| is_untouched(tab.id) && tab.url.as_deref() == Some(start)) {
        context.reused_tab.set(tab.map(|tab| tab.id));
        let opened =
            (player.run_step)(context, Tool::Tabs.name(), &json!({ "op": "open", "url": start })).await;
        context.reused_tab.take();
        if let Some(status) = opened?.1.effects.status.filter(|status| *status >= 400) {
            return Err(Failure::new(format!("its first address answered with status {status}")));
        }
    }
    player.tabs = current::settled(context).into_iter().collect();
    Ok(())
}

/// A row leaves no tab behind but its first.
async fn close_others(player: &mut Player<'_>) {
    let Some((&first, others)) = player.tabs.split_first().filter(|(_, others)| !others.is_empty()) else {
        return;
    };
    current::set(player.context, first, None).await;
    others.iter().for_each(|&tab| {
        wasm_bindgen_futures::spawn_local(async move { drop(webext::tabs::remove(tab).await) })
    });
    player.tabs.truncate(1);
}
