//! What rows have typed and not saved. A page may keep that as a draft and put it into its next form, where a row that leaves
//! the field alone would store it.

use serde::{Deserialize, Serialize};

use super::document::{Recipe, RecipeStep};
use super::takes::ValueKind;
use super::template::{self, Values};
use crate::edit::Edit;
use crate::text;

/// A page keeps only its last draft.
const MOST_KEPT: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnsavedValues(Vec<Unsaved>);

/// These are fingerprints. A field may spell a value otherwise than its cell does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unsaved {
    field: u32,
    cell: u32,
    shown: u32,
}

/// What a row did in its page.
#[derive(Default)]
pub struct Entered {
    pub edits: Vec<Edit>,
    /// Each parameter with the ref of a field that it went into.
    pub fields: Vec<(String, String)>,
}

impl UnsavedValues {
    /// Notes a row that has ended. `left` is what it has entered and not saved.
    pub fn note(&mut self, recipe: &Recipe, values: &Values, left: Option<&Entered>) {
        for param in recipe.params.iter().filter(|param| !param.secret) {
            let Some(value) = values.get(&param.name).filter(|value| !value.trim().is_empty()) else {
                continue;
            };
            let (field, cell) = (field_print(recipe, &param.name, values), value_print(value));
            let Some(left) = left else {
                self.0.retain(|other| other.field != field || ![other.cell, other.shown].contains(&cell));
                continue;
            };
            // A field's default is no edit.
            for edit in &left.edits {
                let Some(shown) = edit.field.shows.text().filter(|shown| !shown.trim().is_empty()) else {
                    continue;
                };
                let own = Unsaved { field, cell, shown: value_print(shown) };
                if own.shown == cell || left.fields.contains(&(param.name.clone(), edit.reference.clone())) {
                    self.0.retain(|other| *other != own);
                    self.0.push(own);
                }
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    /// Whether another row has left anything in this parameter's field.
    pub fn has_any(&self, recipe: &Recipe, param: &str, values: &Values) -> bool {
        let field = field_print(recipe, param, values);
        self.0.iter().any(|other| other.field == field)
    }

    pub fn has(&self, recipe: &Recipe, param: &str, values: &Values, shown: &str) -> bool {
        let own = (field_print(recipe, param, values), value_print(shown));
        self.0.iter().any(|other| (other.field, other.shown) == own)
    }
}

/// Another record may well have the same choice or number of its own, so those count only where the row starts at the same address.
fn field_print(recipe: &Recipe, param: &str, values: &Values) -> u32 {
    let mut entries = recipe.steps.iter().flat_map(RecipeStep::entries);
    let is_text = entries.any(|entry| entry.param() == Some(param) && entry.takes.kind == ValueKind::Text);
    let start = if is_text { String::new() } else { template::fill(&recipe.start, values) };
    text::fingerprint(&[&recipe.name, param, &start])
}

fn value_print(value: &str) -> u32 {
    text::fingerprint(&[&text::squeeze(value)])
}
