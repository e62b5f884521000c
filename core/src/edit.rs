//! A field as a person sees it, and an edit: what an agent made of one. Questions and the log tell these.

use serde::{Deserialize, Serialize};

use crate::{mask, text};

/// What a field shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shows {
    Text(String),
    Ticked(bool),
    /// It is a secret field, and is not empty.
    Secret,
    /// A script draws it, and where it showed its value was not found.
    #[default]
    Unknown,
    /// It is a row whose fields left the page at a press of the button with this name. Only that name says whether the row was removed.
    TakenAway(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PageField {
    pub label: String,
    /// The words that tell it from another field with the same label.
    pub section: String,
    pub shows: Shows,
    /// The name under which its form sends it, and the values that it would send.
    pub name: String,
    pub values: Vec<String>,
    /// It is empty or not ticked, and the page came with it otherwise.
    pub is_erased: bool,
    /// Its values are those of a list's options or of radio buttons, and were not typed.
    pub is_choice: bool,
}

/// What a page has to say of a write that it holds.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FormFields {
    /// The fields that are named like the write's own, in the form that was acted on.
    pub fields: Vec<PageField>,
    /// The refs of the edited fields that lie in another form.
    pub elsewhere: Vec<String>,
    /// The refs of those in a form whose fields the write names, and of those that only search.
    pub in_sent_form: Vec<String>,
    pub searches: Vec<String>,
    /// The refs of those in the form that was acted on last.
    pub in_pressed_form: Vec<String>,
    /// The refs of those whose dialog had been closed before the last call.
    pub closed: Vec<String>,
    /// The refs of those that a button took away with their row, which may have kept or dropped their values.
    pub taken_away: Vec<String>,
    pub overwritten: Vec<Overwritten>,
    /// The refs of the edited fields that are no longer in the page, and the page's path.
    pub gone: Vec<String>,
    pub path: String,
    /// If any is gone, the labels of the fields that the page has now.
    pub labels: Vec<String>,
    /// The values of its fields that are short enough to be alike by chance.
    pub values: Vec<String>,
    /// What the form's hidden fields have lost since an agent came, under their own names.
    pub removed: Vec<FieldChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// The ref of its field, and the path that its page had.
    pub reference: String,
    pub path: String,
    pub was: Shows,
    pub field: PageField,
}

/// An edited field that the page has written over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overwritten {
    pub reference: String,
    pub now: PageField,
    /// It had done so when the last call began. Otherwise it may have reset the field after sending it.
    pub is_early: bool,
}

/// An edit in the page's words alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldChange {
    pub label: String,
    pub was: Shows,
    pub now: Shows,
}

impl Shows {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        self.text().is_some_and(|text| text.trim().is_empty())
    }

    pub fn is_secret(&self) -> bool {
        *self == Self::Secret
    }

    /// What may be told of it. A card's number is a secret in any field.
    pub fn told(&self, most_chars: usize) -> Self {
        match self {
            Self::Text(text) if mask::is_card_number(text) => Self::Secret,
            Self::Text(text) => Self::Text(text::cut(text, most_chars).into()),
            Self::Ticked(_) | Self::Secret | Self::Unknown | Self::TakenAway(_) => self.clone(),
        }
    }
}

impl PageField {
    pub fn told_label(&self) -> String {
        if self.section.is_empty() {
            self.label.clone()
        } else {
            format!("{} · {}", self.section, self.label)
        }
    }
}

impl FieldChange {
    /// As an agent or the command tells it: `Assignee: nobody → Bo Moss`.
    pub fn line(&self) -> String {
        let words = |shows: &Shows| match shows {
            Shows::Text(_) if shows.is_empty() => "empty".into(),
            Shows::Text(text) => text::squeeze(text),
            Shows::Ticked(true) => "ticked".into(),
            Shows::Ticked(false) => "not ticked".into(),
            Shows::Secret => "a secret".into(),
            Shows::Unknown => "not known".into(),
            Shows::TakenAway(button) => format!("fields taken away by {}", text::quote(button)),
        };
        let label = if self.label.is_empty() { "The text" } else { &self.label };
        format!("{label}: {} → {}", words(&self.was), words(&self.now))
    }
}

impl Edit {
    pub fn is_of(&self, field: &PageField) -> bool {
        (&self.field.name, &self.field.label) == (&field.name, &field.label)
    }

    pub fn change(&self, most_chars: usize) -> FieldChange {
        FieldChange {
            label: self.field.told_label(),
            was: self.was.told(most_chars),
            now: self.field.shows.told(most_chars),
        }
    }
}

/// One edit for each field, from what it first held to what it holds now.
pub fn merged<'a>(edits: impl Iterator<Item = &'a Edit>) -> Vec<Edit> {
    let mut merged: Vec<Edit> = Vec::new();
    for edit in edits {
        // A page may have drawn the field anew.
        let is_same = |earlier: &&mut Edit| {
            let (one, other) = (&earlier.field, &edit.field);
            earlier.reference == edit.reference
                || (!one.name.is_empty()
                    && !one.name.ends_with("[]")
                    && (&one.name, &one.label, &one.shows) == (&other.name, &other.label, &edit.was))
        };
        match merged.iter_mut().find(is_same) {
            Some(earlier) => *earlier = Edit { was: earlier.was.clone(), ..edit.clone() },
            None => merged.push(edit.clone()),
        }
    }
    merged.retain(|edit| edit.was != edit.field.shows || edit.was.is_secret());
    merged
}
