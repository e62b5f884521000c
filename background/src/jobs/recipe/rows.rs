//! Runs a recipe for each of its rows.

use serde_json::{Map, json};
use wu_core::approval::Approval;
use wu_core::gate::Sites;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::evidence;
use wu_core::recipe::row::Stop;
use wu_core::recipe::run::Run;
use wu_core::recipe::template::{self, Values};
use wu_core::secrets::given;
use wu_core::shown_step::ShownStep;
use wu_core::step::Terms;
use wu_core::tools::recipe::{Ran, Recipes, StepOutput};
use wu_core::{Failure, Origin, Tool};

use super::step::Player;
use super::tabs::RowTabs;
use crate::confirm;
use crate::context::Context;
use crate::job::Job;
use crate::state::calls::RowsLeft;
use crate::tabs::current;
use crate::waiting::now;
use crate::writes::{hold, list};

/// A row's outputs end the call early past this size, so that none is cut from its result.
const OUTPUT_BYTES: usize = 20_000;
const MOST_APPROVED: usize = 20;

/// A run as far as it has got.
struct Progress<'a> {
    job: Job,
    recipe: &'a Recipe,
    /// What holds for every step.
    terms: Terms,
    tabs: RowTabs,
    ran: Ran,
}

pub async fn run(context: &Context, params: &Recipes) -> Result<Ran, Failure> {
    context.allow_long();
    let recipe = recipe(context, params).await.map_err(Failure::invalid_params)?;
    let (rows, total) = rows(context, &recipe, params).map_err(Failure::invalid_params)?;
    let (first, mut first_step) = (params.first_row(), params.step.unwrap_or_default() as usize);
    if first_step > recipe.steps.len() + 1 {
        return Err(Failure::invalid_params(format!(
            "'step' is past the recipe's {} steps",
            recipe.steps.len()
        )));
    }
    let approval = approve(context, &recipe, &rows[0], total + 1 - first).await?;
    let mut progress = Progress {
        job: context.long(),
        recipe: &recipe,
        terms: Terms { approval, recipe: Some(recipe.name.clone()), ..Terms::default() },
        tabs: RowTabs::of(context),
        ran: Ran { unverified: !recipe.has_save(), ..Ran::default() },
    };
    // An agent's run may take several calls, each of which names its recipe and its last row.
    let session = context.session().unwrap_or_default();
    let name = if context.run.waits_for_user {
        session.into()
    } else {
        format!("{session} {} {total}", recipe.name)
    };
    if first == 1 {
        hold::end_run(context.worker, &name);
    }
    let (mut run, mut output_bytes) = (Run::new(first, vec![None; rows.len()], false), 0);
    while let Some(row) =
        run.next_row(now(), if output_bytes > OUTPUT_BYTES { 0.0 } else { context.deadline() })
    {
        let earlier = progress.ran.outputs.len();
        context.running.rows.replace(Some(RowsLeft { run: name.clone(), count: total + 1 - row }));
        let played = progress.play_row(row, &rows[row - first], std::mem::take(&mut first_step)).await;
        context.running.rows.take();
        if row == total || (played.is_err() && !context.run.waits_for_user) {
            hold::end_run(context.worker, &name);
        }
        played?;
        run.end_row(Ok(recipe.status_when_passed(&progress.ran.outputs[earlier..])), true);
        progress.ran.done += 1;
        output_bytes += json!(progress.ran.outputs[earlier..]).to_string().len();
    }
    progress.tabs.of_row.iter().for_each(|tab| hold::set_limit(context, *tab, None));
    progress.tabs.tidy(context).await;
    let next = Some(run.resume_at()).filter(|next| *next <= total);
    // A run that is no agent's has a tab of its own, which stays only to show why it stopped.
    if let Some(tab) = current::settled(context).filter(|_| next.is_none() && context.run.waits_for_user) {
        context.worker.spawn("close a recipe's tab", webext::tabs::remove(tab));
    }
    Ok(Ran { next, ..progress.ran })
}

impl Progress<'_> {
    /// Step 0 opens the row's first address. From any other, the row goes on in the page as it is.
    async fn play_row(&mut self, row: usize, values: &Values, first_step: usize) -> Result<(), Failure> {
        let (recipe, secrets, began) = (self.recipe, self.recipe.secrets(values), now());
        for param in recipe.params.iter().filter(|param| param.secret) {
            let value = values.get(&param.name).filter(|value| given::name_in(value).is_none());
            if let Some((origin, value)) = recipe.origin().zip(value) {
                self.job.worker.change_secrets(|known| known.add(&origin, value));
            }
        }
        for step in first_step..=recipe.steps.len() {
            let job = if self.job.run.waits_for_user { self.job.renewed() } else { self.job.clone() };
            let terms = Terms { secrets: secrets.clone(), ..self.terms.clone() };
            let mut player = Player::new(Context::new(&job, terms), recipe, values, &mut self.tabs);
            let outcome = match step.checked_sub(1) {
                Some(place) => player.play(place).await,
                None => player.open(&template::fill_address(&recipe.start, values)).await.map(|()| None),
            };
            let Player { is_cut_off, has_moved, .. } = player;
            self.terms.tabs_used.clone_from(&self.tabs.used);
            self.ran.moved.extend((has_moved && !self.ran.moved.contains(&step)).then_some(step));
            let cause = match outcome {
                Ok(output) => {
                    self.ran.outputs.extend(output.map(|value| StepOutput { row, step, value }));
                    continue;
                }
                Err(cause) => cause,
            };
            // Before the first step, the tab may still show a page that is not the run's.
            let is_sealed = step == 0 || self.tabs.seal(&job).await;
            let writes = list::of_actions(job.worker, &self.tabs.all(), began);
            let may_have_stored =
                is_cut_off || !is_sealed || evidence::may_have_stored(recipe, values, &writes);
            let (rows_done, outputs) =
                (Some(self.ran.done).filter(|_| !job.run.waits_for_user), &self.ran.outputs);
            let stop = Stop { row, step: step.max(1), cause, writes: &writes, may_have_stored, rows_done };
            let earlier_results =
                (!outputs.is_empty()).then(|| format!("# outputs: {}", json!(outputs)).into());
            return Err(Failure { earlier_results, ..secrets.failure(stop.failure()) });
        }
        Ok(())
    }
}

async fn recipe(context: &Context, params: &Recipes) -> Result<Recipe, String> {
    let recipe = match &context.run.recipe {
        Some(json) => Recipe::read(json)?,
        None => context.worker.recipes.get(params.name.as_deref().unwrap_or_default()).await?,
    };
    let Some(typed) = &params.origin else { return Ok(recipe) };
    Ok(recipe
        .moved_to(&Origin::typed(typed).ok_or("'origin' must be one site, such as https://example.com")?))
}

/// The values of the rows from the first that is to run, and the number of the table's last row.
fn rows(context: &Context, recipe: &Recipe, params: &Recipes) -> Result<(Vec<Values>, usize), String> {
    let (input, first, alone) = (&context.run, params.first_row(), [Map::new()]);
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

/// Under Ask first, one question covers every step and row. The yes ends with the run.
async fn approve(
    context: &Context,
    recipe: &Recipe,
    values: &Values,
    rows: usize,
) -> Result<Option<Approval>, Failure> {
    let (worker, session, policy) =
        (context.worker, context.session().unwrap_or_default(), context.worker.policy.get());
    let asks_first = |origin: &Origin| {
        // The gate refuses the first step of a run that is not allowed at all.
        Sites::of(origin.clone()).grant(&policy, Tool::Tabs.facts().needs).is_ok()
            && policy.sites.get(origin).is_some_and(|site| site.ask_first)
            && !worker.questions.allowed_sites().contains(origin)
    };
    let Some(origin) = recipe.origin().filter(asks_first) else { return Ok(None) };
    if !worker.recipes.approved.borrow().iter().any(|approved| approved == session) {
        let params = json!({ "op": "run", "name": recipe.name, "rowCount": rows });
        let whole = ShownStep { action: Tool::Recipes.name().into(), params, ..ShownStep::default() };
        confirm::ask_about_steps(context, origin.clone(), &[vec![whole], recipe.shown(values)].concat())
            .await?;
        if context.run.waits_for_user {
            let mut approved = worker.recipes.approved.borrow_mut();
            approved.insert(0, session.into());
            approved.truncate(MOST_APPROVED);
        }
    }
    Ok(Some(Approval::of_site(origin)))
}
