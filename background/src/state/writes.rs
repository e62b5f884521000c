//! What the worker knows of each tab's writes. It is reached only through the `writes` module.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Weak;

use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wu_core::named::NamedElement;
use wu_core::sending::WriteLimit;
use wu_core::sending::net_rules::Pass;
use wu_core::step::RowsLeft;
use wu_core::write::Write;
use wu_core::write::ledger::Ledger;
use wu_core::{Origin, Tool, text};

use super::calls::RunningCall;
use super::problems::Problems;
use super::stored_value::StoredValue;

pub struct Writes {
    /// The tabs that agents have: those in which one has acted since the user last did.
    pub actors: StoredValue<BTreeMap<i32, Actor>>,
    pub tabs: RefCell<BTreeMap<i32, TabWrites>>,
    /// Whose tab may be opening another, and until when.
    pub opening: RefCell<Option<(Actor, f64)>>,
    /// The writes that the browser must let pass, by their id, each until a time.
    pub passes: RefCell<BTreeMap<u64, (Pass, f64)>>,
    pub run_allowances: RefCell<Vec<RunAllowance>>,
    /// The rules that the browser was last given.
    pub rules: Mutex<Option<Vec<Value>>>,
}

#[derive(Default)]
pub struct TabWrites {
    pub ledger: Ledger,
    /// How many steps are acting in the tab, when the first of them began, and when the last one ended.
    pub acting: usize,
    pub acting_since: f64,
    pub last_acted: f64,
    /// The ids of the writes that wait for the user.
    pub waiting: Vec<u64>,
    /// The ids of the latest writes whose pages stopped waiting for a ruling.
    pub abandoned: Vec<u64>,
    pub step: LastStep,
    /// Whose the latest steps were, the newest first.
    pub authors: Vec<Author>,
    /// The operation and the fields of the last write on this page to which the user said yes.
    pub allowed: (String, Vec<(String, String)>),
    /// The user's latest answers, each with what it covers.
    pub answers: Vec<(Covered, bool)>,
    pub dropped: Vec<Dropped>,
    /// A stopped row has left this very page, which may still try to save what the row entered.
    pub is_page_sealed: bool,
    /// The limit of a recipe's last step, and its run. It outlasts both, so that a late autosave is stopped too.
    pub limit: Option<(WriteLimit, Weak<RunningCall>)>,
}

/// The last step that acted in a tab.
#[derive(Default)]
pub struct LastStep {
    pub began: f64,
    pub call: Weak<RunningCall>,
    pub tool: Option<Tool>,
    pub rows: Option<RowsLeft>,
    /// The last element that it acted on.
    pub target: Option<NamedElement>,
}

/// An operation that was dropped on this page.
pub struct Dropped {
    pub operation: String,
    pub at: f64,
    /// It is an earlier page's, and is only kept until it has been told.
    pub is_of_left_page: bool,
    /// The sessions that have been told, each with the time of the last drop that it knows of.
    pub told: Vec<(String, f64)>,
}

/// The caller of a step, to whom its late writes belong.
pub struct Author {
    pub began: f64,
    pub session: String,
    pub actor: Actor,
    /// The fingerprints of the values that the step entered.
    pub entered: Vec<u32>,
}

#[derive(Clone, PartialEq)]
pub enum Covered {
    /// Every write of the press with this id.
    Press(u64),
    /// One operation, for as long as the step that began at this time is at this field.
    Draft(f64, String, Option<NamedElement>),
}

/// An operation that goes unasked until a run ends.
pub struct RunAllowance {
    pub run: String,
    pub site: Origin,
    /// The origin that it goes to, and its pattern there.
    pub operation: (Option<Origin>, String),
}

/// The agent that has a tab, as the log knows it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub caller: String,
    pub run: String,
    /// The sites on which it has acted in the tab.
    pub sites: Vec<Origin>,
    /// The user has given input since, while the page may still send something of the agent's.
    pub has_user: bool,
    pub is_rehearsal: bool,
}

impl Writes {
    pub fn new(problems: Problems) -> Self {
        Self {
            actors: StoredValue::new("agentsTabs", problems),
            tabs: RefCell::default(),
            opening: RefCell::default(),
            passes: RefCell::default(),
            run_allowances: RefCell::default(),
            rules: Mutex::new(None),
        }
    }

    pub fn of_tab<T>(&self, tab: i32, change: impl FnOnce(&mut TabWrites) -> T) -> T {
        change(self.tabs.borrow_mut().entry(tab).or_default())
    }
}

/// The step that caused a write, or else the last that entered what it carries.
pub fn author_of<'a>(authors: &'a [Author], write: &Write) -> Option<&'a Author> {
    let carried: Vec<_> = write.carried.iter().map(|value| text::fingerprint(&[value])).collect();
    authors.iter().find(|author| match write.cause {
        Some(cause) => author.began <= cause.at,
        None => author.entered.iter().any(|value| carried.contains(value)),
    })
}
