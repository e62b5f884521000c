//! Limits how many calls a page may make in a second.

use std::collections::VecDeque;

use crate::limits::PAGE_CALLS_PER_SECOND;

/// Refusals past this many a second are not logged, or a page could keep the worker busy writing.
const LOGGED_REFUSALS_PER_SECOND: usize = 400;

/// When a document's calls of the last second arrived.
#[derive(Default)]
pub struct Rate {
    admitted: VecDeque<f64>,
    refused: VecDeque<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Admission {
    Admitted,
    Refused,
    RefusedUnlogged,
}

impl Rate {
    /// `now` is in milliseconds.
    pub fn admit(&mut self, now: f64) -> Admission {
        if has_room(&mut self.admitted, PAGE_CALLS_PER_SECOND, now) {
            Admission::Admitted
        } else if has_room(&mut self.refused, LOGGED_REFUSALS_PER_SECOND, now) {
            Admission::Refused
        } else {
            Admission::RefusedUnlogged
        }
    }
}

fn has_room(times: &mut VecDeque<f64>, most: usize, now: f64) -> bool {
    while times.front().is_some_and(|time| (now - time).abs() >= 1_000.0) {
        times.pop_front();
    }
    let has_room = times.len() < most;
    if has_room {
        times.push_back(now);
    }
    has_room
}
