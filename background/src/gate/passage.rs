//! What the gate learns of one step on its way in, and needs again at its end.

use serde_json::Value;
use wu_core::approval::Approval;
use wu_core::validate::ValidCall;
use wu_core::{Tool, audit};

use crate::audit::record::Record;
use crate::context::Context;
use crate::state::documents::Document;
use crate::state::turns::Ticket;
use crate::tabs::target::Target;
use crate::writes::list::Acting;

pub struct Passage {
    pub context: Context,
    /// The tool's name and its parameters, as the caller gave them.
    pub name: String,
    pub params: Value,
    pub record: Record,
    /// What a refusal calls the step in the popup.
    pub action: String,
    pub target: Target,
    /// The document that hears how the step ended.
    pub audience: Option<Document>,
    pub turn: Option<Ticket<'static>>,
    /// It is false where the step names a tab by its id.
    pub is_current_tab: bool,
    /// It is None until the step has passed.
    pub call: Option<ValidCall>,
    pub acting: Option<Acting>,
    pub later_approvals: Vec<Approval>,
}

impl Passage {
    pub fn new(context: Context, name: &str, params: Value) -> Self {
        let name = Tool::from_name(name).map_or(name, |tool| tool.name());
        let mut record =
            Record::new(&context.worker.log, context.caller_name(), name, audit::loggable(name, &params));
        record.secrets = context.terms.secrets.clone();
        record.entry.recipe.clone_from(&context.terms.recipe);
        record.entry.script = context.script.is_some();
        record.entry.run = context.actor().map(|actor| actor.run);
        Self {
            context,
            name: name.into(),
            params,
            record,
            action: name.into(),
            target: Target::default(),
            audience: None,
            turn: None,
            is_current_tab: true,
            call: None,
            acting: None,
            later_approvals: Vec::new(),
        }
    }

    pub fn aim_at(&mut self, mut target: Target) {
        let entry = &mut self.record.entry;
        entry.origin = target.origin().map(|origin| origin.to_string()).or(entry.origin.take());
        entry.tab = target.tab.or(entry.tab);
        self.audience = target.document.clone().or(self.audience.take());
        self.context.aim = std::mem::take(&mut target.aim);
        self.target = target;
    }
}
