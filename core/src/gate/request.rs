//! A call as it arrived, made sense of once.

use serde_json::{Value, json};

use crate::catalogue::{JobCall, Tool, ToolCall};
use crate::tools::facts::{Destination, Effect, SiteSource, TabPurpose};
use crate::tools::page_call::PageCall;
use crate::validate::{self, ValidCall};
use crate::{Failure, Permission};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallerKind {
    Agent,
    /// The user, by a run of the manager's. The gate allows that no more than an agent.
    User,
    Page,
}

#[derive(Clone, Debug)]
pub struct ToolRequest {
    pub tool: Tool,
    /// What is wrong with the parameters is only told once the site and its permissions have passed.
    pub call: Result<ValidCall, Failure>,
}

impl ToolRequest {
    /// A page calls its own actions by name. `fault` is one that was found before the call got here.
    pub fn parse(
        caller: CallerKind,
        name: &str,
        params: &Value,
        fault: Option<Failure>,
    ) -> Result<Self, Failure> {
        let unknown = |hint| Err(Failure::not_registered(name).with_hint(hint));
        let (tool, call) = match (Tool::from_name(name), caller) {
            (Some(tool), CallerKind::Page) if !tool.facts().is_open_to_pages => {
                return unknown("A page's calls reach its own document only.");
            }
            (Some(tool), _) => (tool, validate::tool_call(tool, params)),
            (None, CallerKind::Page) => (Tool::PageCall, own_action(name, params)),
            (None, CallerKind::Agent | CallerKind::User) => {
                return unknown("A page's own action is run with browser_page_call.");
            }
        };
        match (fault.map_or(call, Err), tool.facts().site) {
            (Err(failure), SiteSource::Parameters) => Err(failure),
            (call, _) => Ok(Self { tool, call }),
        }
    }

    pub fn destination(&self) -> Destination<'_> {
        self.call.as_ref().map_or(Destination::Page, |valid| valid.call.destination())
    }

    pub fn needs(&self) -> &'static [Permission] {
        let call = self.call.as_ref().map(|valid| &valid.call);
        if matches!(call, Ok(ToolCall::Job(JobCall::Extract(extract))) if extract.pager().is_none()) {
            return &[];
        }
        match self.destination() {
            Destination::Nowhere | Destination::Tab { purpose: TabPurpose::Select, .. } => &[],
            _ => self.tool.facts().needs,
        }
    }

    /// Whether it waits for the earlier calls that act in its tab.
    pub fn takes_turns(&self) -> bool {
        let jumps_the_line = matches!(
            self.destination(),
            Destination::Tab { purpose: TabPurpose::Select | TabPurpose::Close | TabPurpose::Show, .. }
        );
        self.tool.facts().effect != Effect::Looks && !jumps_the_line
    }
}

fn own_action(name: &str, params: &Value) -> Result<ValidCall, Failure> {
    validate::check_size(None, params)?;
    let call = PageCall { name: name.into(), params: validate::fields(params)? };
    Ok(ValidCall { params: json!(call), call: ToolCall::from(call) })
}
