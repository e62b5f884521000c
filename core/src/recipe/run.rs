//! The one loop over a table's rows, which the command, the manager and an agent's call all follow. Rows count from 1,
//! and times are in milliseconds.

use serde::{Deserialize, Serialize};

use crate::failure::Outcome;
use crate::{Failure, Kind};

/// Another row is begun only with this many times the slowest one's time left, and a margin.
const SPARE_ROWS: f64 = 2.0;
const SPARE_MS: f64 = 5_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    /// The row has stored nothing, so it may run again.
    Failed,
    /// The row may have stored something, so it must not run again until someone has looked.
    Unknown,
}

#[derive(Debug)]
pub struct Run {
    first: usize,
    /// There is one for each row from the first on. It is None until that row has run.
    statuses: Vec<Option<Status>>,
    keeps_going: bool,
    is_over: bool,
    /// The place in `statuses` of the row that was begun last, and when that was.
    current: Option<(usize, f64)>,
    slowest_row: f64,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Done, Self::Failed, Self::Unknown];

    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        }
    }

    /// `may_have_sent` decides for a failure that is not the run's own account of a row, as when the browser dies.
    pub fn after(failure: &Failure, may_have_sent: bool) -> Self {
        let is_in_doubt =
            if failure.stop.is_some() { failure.outcome == Outcome::Interrupted } else { may_have_sent };
        if is_in_doubt { Self::Unknown } else { Self::Failed }
    }
}

/// Whatever is not about the row would fail every other row too, and so ends its run.
pub fn is_rows_own(failure: &Failure) -> bool {
    let ends_run = [Kind::Cancelled, Kind::Paused, Kind::SiteOff, Kind::PermissionDenied, Kind::SignedOut];
    failure.outcome != Outcome::Denied
        && failure.stop.as_ref().is_some_and(|stop| !ends_run.contains(&stop.cause))
}

impl Run {
    /// A row that has a status already is skipped. With `keeps_going`, a row that stops does not end the run.
    pub fn new(first: usize, statuses: Vec<Option<Status>>, keeps_going: bool) -> Self {
        Self { first, statuses, keeps_going, is_over: false, current: None, slowest_row: 0.0 }
    }

    /// Begins the next row, unless the run is over or that row might not end before `deadline`.
    pub fn next_row(&mut self, now: f64, deadline: f64) -> Option<usize> {
        if let Some((_, began)) = self.current {
            self.slowest_row = self.slowest_row.max(now - began);
            self.is_over |= now + SPARE_ROWS * self.slowest_row + SPARE_MS > deadline;
        }
        let from = self.current.map_or(0, |(place, _)| place + 1);
        let place = (from..self.statuses.len()).find(|&place| self.statuses[place].is_none());
        self.current = Some((place.filter(|_| !self.is_over)?, now));
        place.map(|place| self.first + place)
    }

    /// Ends the row that was begun last.
    pub fn end_row(&mut self, outcome: Result<Status, &Failure>, may_have_sent: bool) -> Status {
        let status = outcome.unwrap_or_else(|failure| Status::after(failure, may_have_sent));
        self.is_over |= outcome.is_err_and(|failure| !(self.keeps_going && is_rows_own(failure)));
        self.current.into_iter().for_each(|(place, _)| self.statuses[place] = Some(status));
        status
    }

    /// Gives a row its status without running it.
    pub fn settle(&mut self, row: usize, status: Status) {
        self.statuses[row - self.first] = Some(status);
    }

    /// How many rows have this status, or with None have not run.
    pub fn count(&self, status: Option<Status>) -> usize {
        self.statuses.iter().filter(|other| **other == status).count()
    }

    /// The last row that has yet to run.
    pub fn last_row(&self) -> Option<usize> {
        self.statuses.iter().rposition(Option::is_none).map(|place| self.first + place)
    }

    /// The first row that can run without storing anything twice. It is past the table if there is none.
    pub fn resume_at(&self) -> usize {
        let is_open = |status: &Option<Status>| matches!(status, None | Some(Status::Failed));
        self.first + self.statuses.iter().position(is_open).unwrap_or(self.statuses.len())
    }
}
