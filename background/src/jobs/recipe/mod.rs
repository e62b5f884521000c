//! `browser_recipe`.

mod drafts;
mod keep;
mod locate;
mod rehearse;
mod row;
mod rows;
mod step;
mod tabs;

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wu_core::recipe::draft;
use wu_core::recipe::recording::Recording;
use wu_core::recipe::{document, save};
use wu_core::tools::recipe::{Author, ListedRecipe, RecipeDone, RecipeOp, Recipes};
use wu_core::{Failure, text};

pub use self::tabs::RowTabs;
use crate::context::Context;
use crate::tabs::current;
use crate::waiting::now;
use crate::writes::list;

pub async fn run(context: &Context, params: &Recipes) -> Result<RecipeDone, Failure> {
    let (worker, name) = (context.worker, params.name.as_deref().unwrap_or_default());
    let is_on = |origin: &str| worker.policy.enabled_origin(Some(origin)).is_some();
    Ok(match params.op {
        RecipeOp::Record => begin_recording(context).await?,
        RecipeOp::Save => save(context, params).await?,
        RecipeOp::Run => RecipeDone::Ran(rows::run(context, params).await?.into()),
        RecipeOp::List => RecipeDone::Listed {
            recipes: worker
                .recipes
                .list()
                .await
                .map_err(Failure::new)?
                .into_iter()
                .filter(|listed| is_on(&listed.origin))
                .collect(),
        },
        RecipeOp::Show => {
            let mut recipe = worker.recipes.get(name).await.map_err(Failure::invalid_params)?;
            // Only the manager has a use for these, and they are long.
            recipe.steps.iter_mut().for_each(|step| step.untouched.clear());
            RecipeDone::Shown {
                recipe: is_on(&recipe.start).then(|| json!(recipe)).ok_or_else(Failure::site_not_enabled)?,
            }
        }
        RecipeOp::Delete => RecipeDone::Deleted {
            deleted: worker.recipes.delete(name, only_agents).await.map_err(Failure::invalid_params)?.name,
        },
    })
}

fn only_agents(listed: &ListedRecipe) -> Result<(), String> {
    match listed.author {
        Author::Agent => Ok(()),
        Author::User => Err(format!(
            "the recipe {} is the user's, and only they can replace or delete it",
            text::quote(&listed.name)
        )),
    }
}

async fn begin_recording(context: &Context) -> Result<RecipeDone, Failure> {
    let mut recording = Recording { began: now(), ..Recording::default() };
    // With no page yet, the job starts where it first goes.
    if let Ok(tab) = current::tab(context).await
        && let Some(address) =
            webext::tabs::get(tab).await.ok().and_then(|tab| current::enabled_address(context.worker, &tab))
    {
        current::adopt(context, tab, Some(address.clone())).await;
        (recording.start, recording.tabs) = (Some(address), vec![tab]);
        recording.note_passages(super::record::passages(context).await);
    }
    context
        .worker
        .recipes
        .recordings
        .borrow_mut()
        .insert(context.session().unwrap_or_default().into(), recording);
    Ok(RecipeDone::Recording { recording: true })
}

/// A save that fails keeps the recording, for another try.
async fn save(context: &Context, params: &Recipes) -> Result<RecipeDone, Failure> {
    let (recipes, session) = (&context.worker.recipes, context.session().unwrap_or_default());
    let name = document::name(params.name.as_deref().unwrap_or_default()).map_err(Failure::invalid_params)?;
    let value = |(name, value): (&String, &Value)| match value {
        Value::String(text) => Ok((name.trim().to_owned(), text.clone())),
        Value::Number(_) | Value::Bool(_) => Ok((name.trim().to_owned(), value.to_string())),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            Ok((name.trim().to_owned(), document::joined(items)))
        }
        _ => Err(Failure::invalid_params(format!(
            "{} must be text, a number, true or false",
            text::quote(name)
        ))),
    };
    let given = params.params.iter().flatten().map(value).collect::<Result<Vec<_>, _>>()?;
    let recording = recipes.recordings.borrow().get(session).cloned();
    let mut recording = recording.ok_or_else(|| {
        Failure::invalid_params("nothing is being recorded. A recording ends if the link to the browser breaks, and what its job saved stays saved. Call op \"record\", then do the job, with other values if it was done")
    })?;
    let tabs: BTreeSet<_> = recording.tabs.iter().copied().chain(current::settled(context)).collect();
    list::complete(context.worker, &mut recording, &Vec::from_iter(tabs)).await;
    let recipe = save::recipe(&recording, &name, Author::Agent, &given).map_err(Failure::invalid_params)?;
    let may_replace = |other: &ListedRecipe| {
        only_agents(other)?;
        if params.replace {
            Ok(())
        } else {
            Err(format!(
                "there is a recipe {} already. Give another name, or replace: true",
                text::quote(&name)
            ))
        }
    };
    recipes.put(&recipe, may_replace).await.map_err(Failure::invalid_params)?;
    recipes.recordings.borrow_mut().remove(session);
    let warnings = draft::warnings(&recording, &recipe).iter().map(draft::Warning::for_agent).collect();
    Ok(RecipeDone::Saved {
        warnings,
        params: recipe.param_names(),
        keeps: recipe.kept_names(),
        steps: recipe.steps.len(),
        saved: recipe.name,
    })
}
