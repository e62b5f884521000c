//! What actions have changed in one tab's fields, and which of those changes a save has taken.

use crate::edit::{self, Edit, Shows};
use crate::typed_text::{self, Held, Spelling};

const MOST_EDITS: usize = 200;

#[derive(Debug, Default)]
pub struct Edits {
    all: Vec<NotedEdit>,
    /// When the last step began that presses something.
    pub last_press: f64,
    /// When the last edit was made that a press has tried in vain to save.
    last_refused: f64,
}

#[derive(Debug)]
pub(super) struct NotedEdit {
    pub edit: Edit,
    pub at: f64,
    state: EditState,
}

#[derive(Debug, PartialEq)]
enum EditState {
    /// No save has taken it yet, and it is still in the page.
    Pending,
    /// This operation took it with no sign of storing, and may have been a preview.
    TakenBy(String),
    Settled,
}

impl NotedEdit {
    fn is_pending(&self) -> bool {
        self.state == EditState::Pending
    }
}

impl Edits {
    pub fn note(&mut self, edit: Edit, at: f64) {
        // A press has filled the field anew, as when one dialog serves many records.
        let last = self.all.iter().rfind(|noted| noted.edit.reference == edit.reference);
        if last.is_some_and(|last| {
            last.at <= self.last_press && !means_the_same(&last.edit.field.shows, &edit.was)
        }) {
            self.note_undone(&edit.reference);
        }
        self.all.push(NotedEdit { edit, at, state: EditState::Pending });
        self.all.drain(..self.all.len().saturating_sub(MOST_EDITS));
    }

    /// The page has taken back what was made of this field.
    pub fn note_undone(&mut self, reference: &str) {
        self.settle(None, |noted| noted.edit.reference == reference);
    }

    /// The two refs change places, so that the edits of a field that is gone do not merge with those that take its element.
    pub fn note_moved(&mut self, from: &str, to: &str, name: &str) {
        for NotedEdit { edit, .. } in &mut self.all {
            if edit.reference == from {
                (edit.reference, edit.field.name) = (to.into(), name.into());
            } else if edit.reference == to {
                edit.reference = from.into();
            }
        }
    }

    pub(super) fn note_refusal(&mut self) {
        self.last_refused = self.all.last().map_or(0.0, |noted| noted.at);
    }

    pub fn since(&self, since: f64) -> Vec<Edit> {
        self.merged(|noted| noted.at >= since)
    }

    /// Those that are still in the page after their save was stopped or rejected, as they have been corrected since.
    pub fn refused(&self) -> Vec<Edit> {
        let refused = self.merged(|noted| noted.is_pending() && noted.at <= self.last_refused);
        let was_refused = |edit: &Edit| {
            refused.iter().any(|earlier| {
                earlier.reference == edit.reference || (earlier.is_of(&edit.field) && earlier.was == edit.was)
            })
        };
        self.pending().into_iter().filter(was_refused).collect()
    }

    /// What a save would change now.
    pub(super) fn pending(&self) -> Vec<Edit> {
        self.merged(NotedEdit::is_pending)
    }

    /// The same, with the edits that another operation has taken and may not have stored. Those come with true.
    pub fn open_to(&self, operation: &str) -> Vec<(Edit, bool)> {
        let is_open = |noted: &NotedEdit| match &noted.state {
            EditState::Pending => true,
            EditState::TakenBy(other) => other != operation,
            EditState::Settled => false,
        };
        let with_mark = |edit: Edit| {
            let is_pending =
                self.all.iter().any(|noted| noted.is_pending() && noted.edit.reference == edit.reference);
            (edit, !is_pending)
        };
        self.merged(is_open).into_iter().map(with_mark).collect()
    }

    pub(super) fn settle(&mut self, taken_by: Option<&String>, is_settled: impl Fn(&NotedEdit) -> bool) {
        for noted in self.all.iter_mut().filter(|noted| is_settled(noted)) {
            match taken_by {
                None => noted.state = EditState::Settled,
                Some(operation) if noted.is_pending() => noted.state = EditState::TakenBy(operation.clone()),
                Some(_) => {}
            }
        }
    }

    fn merged(&self, counts: impl Fn(&NotedEdit) -> bool) -> Vec<Edit> {
        edit::merged(self.all.iter().filter(|noted| counts(noted)).map(|noted| &noted.edit))
    }
}

/// A page may respell a value once its field has lost the focus.
fn means_the_same(entered: &Shows, now: &Shows) -> bool {
    let texts = entered.text().filter(|text| !text.is_empty()).zip(now.text());
    texts.map_or(entered == now, |(entered, now)| {
        let [entered, now] = [entered, now].map(str::to_lowercase);
        let letters = |text: &str| text.chars().filter(|letter| letter.is_alphabetic()).count();
        typed_text::compare("", &entered, &now, Spelling::Masked) != Held::Wrong
            && (letters(&entered) == 0 || letters(&entered) == letters(&now))
    })
}
