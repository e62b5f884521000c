//! The user's yes under Ask first. Each step that a question showed gets an approval of its own, which ends with it.

use crate::shown_step::Identified;
use crate::tools::element::ElementQuery;
use crate::{Failure, Origin, reference};

#[derive(Clone, Debug, PartialEq)]
pub struct Approval {
    pub origin: Origin,
    /// The step's elements that were in the page when the user was asked.
    pub shown: Vec<Sighting>,
}

/// An element that was looked up for a question.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub query: ElementQuery,
    pub element: Identified,
}

impl Sighting {
    /// The letters of the document that it is in.
    pub fn prefix(&self) -> String {
        reference::prefix_of(&self.element.reference).unwrap_or_default()
    }
}

impl Approval {
    /// For a recipe's steps, whose elements the recipe itself describes.
    pub fn of_site(origin: Origin) -> Self {
        Self { origin, shown: Vec::new() }
    }

    /// Whether the yes holds for the elements that the step has now `found`. One that has changed within its page
    /// fails the step, and one that is another on a new page must be asked about again.
    pub fn covers(&self, origin: &Origin, found: &[Sighting]) -> Result<bool, Failure> {
        let pairs = self.shown.iter().flat_map(|shown| found.iter().map(move |found| (shown, found)));
        let mut changed = pairs.filter(|(shown, found)| {
            shown.query == found.query && shown.element.named != found.element.named
        });
        match changed.next() {
            _ if self.origin != *origin => Ok(false),
            Some((shown, found)) if shown.prefix() == found.prefix() => {
                Err(Failure::changed_since_approval())
            }
            changed => Ok(changed.is_none()),
        }
    }
}
