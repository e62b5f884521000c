//! The course of a run: which step is next, what its row has sent, and what a stop must say. Times are in milliseconds.

use std::ops::RangeInclusive;

use crate::Failure;
use crate::failure::Outcome;
use crate::result::{Write, WriteState};

const STOPPED: &str = "Recipe stopped";
/// Another row is begun only with this many times the slowest one's time left, and a margin.
const SPARE_ROWS: f64 = 2.0;
const SPARE_MS: f64 = 5_000.0;
const LISTED_WRITES: usize = 3;

/// Rows and steps count from 1.
#[derive(Debug)]
pub struct Run {
    rows: RangeInclusive<usize>,
    steps: usize,
    row: usize,
    /// 0 while the row's first address is still to be opened.
    step: usize,
    sent: Vec<Write>,
    /// Whether something of this row may be stored.
    may_be_stored: bool,
    row_began: f64,
    slowest_row: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    Open { row: usize },
    Step { row: usize, step: usize },
    Finished,
    OutOfTime { row: usize },
}

/// What a step that failed may have left behind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leftover {
    /// Only what it is known to have sent.
    AsSent,
    /// The page or its server refused that.
    Refused,
    Unknown,
}

impl Run {
    /// With `first_step`, the first row goes on in the page as it is.
    pub fn new(rows: RangeInclusive<usize>, steps: usize, first_step: Option<usize>, now: f64) -> Self {
        Self {
            row: *rows.start(),
            rows,
            steps,
            step: first_step.unwrap_or(0),
            sent: Vec::new(),
            may_be_stored: false,
            row_began: now,
            slowest_row: 0.0,
        }
    }

    pub fn done(&self) -> usize {
        self.row - self.rows.start()
    }

    pub fn next(&mut self, now: f64, deadline: f64) -> Next {
        if self.step > self.steps {
            self.slowest_row = self.slowest_row.max(now - self.row_began);
            (self.row, self.step, self.row_began, self.may_be_stored) = (self.row + 1, 0, now, false);
            self.sent.clear();
        }
        match self.step {
            _ if !self.rows.contains(&self.row) => Next::Finished,
            0 if self.done() > 0 && now + SPARE_ROWS * self.slowest_row + SPARE_MS > deadline => {
                Next::OutOfTime { row: self.row }
            }
            0 => Next::Open { row: self.row },
            step => Next::Step { row: self.row, step },
        }
    }

    pub fn passed(&mut self, sent: &[Write]) {
        self.may_be_stored |= !sent.is_empty();
        self.sent.extend_from_slice(sent);
        self.step += 1;
    }

    /// Its outcome is `Interrupted` if the row may have stored something, and so must not simply run again.
    pub fn stop(mut self, cause: Failure, sent: &[Write], leftover: Leftover) -> Failure {
        let is_in_doubt = |write: &Write| {
            write.status >= 500
                || matches!(write.state, WriteState::Failed | WriteState::Unanswered | WriteState::Loading)
        };
        self.may_be_stored |= match leftover {
            Leftover::AsSent => !sent.is_empty(),
            Leftover::Refused => sent.iter().any(is_in_doubt),
            Leftover::Unknown => true,
        };
        self.sent.extend_from_slice(sent);
        let lines: Vec<_> = self.sent.iter().rev().take(LISTED_WRITES).rev().map(Write::line).collect();
        let (first, rest) = cause
            .reason
            .split_once('\n')
            .map_or((cause.reason.as_str(), None), |(first, rest)| (first, Some(rest)));
        let failure = Failure::new(format!(
            "{STOPPED}: row {}, step {}: {}",
            self.row,
            self.step.max(1),
            first.split(" It had sent: ").next().unwrap_or(first)
        ));
        let failure = failure
            .and(if self.done() == 1 {
                "1 row was done".into()
            } else {
                format!("{} rows were done", self.done())
            })
            .and(match () {
                () if !lines.is_empty() => format!("This row had sent: {}.", lines.join(", ")),
                () if self.may_be_stored => "This row may have sent something.".into(),
                () => "This row had sent nothing.".into(),
            });
        let outcome = match cause.outcome {
            _ if self.may_be_stored => Outcome::Interrupted,
            Outcome::Interrupted => Outcome::Error,
            own => own,
        };
        let hint: Vec<_> = rest.into_iter().chain(cause.hint.as_deref()).collect();
        Failure { outcome, hint: (!hint.is_empty()).then(|| hint.join("\n")), ..failure }
    }
}

/// Whether this is a run's own account of a stop, and says that the row stored nothing.
pub fn stored_nothing(failure: &Failure) -> bool {
    is_stop(failure) && failure.outcome != Outcome::Interrupted
}

pub fn is_stop(failure: &Failure) -> bool {
    failure.reason.starts_with(STOPPED)
}
