use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};
use crate::Failure;
use crate::edit::FieldChange;
use crate::named::NamedElement;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recipes {
    pub op: RecipeOp,
    pub name: Option<String>,
    pub params: Option<Map<String, Value>>,
    #[serde(default)]
    pub rows: Vec<Map<String, Value>>,
    /// A file of rows
    pub csv: Option<String>,
    pub sheet: Option<String>,
    /// First row
    pub from: Option<u32>,
    pub step: Option<u32>,
    pub origin: Option<String>,
    #[serde(default)]
    pub replace: bool,
    /// Rehearse, saving nothing
    #[serde(default, rename = "dryRun")]
    pub dry_run: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RecipeOp {
    Record,
    Save,
    Run,
    List,
    Show,
    Delete,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum RecipeDone {
    Recording {
        recording: bool,
    },
    Saved {
        saved: String,
        steps: usize,
        params: Vec<String>,
        /// The names of the values that its steps keep.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        keeps: Vec<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        warnings: Vec<String>,
    },
    Ran(Box<Ran>),
    Listed {
        recipes: Vec<ListedRecipe>,
    },
    Shown {
        recipe: Value,
    },
    Deleted {
        deleted: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ran {
    pub done: usize,
    /// The recipe has no save by which to know that a row has stored anything.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unverified: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<StepOutput>,
    /// The steps whose element had changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<usize>,
    /// The row to go on from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<usize>,
    /// How many rows are left from there, and what to call for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<KeptValues>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rehearsed: Vec<Rehearsed>,
    /// What was noticed in the table, and keeps no row from running.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Where the last row ended. Only a run that keeps a report is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptValues {
    pub row: usize,
    pub values: BTreeMap<String, String>,
}

/// What a row would do. Steps count from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rehearsed {
    pub row: usize,
    pub changes: Vec<String>,
    /// The element by which it would save.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub presses: Option<String>,
    /// Why it would stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stops: Option<String>,
    /// The steps that only come after something has been sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreached: Vec<usize>,
    /// The same three for the manager, which words them itself.
    #[serde(skip)]
    pub edits: Vec<FieldChange>,
    #[serde(skip)]
    pub pressed: Option<NamedElement>,
    #[serde(skip)]
    pub saving_step: Option<usize>,
    #[serde(skip)]
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepOutput {
    pub row: usize,
    pub step: usize,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedRecipe {
    pub name: String,
    pub origin: String,
    pub params: Vec<String>,
    pub steps: usize,
    pub author: Author,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    Agent,
    #[default]
    User,
}

impl Recipes {
    /// Rows count from 1, but some models fill in a 0.
    pub fn first_row(&self) -> usize {
        self.from.unwrap_or_default().max(1) as usize
    }
}

impl Definition for Recipes {
    type Output = RecipeDone;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_recipe",
        description: "Repeat a job with no model: record, do it once, save with params {name: value used}, then run with params, rows or csv.",
        effect: Effect::Acts,
        needs: &[],
        site: SiteSource::Parameters,
        is_open_to_pages: false,
        sensitive: Sensitive::AllBut(&[
            "op", "name", "csv", "sheet", "from", "step", "origin", "replace", "dryRun",
        ]),
        page_hears: PageHears::Nothing,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        require(
            self.name.is_some() || matches!(self.op, RecipeOp::Record | RecipeOp::List),
            "'name' is required",
        )?;
        require(self.rows.is_empty() || self.csv.is_none(), "'rows' and 'csv' exclude each other")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Nowhere
    }
}
