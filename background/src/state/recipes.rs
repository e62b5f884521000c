//! The stored recipes, and the recordings and runs that are under way.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use webext::storage;
use wu_core::recipe::document::{self, Recipe};
use wu_core::recipe::recording::Recording;
use wu_core::recorder::by_user::UserRecording;
use wu_core::tools::recipe::ListedRecipe;
use wu_core::{limits, text};

use super::problems::Problems;
use super::stored_value::StoredValue;

/// Each recipe is under a key of its own, and this lists them, so that a run reads only its own.
const INDEX_KEY: &str = "recipes";
const INDEX_VERSION: u32 = 1;

pub struct RecipeState {
    /// The agents' recordings, by session. They hold secrets, and so stay in memory.
    pub recordings: RefCell<BTreeMap<String, Recording>>,
    pub by_user: StoredValue<Option<UserRecording>>,
    /// The sessions whose rows come one call at a time, and have the user's yes already.
    pub approved: RefCell<Vec<String>>,
    changing: Mutex<()>,
}

#[derive(Serialize, Deserialize)]
struct Index {
    version: u32,
    list: Vec<ListedRecipe>,
}

fn key(name: &str) -> String {
    format!("recipe:{name}")
}

impl RecipeState {
    pub fn new(problems: Problems) -> Self {
        Self {
            recordings: RefCell::default(),
            by_user: StoredValue::new("userRecording", problems),
            approved: RefCell::default(),
            changing: Mutex::new(()),
        }
    }

    /// The tab in which the user is recording now.
    pub fn recorded_tab(&self) -> Option<i32> {
        self.by_user.get().as_ref().filter(|own| !own.has_ended).map(|own| own.tab)
    }

    pub async fn list(&self) -> webext::Result<Vec<ListedRecipe>> {
        match storage::local().get::<Index>(INDEX_KEY).await? {
            Some(Index { version, .. }) if version > INDEX_VERSION => {
                Err(format!("the recipes are stored in format {version}, by a newer wu-browser"))
            }
            index => Ok(index.map(|index| index.list).unwrap_or_default()),
        }
    }

    pub async fn get(&self, name: &str) -> webext::Result<Recipe> {
        let name = document::name(name)?;
        let stored: Value = storage::local()
            .get(&key(&name))
            .await?
            .ok_or_else(|| format!("there is no recipe {}", text::quote(&name)))?;
        Recipe::read(&stored)
            .map_err(|why| format!("the recipe {} cannot be read: {why}", text::quote(&name)))
    }

    /// `may_replace` judges the one that has its name already.
    pub async fn put(
        &self,
        recipe: &Recipe,
        may_replace: impl FnOnce(&ListedRecipe) -> webext::Result<()>,
    ) -> webext::Result<()> {
        let _turn = self.changing.lock().await;
        let mut list = self.list().await?;
        list.iter().find(|other| other.name == recipe.name).map(may_replace).transpose()?;
        list.retain(|other| other.name != recipe.name);
        if list.len() >= limits::RECIPES || json!(recipe).to_string().len() > limits::RECIPE_BYTES {
            return Err("it is over the limit of 1,000 recipes, or of 4 MB for one".into());
        }
        list.insert(list.partition_point(|other| other.name < recipe.name), recipe.listed());
        storage::local()
            .set_all(&json!({ INDEX_KEY: Index { version: INDEX_VERSION, list }, key(&recipe.name): recipe }))
            .await
    }

    pub async fn delete(
        &self,
        name: &str,
        may_delete: impl FnOnce(&ListedRecipe) -> webext::Result<()>,
    ) -> webext::Result<ListedRecipe> {
        let (_turn, name) = (self.changing.lock().await, document::name(name)?);
        let mut list = self.list().await?;
        let listed = list
            .extract_if(.., |listed| listed.name == name)
            .next()
            .ok_or_else(|| format!("there is no recipe {}", text::quote(&name)))?;
        may_delete(&listed)?;
        storage::local()
            .set_all(&json!({ INDEX_KEY: Index { version: INDEX_VERSION, list }, key(&name): null }))
            .await?;
        storage::local().remove(&key(&name)).await.map(|()| listed)
    }
}
