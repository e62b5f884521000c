//! The places in a recipe's steps that hold a value: what is typed, chosen, ticked or uploaded, and which record is acted on.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{ADDRESSES, RecipeField, RecipeStep};
use super::signs::Signs;
use super::takes::{Takes, ValueKind};
use super::template::{self, Piece};
use crate::Tool;
use crate::matching::{BY_LABEL, without_label_mark};

const BOXES: [&str; 3] = ["checkbox", "switch", "menuitemcheckbox"];
/// A click on one of these chooses it.
pub const PICKED: [&str; 6] =
    ["option", "radio", "checkbox", "menuitemcheckbox", "menuitemradio", "treeitem"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Place {
    /// The tool's own text, choice, state, files or address.
    Own,
    Field(usize),
    Untouched(usize),
    /// The name of the step's element, or the text by which its row is known.
    Name,
    Row,
}

/// What a step enters in one field.
pub struct Entry<'a> {
    pub place: Place,
    pub value: &'a Value,
    pub target: Option<&'a Signs>,
    pub takes: Takes,
}

impl<'a> Entry<'a> {
    fn of(
        place: Place,
        value: &'a Value,
        target: Option<&'a Signs>,
        takes: &Takes,
        tool: Option<Tool>,
    ) -> Self {
        // An earlier version recorded no kind, and neither does a widget that a script draws.
        let kind = match (takes.kind, tool, target.map_or("", |target| target.role.as_str())) {
            (_, Some(Tool::Upload), _) => ValueKind::File,
            (_, Some(Tool::Select), _) => ValueKind::List,
            (_, Some(Tool::Click), _) => ValueKind::Box,
            (ValueKind::Text, _, role) if BOXES.contains(&role) && !value.is_array() => ValueKind::Box,
            (ValueKind::Text, None, "combobox" | "listbox" | "radio" | "radiogroup") if !value.is_null() => {
                ValueKind::List
            }
            (kind, ..) => kind,
        };
        Self { place, value, target, takes: Takes { kind, ..takes.clone() } }
    }

    pub fn of_field(place: Place, field: &'a RecipeField) -> Self {
        Self::of(place, &field.value, Some(&field.target), &field.takes, None)
    }

    /// The parameter that is its whole value.
    pub fn param(&self) -> Option<&'a str> {
        let text = match self.value.as_array().map(Vec::as_slice) {
            Some([only]) => only,
            _ => self.value,
        };
        sole_param(text.as_str().map(without_label_mark)?)
    }

    /// The parameters that its value is made of, as a name may be of two.
    pub fn params(&self) -> Vec<&'a str> {
        let texts = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        texts.iter().filter_map(Value::as_str).flat_map(template::params_of).collect()
    }

    /// Its value as one template, in the words of a table's cell.
    pub fn text(&self) -> String {
        let text = |value: &Value| match value {
            Value::Bool(state) => if *state { "yes" } else { "no" }.to_owned(),
            Value::String(text) if self.takes.kind == ValueKind::List => without_label_mark(text).into(),
            value => value.as_str().unwrap_or_default().into(),
        };
        self.value
            .as_array()
            .map_or_else(|| text(self.value), |all| all.iter().map(text).collect::<Vec<_>>().join("; "))
    }

    /// The value that stands for these templates, in the shape that its tool takes.
    pub fn spelled(&self, parts: &[String]) -> Value {
        let first = self.value.get(0).unwrap_or(self.value).as_str();
        let is_by_label =
            self.takes.kind == ValueKind::List && first.is_none_or(|text| text.starts_with(BY_LABEL));
        let spell = |part: &String| if is_by_label { format!("{BY_LABEL}{part}") } else { part.clone() };
        match parts {
            _ if self.value.is_array() || parts.len() > 1 => parts.iter().map(spell).collect(),
            [only] => spell(only).into(),
            _ if self.takes.many => json!([]),
            _ => "".into(),
        }
    }
}

pub fn sole_param(template: &str) -> Option<&str> {
    if let [Piece::Param(name)] = template::pieces(template)[..] { Some(name) } else { None }
}

impl RecipeStep {
    /// The name of the parameter that holds what its tool enters.
    pub(super) fn own_name(&self) -> Option<&'static str> {
        let is_radio = self.target.as_ref().is_some_and(|target| target.role.ends_with("radio"));
        let name = match Tool::from_name(&self.tool)? {
            Tool::Type => "text",
            Tool::Select => "value",
            Tool::Upload => "paths",
            Tool::Click if !is_radio => "checked",
            _ => return None,
        };
        self.params.contains_key(name).then_some(name)
    }

    pub(super) fn address_name(&self) -> Option<&'static str> {
        ADDRESSES.into_iter().find(|name| self.params.contains_key(*name))
    }

    /// Whether a fill ends by pressing a button.
    pub fn presses(&self) -> bool {
        self.target.is_some() || self.params.contains_key("submit")
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let own = self.own_name().map(|name| {
            Entry::of(
                Place::Own,
                &self.params[name],
                self.target.as_ref(),
                &self.takes,
                Tool::from_name(&self.tool),
            )
        });
        let fields =
            self.fields.iter().enumerate().map(|(place, field)| Entry::of_field(Place::Field(place), field));
        own.into_iter().chain(fields)
    }

    /// Sets the value of one of its `entries`.
    pub(super) fn enter(&mut self, place: Place, value: Value) {
        match (place, self.own_name()) {
            (Place::Own, Some(name)) => self.params[name] = value,
            (Place::Field(place), _) => self.fields[place].value = value,
            _ => {}
        }
    }

    /// The place in its element's `row` of the text that says which record that is.
    pub(super) fn naming_cell(&self) -> Option<usize> {
        let row = &self.target.as_ref()?.row;
        row.iter().position(|cell| template::has_params(cell)).or((!row.is_empty()).then_some(0))
    }
}
