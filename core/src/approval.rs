//! The user's yes under Ask first. Each step that a question showed gets an approval of its own, which ends with it.

use crate::shown_step::Identified;
use crate::tools::element::ElementQuery;
use crate::{Failure, Origin, reference};

#[derive(Clone, Debug, PartialEq)]
pub struct Approval {
    pub origin: Origin,
    /// The step's elements that were in the page when the user was asked.
    pub shown: Vec<Sighting>,
    /// Other steps were to run first, and may have led to another record.
    pub is_ahead: bool,
    /// The address of the page in which it was shown, unless the step does the same in any page.
    pub page: Option<String>,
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
        Self { origin, shown: Vec::new(), is_ahead: false, page: None }
    }

    /// Whether the yes holds for the elements that the step has now `found`. One that has changed within its page
    /// fails the step. One that is on a new page, or no longer holds or stands in what was shown, is asked about again.
    pub fn covers(&self, origin: &Origin, page: Option<&str>, found: &[Sighting]) -> Result<bool, Failure> {
        let pairs = || {
            let all = self.shown.iter().flat_map(|shown| found.iter().map(move |found| (shown, found)));
            all.filter(|(shown, found)| {
                shown.query == found.query || shown.element.reference == found.element.reference
            })
        };
        let is_as_shown = |(shown, found): (&Sighting, &Sighting)| {
            let (then, now) = (&shown.element, &found.element);
            shown.prefix() == found.prefix()
                && then.around == now.around
                && then.options == now.options
                && (then.holds.is_none() || then.holds == now.holds)
        };
        match pairs().find(|(shown, found)| shown.element.named != found.element.named) {
            _ if self.origin != *origin => Ok(false),
            Some((shown, found)) if shown.prefix() == found.prefix() => {
                Err(Failure::changed_since_approval())
            }
            Some(_) => Ok(false),
            None if !self.is_ahead => Ok(true),
            None => Ok(self.page.as_deref().is_none_or(|shown| Some(shown) == page)
                && self.shown.iter().all(|shown| found.iter().any(|found| found.query == shown.query))
                && pairs().all(is_as_shown)),
        }
    }
}
