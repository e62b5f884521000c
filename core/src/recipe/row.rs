//! What one row of a run has sent, and what its stop must say.

use crate::Failure;
use crate::failure::Outcome;
use crate::write::Write;

const LISTED_WRITES: usize = 3;

/// What a step that failed may have stored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WhatWasStored {
    /// It has stored only what it is known to have sent.
    #[default]
    AsSent,
    /// The page or its server has refused what it sent.
    Refused,
    Unknown,
}

#[derive(Debug)]
pub struct Row {
    pub number: usize,
    /// The writes of its steps that have passed.
    sent: Vec<Write>,
}

/// A step that has failed.
pub struct Stop<'a> {
    /// Steps count from 1.
    pub step: usize,
    pub cause: Failure,
    pub sent: &'a [Write],
    pub stored: WhatWasStored,
}

impl Row {
    pub fn new(number: usize) -> Self {
        Self { number, sent: Vec::new() }
    }

    pub fn passed(&mut self, sent: &[Write]) {
        self.sent.extend_from_slice(sent);
    }

    /// The failure's outcome is `Interrupted` if the row may have stored something. `rows_done` is told only to a caller
    /// that does not count them itself.
    pub fn stop(mut self, Stop { step, cause, sent, stored }: Stop, rows_done: Option<usize>) -> Failure {
        let may_be_stored = !self.sent.is_empty()
            || match stored {
                WhatWasStored::AsSent => !sent.is_empty(),
                WhatWasStored::Refused => sent.iter().any(Write::is_in_doubt),
                WhatWasStored::Unknown => true,
            };
        self.sent.extend_from_slice(sent);
        let lines: Vec<_> = self.sent.iter().rev().take(LISTED_WRITES).rev().map(Write::line).collect();
        let mut cause_lines = cause.reason.lines();
        let why = cause_lines.next().unwrap_or_default();
        let failure = Failure::recipe_stopped(format_args!("row {}, step {step}: {why}", self.number));
        let failure = match rows_done {
            Some(1) => failure.and("1 row was done"),
            Some(count) => failure.and(format_args!("{count} rows were done")),
            None => failure,
        };
        let failure = failure.and(match () {
            () if !lines.is_empty() => format!("This row had sent: {}.", lines.join(", ")),
            () if may_be_stored => "This row may have sent something.".into(),
            () => "This row had sent nothing.".into(),
        });
        let outcome = match cause.outcome {
            _ if may_be_stored => Outcome::Interrupted,
            Outcome::Interrupted => Outcome::Error,
            own => own,
        };
        let hint: Vec<_> = cause_lines.chain(cause.hint.as_deref()).collect();
        Failure { outcome, hint: (!hint.is_empty()).then(|| hint.join("\n")), ..failure }
    }
}
