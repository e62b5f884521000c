//! What is remembered of a page's fields, so that a question can say what became of them.

use web_sys::Element;
use wu_core::edit::{Edit, Shows};

/// A field that the running call acts on.
pub struct WatchedField {
    pub element: Element,
    pub label: String,
    /// What the worker last knew it to show, and its value if that is secret.
    pub was: Shows,
    pub secret: Option<String>,
}

/// A field that a call has changed.
pub struct EditedField {
    pub element: Element,
    pub reference: String,
    pub label: String,
    pub dialog: Option<Element>,
    /// What it showed before its first edit, and after its last.
    pub first: Shows,
    pub last: Shows,
    /// For a list that a script draws, since its control does not hold its choice.
    pub drawn: Option<DrawnChoice>,
    /// Its text runs on over several of an editor's blocks, so no one element shows it.
    pub is_spread: bool,
    /// What the page had written over it when the last call began.
    pub overwritten_with: Option<Shows>,
    /// The fingerprint of all that its dialog held, if that was closed at the last look.
    pub closed_with: Option<u32>,
}

/// A list that a script draws, as it stood before a choice.
pub struct DrawnList {
    pub control: Element,
    pub label: String,
    /// The nearest element around the control that has a text, or else the widest that is its own, and that text.
    pub drawn: Option<(Element, String)>,
    pub own: Option<Shows>,
}

pub struct DrawnChoice {
    /// The element whose text has the choice, if one was found.
    pub shown_in: Option<Element>,
    pub labels: Vec<String>,
    /// What the control itself showed after the choice.
    pub own: Option<Shows>,
}

/// The names and values of a form's hidden fields, before any was removed and as the last call began.
pub struct HiddenValues {
    pub form: Element,
    pub first: Vec<(String, String)>,
    pub last: Vec<(String, String)>,
}

pub struct FieldRow {
    pub element: Element,
    /// Its first texts.
    pub words: String,
    /// The fields in which something can be entered, or else those that it has, and their values.
    pub fields: Vec<Element>,
    pub values: Vec<String>,
    pub is_fixed: bool,
}

/// A row of fields in which a button has been pressed, as it stood then.
pub struct PressedRow {
    pub list: Element,
    /// The buttons that the page showed, none of which is in a popup that the press has opened.
    pub shown_buttons: Vec<Element>,
    /// How many elements the list had, rows or not.
    pub children: u32,
    /// The list's rows, and which of them it is.
    pub rows: Vec<FieldRow>,
    pub place: usize,
    /// The value of each of its fields, hidden ones too, with whether that is ticked and whether it is disabled.
    pub marks: Vec<(String, bool, bool)>,
    /// What each of its fields showed before a call changed it, if one has.
    pub before_edits: Vec<Option<Shows>>,
    /// Once it is gone, the list's rows at the last look.
    pub last_seen: Vec<FieldRow>,
    /// What is told if the row goes.
    pub removal: Edit,
}

/// What presses may yet change, beside the fields that are watched.
#[derive(Default)]
pub struct Pressed {
    /// The list whose option a click or a key may take, and that option's label.
    pub option: Option<(DrawnList, String)>,
    pub row: Option<PressedRow>,
    pub removed: Vec<PressedRow>,
    /// How many rows have been pressed. A page may show the next row in the same element, so no ref names a removal.
    pub count: u32,
}
