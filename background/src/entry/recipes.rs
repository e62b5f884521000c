//! What the user does with recipes, in the popup and the manager.

use serde_json::{Value, json};
use wu_core::audit::{RECIPE_ACTION, USER_CALLER};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::editing::{self, Edits};
use wu_core::text;
use wu_core::tools::recipe::{Author, ListedRecipe};

use crate::audit::record::Record;
use crate::worker::Worker;

/// Every recipe's listing, or with a name that recipe.
pub async fn look_up(worker: &Worker, name: Option<String>) -> webext::Result<Value> {
    Ok(match name {
        Some(name) => json!(worker.recipes.get(&name).await?),
        None => json!(worker.recipes.list().await?),
    })
}

/// `op` is what the log calls it.
pub async fn store(worker: &'static Worker, recipe: Recipe, op: &str) -> webext::Result<()> {
    let recipe = Recipe { author: Author::User, ..recipe };
    let is_taken = |other: &ListedRecipe| {
        Err(format!(
            "there is a recipe {} already. Delete it first, or give this one another name",
            text::quote(&other.name)
        ))
    };
    worker.recipes.put(&recipe, is_taken).await?;
    log(worker, op, recipe.listed()).await;
    Ok(())
}

pub async fn delete(worker: &'static Worker, name: &str) -> webext::Result<()> {
    log(worker, "delete", worker.recipes.delete(name, |_| Ok(())).await?).await;
    Ok(())
}

async fn log(worker: &'static Worker, op: &str, recipe: ListedRecipe) {
    let mut record =
        Record::new(&worker.log, USER_CALLER, RECIPE_ACTION, json!({ "op": op, "name": recipe.name }));
    record.entry.origin = Some(recipe.origin);
    record.close(None, &Value::Null, worker.hear_logged()).await;
}

/// A recipe with a new name takes its runs along, and the recipes that sign in by it follow.
pub async fn edit(worker: &'static Worker, name: &str, edits: &Edits) -> webext::Result<()> {
    let before = worker.recipes.get(name).await?;
    let edited = editing::apply(&before, edits)?;
    if edited.name == before.name {
        worker.recipes.put(&edited, |_| Ok(())).await?;
        log(worker, "save", edited.listed()).await;
        return Ok(());
    }
    let name = edited.name.clone();
    store(worker, edited, "save").await?;
    for run in worker.runs.store.all().await?.iter().filter(|run| run.recipe == before.name) {
        worker.runs.change_run(run.id, |run| run.recipe.clone_from(&name)).await?;
    }
    for listed in worker.recipes.list().await? {
        if let Some(other) = worker
            .recipes
            .get(&listed.name)
            .await
            .ok()
            .filter(|other| other.sign_in.as_ref() == Some(&before.name))
        {
            worker.recipes.put(&Recipe { sign_in: Some(name.clone()), ..other }, |_| Ok(())).await?;
        }
    }
    worker.recipes.delete(&before.name, |_| Ok(())).await.map(drop)
}
