//! What the user does with recipes, in the popup and the manager.

use serde_json::{Map, Value, json};
use wu_core::audit::{RECIPE_ACTION, USER_CALLER};
use wu_core::recipe::document::Recipe;
use wu_core::tools::recipe::{Author, ListedRecipe};
use wu_core::wire::agent::RunInput;
use wu_core::{Failure, Tool, text};

use crate::audit::record::Record;
use crate::job::{Caller, Job};
use crate::jobs;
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

pub async fn run_row(
    worker: &'static Worker,
    name: &str,
    values: Map<String, Value>,
    [row, total]: [usize; 2],
    run: String,
) -> Result<Value, Failure> {
    let input = RunInput { rows: vec![values], total, waits_for_user: true, ..RunInput::default() };
    let job = Job::new(worker, Caller::User { session: run.clone() }, input);
    worker.recipes.running.borrow_mut().insert(run.clone(), job.running.clone());
    let report =
        jobs::call(&job, Tool::Recipes.name(), json!({ "op": "run", "name": name, "from": row }), None).await;
    worker.recipes.running.borrow_mut().remove(&run);
    report.for_agent()
}
