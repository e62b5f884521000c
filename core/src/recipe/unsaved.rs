//! What rows have typed and not saved. A page may keep that as a draft and put it into its next form, where a row that leaves
//! the field alone would store it.

use serde::{Deserialize, Serialize};

use super::document::{Recipe, RecipeStep};
use super::takes::ValueKind;
use super::template::{self, Values};
use crate::edit::{Edit, Shows};
use crate::text;

/// A page keeps only its last draft.
const MOST_KEPT: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnsavedValues(Vec<Unsaved>);

/// The numbers are fingerprints. A field may spell a value otherwise than its cell does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unsaved {
    field: u32,
    /// Either of these tells that another row is at the same record: the values that led there, and the page's path.
    way: u32,
    path: u32,
    cell: u32,
    shown: u32,
    /// The name under which its form sends the field.
    name: String,
}

/// What a row did in its page.
#[derive(Default)]
pub struct Entered {
    pub edits: Vec<Edit>,
    /// Each parameter with the ref of a field that it went into.
    pub fields: Vec<(String, String)>,
}

impl Entered {
    /// Whether the row itself has ticked the box with this label, among those of this name.
    pub fn has_ticked(&self, name: &str, label: &str) -> bool {
        let mut fields = self.edits.iter().map(|edit| &edit.field);
        fields.any(|field| field.shows == Shows::Ticked(true) && field.name == name && field.label == label)
    }
}

impl UnsavedValues {
    /// Notes a row that has ended. `left` is what it has entered and not saved.
    pub fn note(&mut self, recipe: &Recipe, values: &Values, left: Option<&Entered>) {
        for param in recipe.params.iter().filter(|param| !param.secret) {
            let Some(value) = values.get(&param.name).filter(|value| !value.trim().is_empty()) else {
                continue;
            };
            let (field, cell) = (field_print(recipe, &param.name, values), value_print(value));
            let way = way_print(recipe, &param.name, values);
            let Some(left) = left else {
                self.0.retain(|other| {
                    (other.field, other.way) != (field, way) || ![other.cell, other.shown].contains(&cell)
                });
                continue;
            };
            // A field's default is no edit.
            for edit in &left.edits {
                let is_ticked = edit.field.shows == Shows::Ticked(true);
                let shown =
                    if is_ticked { &edit.field.label } else { edit.field.shows.text().unwrap_or_default() };
                let is_own = left.fields.contains(&(param.name.clone(), edit.reference.clone()))
                    // A group's edits are those of its members.
                    || ((is_ticked || edit.field.is_choice) && value.to_lowercase().contains(&shown.to_lowercase()));
                let (path, name) = (value_print(&edit.path), edit.field.name.clone());
                let own = Unsaved { field, way, path, cell, shown: value_print(shown), name };
                if !shown.trim().is_empty() && (is_own || own.shown == cell) {
                    self.0.retain(|other| *other != own);
                    self.0.push(own);
                }
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    /// The name of this parameter's field, if another row has left anything in it.
    pub fn field_name(&self, recipe: &Recipe, param: &str, values: &Values) -> Option<String> {
        let field = field_print(recipe, param, values);
        self.0.iter().rfind(|other| other.field == field).map(|other| other.name.clone())
    }

    /// Whether another row has left `shown` in this parameter's field, on the page at `path`.
    pub fn has(&self, recipe: &Recipe, param: &str, values: &Values, path: &str, shown: &str) -> bool {
        let own = (field_print(recipe, param, values), value_print(shown));
        let (way, path) = (way_print(recipe, param, values), value_print(path));
        self.0
            .iter()
            .any(|other| (other.field, other.shown) == own && (other.way == way || other.path == path))
    }
}

/// Another record may well have the same choice or number of its own, so only a text counts as a draft in any record.
fn is_text(recipe: &Recipe, param: &str) -> bool {
    let mut entries = recipe.steps.iter().flat_map(RecipeStep::entries);
    entries.any(|entry| entry.params().contains(&param) && entry.takes.kind == ValueKind::Text)
}

fn field_print(recipe: &Recipe, param: &str, values: &Values) -> u32 {
    let start = if is_text(recipe, param) { String::new() } else { template::fill(&recipe.start, values) };
    text::fingerprint(&[&recipe.name, param, &start])
}

/// Of the values by which the row's steps get to a record's own page before they use this parameter.
fn way_print(recipe: &Recipe, param: &str, values: &Values) -> u32 {
    if is_text(recipe, param) {
        return 0;
    }
    let params_of = |step: &RecipeStep| {
        let names = step.elements().flat_map(|signs| signs.row.iter().chain([&signs.name])).cloned();
        let address = step.address_name().and_then(|name| step.params[name].as_str()).map(String::from);
        let texts: Vec<_> = names.chain(address).chain(step.entries().map(|entry| entry.text())).collect();
        texts.iter().flat_map(|text| template::params_of(text)).map(String::from).collect::<Vec<_>>()
    };
    let mut way: Vec<_> =
        recipe.steps.iter().take_while(|step| params_of(step).iter().all(|own| own != param)).collect();
    way.truncate(way.iter().rposition(|step| step.expect.opens_record()).map_or(0, |last| last + 1));
    let open = way
        .into_iter()
        .flat_map(params_of)
        .filter(|name| recipe.param(name).is_some_and(|param| !param.secret));
    value_print(&open.filter_map(|name| values.get(&name).cloned()).collect::<Vec<_>>().join("\n"))
}

fn value_print(value: &str) -> u32 {
    text::fingerprint(&[&text::squeeze(value)])
}
