//! What a recipe knows an element by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::takes::Takes;
use super::toggled::Toggled;

/// In a recipe, its texts are templates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Signs {
    pub role: String,
    /// Its accessible name, its label or its text.
    pub name: String,
    /// In a recipe, the texts that its row must have. In a page, all that the row has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<String>,
    /// The column of each text of `row`: its heading, or else its place. A text with none may stand in any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// The table column that it stands in itself.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub column: String,
    /// The title of the dialog, section or landmark around it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub section: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The name under which a form sends it, and for a button or a box `=` and its value.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_id: String,
    /// Where a link leads, or where a form's only submit button sends it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub href: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub classes: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_frame: bool,
    /// What told it from others of its name. One of these must still agree.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub told_by: Vec<Sign>,
    /// Where nothing did: it was this one, from 1, of so many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<[usize; 2]>,
    /// The like names of other controls, which are not new names of this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Sign {
    Role,
    Section,
    Id,
    Field,
    TestId,
    Href,
    Classes,
}

/// An element of a page, in the order of the document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub reference: String,
    pub signs: Signs,
    /// Whether its `row` is that of a table, a list or a set of cards, and not just the text around it.
    pub is_listed: bool,
    /// It is in a table's only row, as after a search.
    pub is_alone: bool,
    /// It is in a menu or a sidebar, whose items are no records.
    pub is_aside: bool,
    /// Equal for elements that do the same, as two links to one address do. Empty where that is not known.
    pub deed: String,
    /// For a control that opens something, whether that is open.
    pub is_open: Option<bool>,
}

/// An element as it was when a recorded call found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub reference: String,
    /// Itself, and whatever a run would have considered beside it.
    pub candidates: Vec<Candidate>,
    pub is_secret: bool,
    pub takes: Takes,
    pub turns: Option<Toggled>,
    pub sign_in: SignIn,
    /// For a control that can submit a form, the fields of that form.
    pub form: Vec<(Candidate, Takes)>,
    /// The labels of the options that a fill then chose in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<String>,
}

/// Whether a page asks its visitor to sign in. One that has a way to sign out does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum SignIn {
    #[default]
    No,
    /// It has a link or a button for it.
    Offered,
    /// It has a field for a password.
    Asked,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Gathered {
    pub candidates: Vec<Candidate>,
    /// The refs of the document's frames.
    pub frames: Vec<String>,
    pub sign_in: SignIn,
}

/// A redesign may change an element's role within its family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Pressed,
    Ticked,
    Field,
    Other,
}

impl Seen {
    pub fn own(&self) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.reference == self.reference)
    }
}

impl Signs {
    pub fn family(&self) -> Family {
        match self.role.as_str() {
            "button" | "link" | "menuitem" | "tab" | "option" | "treeitem" | "generic" | "listitem" => {
                Family::Pressed
            }
            "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio" => Family::Ticked,
            "textbox" | "searchbox" | "spinbutton" | "slider" | "combobox" | "listbox" => Family::Field,
            _ => Family::Other,
        }
    }

    pub fn is_kin(&self, other: &Self) -> bool {
        self.family() == other.family() && (self.family() != Family::Other || self.role == other.role)
    }

    /// The texts of its row, each with its column.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &str)> {
        let columns = self.columns.iter().map(String::as_str).chain(std::iter::repeat(""));
        self.row.iter().map(String::as_str).zip(columns)
    }

    pub fn get(&self, sign: Sign) -> &str {
        match sign {
            Sign::Role => &self.role,
            Sign::Section => &self.section,
            Sign::Id => &self.id,
            Sign::Field => &self.field,
            Sign::TestId => &self.test_id,
            Sign::Href => &self.href,
            Sign::Classes => &self.classes,
        }
    }

    /// With each text that may hold a parameter changed.
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        let [name, section, id, field, test_id, href] =
            [&self.name, &self.section, &self.id, &self.field, &self.test_id, &self.href]
                .map(|text| change(text));
        Self {
            name,
            section,
            id,
            field,
            test_id,
            href,
            row: self.row.iter().map(|cell| change(cell)).collect(),
            ..self.clone()
        }
    }
}

impl Sign {
    pub const ALL: [Self; 7] =
        [Self::Role, Self::Section, Self::Id, Self::Field, Self::TestId, Self::Href, Self::Classes];
    /// Those that a page's author gives to one element, to know it by.
    pub const IDENTIFYING: [Self; 4] = [Self::Id, Self::Field, Self::TestId, Self::Href];
}
