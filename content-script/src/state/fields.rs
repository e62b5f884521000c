//! What is remembered of a page's fields, so that a question can say what became of them.

use web_sys::Element;
use wu_core::edit::Shows;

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
