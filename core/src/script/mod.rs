//! What the command and the worker share about a script. Its engine is in the command.

mod shown;
mod tally;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::shown::{csv, shown};
pub use self::tally::Tally;
use crate::catalogue::{JobOutput, Output};
use crate::result::Account;
use crate::step::Report;
use crate::tools::recipe::RecipeDone;
use crate::write::Write;
use crate::{Failure, text};

const ABOUT_CHARS: usize = 40;

/// The worker's reply to a script's step. It tells the writes even where the step failed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Stepped {
    pub outcome: Result<Value, Failure>,
    pub sent: Vec<Sent>,
    pub account: Option<Account>,
    /// It has changed a field.
    pub has_entered: bool,
    /// Where an action has left the tab.
    pub url: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sent {
    pub line: String,
    /// Like writes have the same.
    pub kind: u32,
    /// A value that it carried, or the row that it was pressed in.
    pub about: Option<String>,
}

impl Stepped {
    pub fn of(report: &Report, url: Option<&str>) -> Self {
        let (result, hide) =
            (report.outcome.as_ref().ok(), |text: &str| report.secrets.hide(text).into_owned());
        let late = result.iter().flat_map(|result| &result.effects.late);
        let writes: Vec<_> = late.chain(&report.observed.sent).cloned().collect();
        let row = report.observed.targets.last().and_then(|target| target.within.as_ref());
        let is_public = |value: &&String| hide(value) == **value;
        let sent = |write: &Write| {
            let operation = write.operation.replace(|digit: char| digit.is_ascii_digit(), "");
            Sent {
                line: hide(&write.line()),
                kind: text::fingerprint(&[&operation, &format!("{:?} {}", write.state, write.status)]),
                about: write
                    .carried
                    .iter()
                    .chain(row)
                    .find(is_public)
                    .map(|about| text::cut(about, ABOUT_CHARS).into()),
            }
        };
        let is_unverified = result.is_some_and(|result| result.effects.unverified);
        let mut stepped = Self {
            outcome: report.for_script(),
            sent: writes.iter().map(sent).collect(),
            account: match Account::of(&writes) {
                Some(Account::Accepted) if is_unverified => Some(Account::Unknown),
                account => account,
            },
            has_entered: !report.observed.edits.is_empty(),
            url: url.map(hide),
        };
        stepped.add_run(report);
        stepped
    }

    /// A recipe keeps the account of its rows' writes itself.
    fn add_run(&mut self, report: &Report) {
        let (line, account) = match report.outcome.as_ref().map(|result| &result.output) {
            Ok(Output::Job(JobOutput::Recipes(RecipeDone::Ran(ran)))) if ran.rehearsed.is_empty() => {
                ("a recipe's rows", if ran.unverified { Account::Unknown } else { Account::Accepted })
            }
            Err(failure) if failure.stop.is_some() => ("a recipe's rows, which stopped", Account::Unknown),
            _ => return,
        };
        self.sent.push(Sent { line: line.into(), kind: text::fingerprint(&[line]), about: None });
        self.account = Some(account);
    }

    /// For a step whose reply never came.
    pub fn lost(failure: Failure, may_have_sent: bool) -> Self {
        let account = may_have_sent.then_some(Account::Unknown);
        Self { outcome: Err(failure), sent: Vec::new(), account, has_entered: false, url: None }
    }
}
