//! The steps of a call that has several, so that one question can cover them all.

use std::collections::BTreeMap;

use wu_core::Origin;
use wu_core::shown_step::Identified;
use wu_core::tools::element::ElementQuery;
use wu_core::validate::ValidCall;

use super::documents::Document;

#[derive(Default)]
pub struct Plan {
    /// None for one that is not valid, and will fail.
    pub steps: Vec<Option<ValidCall>>,
    pub current: usize,
    pub approval: Option<Approval>,
}

/// A yes, with the elements that the user was shown for each step.
pub struct Approval {
    pub origin: Origin,
    pub sightings: BTreeMap<usize, Vec<Sighting>>,
}

#[derive(Clone)]
pub struct Sighting {
    pub document: Document,
    pub query: ElementQuery,
    pub element: Identified,
}

impl Plan {
    /// For steps whose elements are known by other means.
    pub fn approve(&mut self, origin: Origin) {
        self.approval = Some(Approval { origin, sightings: BTreeMap::new() });
    }

    pub fn later_steps(&self) -> Vec<(usize, ValidCall)> {
        self.steps
            .iter()
            .enumerate()
            .skip(self.current + 1)
            .map_while(|(place, step)| Some((place, step.clone()?)))
            .collect()
    }
}
