//! A [`Step`] goes down through the gate, and a [`Report`] comes back.

use serde_json::Value;

use crate::approval::Approval;
use crate::catalogue::{JobCall, PageToolCall};
use crate::edit::Edit;
use crate::named::NamedElement;
use crate::recipe::signs::Seen;
use crate::recipe::toggled::Toggled;
use crate::result::ToolResult;
use crate::secrets::Secrets;
use crate::sending::WriteLimit;
use crate::tools::element::ElementQuery;
use crate::tools::fill::FieldValue;
use crate::tools::press::EnterTakes;
use crate::validate::ValidCall;
use crate::write::{self, Write};
use crate::{Failure, Origin, ToolCall};

/// One call of a tool, as its caller spelled it.
#[derive(Debug)]
pub struct Step {
    pub tool: String,
    pub params: Value,
    /// What was found wrong with the call before it reached the worker.
    pub fault: Option<Failure>,
    /// The calls that are to follow, which a question about this one shows too.
    pub later: Vec<ValidCall>,
    pub terms: Terms,
}

/// What a job lays down for one of its steps.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub approval: Option<Approval>,
    pub write_limit: Option<WriteLimit>,
    pub secrets: Secrets,
    /// The name of the recipe that it is a step of.
    pub recipe: Option<String>,
    /// What is left of its run or script, for which a question offers one answer.
    pub rows: Option<RowsLeft>,
    pub enter: EnterTakes,
    /// What the row typed, where that was nothing or the field may hold a suggestion by now.
    pub typed: Option<String>,
    /// The pattern of the page that the step opened in the recording, if that may be a record's.
    pub opens: Option<String>,
    /// The state in which the step's click left its control in the recording.
    pub turns: Option<Toggled>,
    /// That recipe signs in for another, so what it sends is no row's.
    pub signs_in: bool,
    /// Whether the caller is recording it, and so must hear of the elements that it finds.
    pub is_recorded: bool,
    /// Whether its job has the tab's turn already, so that it must not wait for one.
    pub has_turn: bool,
    /// The tab in which it opens its address, in place of a new one.
    pub reused_tab: Option<i32>,
    /// The tabs that earlier steps have worked in. This one counts on those pages as they were left.
    pub tabs_used: Vec<i32>,
    /// The room in the result that its batch keeps for other steps.
    pub tokens_kept: usize,
}

#[derive(Clone, Debug)]
pub struct RowsLeft {
    /// The same for all calls of one run, and for no other's.
    pub run: String,
    /// The running row is one of them. A script that has no table has no count.
    pub count: Option<usize>,
}

/// All that a caller learns of a step. Its failure has no secret in it.
#[derive(Debug)]
pub struct Report {
    pub outcome: Result<ToolResult, Failure>,
    pub params: Value,
    /// The call that ran, if it is being recorded.
    pub recorded: Option<ValidCall>,
    /// When it began, in milliseconds since 1970.
    pub began: f64,
    pub site: Option<Origin>,
    /// The tab whose page it worked in.
    pub tab: Option<i32>,
    pub observed: Observed,
    /// If the user was asked: their yes to each of the step's `later` calls.
    pub later_approvals: Vec<Approval>,
    pub secrets: Secrets,
}

/// What a step was seen to do on its way, which counts even if it then failed.
#[derive(Debug, Default)]
pub struct Observed {
    /// The elements that it acted on, in order.
    pub targets: Vec<NamedElement>,
    /// The writes that its actions sent.
    pub sent: Vec<Write>,
    pub edits: Vec<Edit>,
    /// For a recording: the elements that it found, and the fields that a fill has set, each with the labels that it chose.
    pub found: Vec<(ElementQuery, Seen)>,
    pub filled: Vec<(FieldValue, Vec<String>)>,
    /// Whether it failed in a page around the frame that it was for.
    pub has_failed_outside: bool,
}

impl Step {
    pub fn new(tool: &str, params: Value, terms: Terms) -> Self {
        Self { tool: tool.into(), params, fault: None, later: Vec::new(), terms }
    }
}

impl Report {
    /// The result or the failure, in the words that an agent gets.
    pub fn for_agent(&self) -> Result<Value, Failure> {
        self.told().map(|result| result.for_agent(&self.params, &self.secrets))
    }

    /// The same for a script, which takes a result of any size. A rejection is a failure there.
    pub fn for_script(&self) -> Result<Value, Failure> {
        let result = self.told()?;
        match result.effects.rejection() {
            Some(rejection) => Err(self.secrets.failure(rejection)),
            None => Ok(result.whole(&self.secrets)),
        }
    }

    /// The same for a page.
    pub fn for_page(&self) -> Result<Value, Failure> {
        self.told().map(|result| result.for_page(&self.params, &self.secrets))
    }

    fn told(&self) -> Result<&ToolResult, Failure> {
        let with_sent = |failure: &Failure| write::after_sending(&self.observed.sent, failure.clone());
        self.outcome.as_ref().map_err(|failure| self.secrets.failure(with_sent(failure)))
    }
}

/// The values that a call enters into its page.
pub fn entered(call: &ToolCall) -> Vec<String> {
    match call {
        ToolCall::Page(PageToolCall::Type(typing)) => vec![typing.text.clone()],
        ToolCall::Page(PageToolCall::Select(select)) => select.value.as_slice().to_vec(),
        ToolCall::Job(JobCall::Fill(fill)) => fill
            .form()
            .unwrap_or_default()
            .fields
            .iter()
            .flat_map(|field| field.value.as_slice().to_vec())
            .collect(),
        ToolCall::Page(_) | ToolCall::Worker(_) | ToolCall::Job(_) => Vec::new(),
    }
}
