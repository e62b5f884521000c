//! `wu-browser recipes` lists the stored recipes, or prints one of them.

use anyhow::Result;
use serde_json::Value;
use wu_core::recipe::document;
use wu_core::tools::recipe::ListedRecipe;
use wu_core::wire::agent::ClientRequest;

use crate::cli::RecipesArgs;
use crate::client::Client;
use crate::terminal;

pub async fn run(RecipesArgs { name, schema, connection }: RecipesArgs) -> Result<()> {
    if schema {
        return terminal::print(&format!("{:#}", document::schema()));
    }
    let (client, is_one) = (Client::start(connection).await?, name.is_some());
    let answer = client.ask::<Value>(ClientRequest::Recipes { name }).await;
    client.stop().await;
    if is_one {
        return terminal::print(&format!("{:#}", answer?));
    }
    let listed: Vec<ListedRecipe> = serde_json::from_value(answer?)?;
    if listed.is_empty() {
        terminal::warn(
            "There are no recipes. Record one from the extension's popup, or with the tool browser_recipe.",
        );
    }
    listed.iter().try_for_each(|recipe| {
        terminal::print(&format!("{}\t{}\t{}", recipe.name, recipe.origin, recipe.params.join(", ")))
    })
}
