//! What a row's stop says.

use crate::failure::{Outcome, RowStop};
use crate::write::Write;
use crate::{Failure, Kind};

const LISTED_WRITES: usize = 3;

/// Rows and steps count from 1.
pub struct Stop<'a> {
    pub row: usize,
    pub step: usize,
    pub cause: Failure,
    /// The writes of the row's actions.
    pub writes: &'a [Write],
    pub may_have_stored: bool,
    /// It is told only to a caller that does not count the rows itself.
    pub rows_done: Option<usize>,
}

impl Stop<'_> {
    /// Its outcome is `Interrupted` if the row may have stored something, and so must not simply run again.
    pub fn failure(self) -> Failure {
        let Self { row, step, cause, writes, may_have_stored, rows_done } = self;
        let mut lines: Vec<_> = writes.iter().filter(|write| write.went()).map(Write::line).collect();
        lines.drain(..lines.len().saturating_sub(LISTED_WRITES));
        let stop = RowStop { step, cause: cause.kind, has_sent: !lines.is_empty(), ..RowStop::default() };
        let mut cause_lines = cause.reason.lines();
        let failure = match cause_lines.next().unwrap_or_default() {
            _ if cause.is(Kind::SignedOut) => {
                Failure::signed_out(format_args!("row {row}, step {step}: the site asks to sign in"))
            }
            why => Failure::recipe_stopped(format_args!("row {row}, step {step}: {why}")),
        };
        let last_words = writes.iter().rfind(|write| write.went() && write.commits()).and_then(|write| {
            let answer = &write.answer;
            answer.error.iter().chain(&answer.news).chain(&answer.alerts).find(|words| !words.is_empty())
        });
        let is_about_answer = cause.is(Kind::Rejected) || cause.is(Kind::Other);
        let failure = match rows_done {
            Some(1) => failure.and("1 row was done"),
            Some(count) => failure.and(format_args!("{count} rows were done")),
            None => failure,
        };
        let failure = failure.and(match (lines.join(", "), may_have_stored) {
            (lines, true) if lines.is_empty() => "This row may have sent something.".into(),
            (lines, false) if lines.is_empty() => "This row had sent nothing.".into(),
            (lines, true) => {
                format!("This row had sent: {lines}. It may be saved: look before running it again.")
            }
            (lines, false) => format!("This row had sent: {lines}. It was not saved."),
        });
        let outcome = match cause.outcome {
            _ if may_have_stored => Outcome::Interrupted,
            Outcome::Interrupted => Outcome::Error,
            own => own,
        };
        let hint: Vec<_> = cause_lines.chain(cause.hint.as_deref()).collect();
        Failure {
            outcome,
            page_says: cause
                .page_says
                .clone()
                .or(last_words.filter(|_| is_about_answer).map(|words| words.as_str().into())),
            field: cause.field.clone(),
            stop: Some(stop.into()),
            hint: (!hint.is_empty()).then(|| hint.join("\n")),
            ..failure
        }
    }
}
