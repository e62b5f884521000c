//! What the worker tells a script of one step.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::catalogue::{JobOutput, Output};
use crate::result::Account;
use crate::secrets::Secrets;
use crate::step::Report;
use crate::tools::recipe::RecipeDone;
use crate::write::Write;
use crate::write::content::is_telling;
use crate::{Failure, text};

const ABOUT_CHARS: usize = 40;
const QUERY_CHARS: usize = 30;

/// The worker's reply to a script's step. It tells the writes even where the step failed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Stepped {
    pub outcome: Result<Value, Failure>,
    pub sent: Vec<Sent>,
    pub accounts: Vec<Account>,
    /// It has given the page some input, such as a click.
    pub has_given_input: bool,
    /// For each field that it has changed, the values that its form would send.
    pub entered: Vec<Vec<String>>,
    /// It has typed a text that would be recognised in a write.
    pub has_typed: bool,
    /// Its file is a web page in disguise, or it sent nothing and brought no file where it may have asked for one.
    pub lacks_file: bool,
    /// The page has offered a file since the step before, and no action has taken it.
    pub has_left_file: bool,
    /// Where an action has left the tab.
    pub url: Option<String>,
    /// The tab that it has acted in, and the worker's time when it began.
    pub acted: Option<(i32, f64)>,
    /// The operations of the page's own that Sending has dropped.
    pub held: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sent {
    pub line: String,
    /// Like writes have the same.
    pub kind: u32,
    /// A value that it carried, or the row that it was pressed in.
    pub about: Option<String>,
    pub carries_entry: bool,
}

impl Sent {
    fn of(write: &Write, row: Option<&String>, secrets: &Secrets) -> Self {
        let operation = write.operation.replace(|digit: char| digit.is_ascii_digit(), "");
        let brief = |part: &str| match part.split_once('?') {
            Some((path, query)) => format!("{path}?{}", text::cut(query, QUERY_CHARS)),
            None => part.into(),
        };
        let about = write.carried.iter().chain(row).find(|value| secrets.hide(value) == **value);
        Self {
            line: secrets.hide(&write.line()).split(' ').map(brief).collect::<Vec<_>>().join(" "),
            kind: text::fingerprint(&[&operation, &format!("{:?} {}", write.state, write.status)]),
            carries_entry: !write.carried.is_empty(),
            about: about.map(|about| text::cut(about, ABOUT_CHARS).into()),
        }
    }
}

impl Stepped {
    /// `late` are the writes of earlier steps that have gone or ended since.
    pub fn of(report: &Report, late: &[Write], url: Option<&str>) -> Self {
        let (own, secrets) = (&report.observed.sent, &report.secrets);
        let row = report.observed.targets.last().and_then(|target| target.within.as_ref());
        let is_unverified = report.outcome.as_ref().is_ok_and(|result| result.effects.unverified);
        let mut stepped = Self {
            outcome: report.for_script(),
            entered: (report.observed.edits.iter())
                .map(|edit| edit.field.values.iter().map(|value| secrets.hide(value).into()).collect())
                .collect(),
            has_typed: report.observed.edits.iter().any(|edit| {
                edit.field.shows.text().is_some_and(|text| is_telling(text) && edit.field.values == [text])
            }),
            lacks_file: report.outcome.as_ref().is_ok_and(|result| {
                result.effects.has_doubtful_file || (result.effects.misses_file && own.is_empty())
            }),
            has_left_file: report.outcome.as_ref().is_ok_and(|result| result.effects.has_left_file),
            url: url.map(|url| secrets.hide(url).into()),
            ..Self::of_late(late, secrets)
        };
        stepped.sent.extend(own.iter().map(|write| Sent::of(write, row, secrets)));
        stepped.accounts.extend(match Account::of(own) {
            Some(Account::Accepted) if is_unverified => Some(Account::Unknown),
            account => account,
        });
        stepped.add_run(report);
        stepped
    }

    /// Each late write has its own account, since they may be of several steps.
    pub fn of_late(late: &[Write], secrets: &Secrets) -> Self {
        let account = |write| Account::of(std::slice::from_ref(write));
        Self {
            outcome: Ok(Value::Null),
            sent: late.iter().map(|write| Sent::of(write, None, secrets)).collect(),
            accounts: late.iter().filter_map(account).collect(),
            has_given_input: false,
            entered: Vec::new(),
            has_typed: false,
            lacks_file: false,
            has_left_file: false,
            url: None,
            acted: None,
            held: Vec::new(),
        }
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
        self.sent.push(Sent {
            line: line.into(),
            kind: text::fingerprint(&[line]),
            about: None,
            carries_entry: true,
        });
        self.accounts.push(account);
    }

    /// For a step whose reply never came.
    pub fn lost(failure: Failure, may_have_sent: bool) -> Self {
        let accounts = Vec::from_iter(may_have_sent.then_some(Account::Unknown));
        Self { outcome: Err(failure), accounts, ..Self::of_late(&[], &Secrets::default()) }
    }
}
