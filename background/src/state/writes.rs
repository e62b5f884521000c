//! What the worker knows of each tab's writes. Only the `writes` module changes it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Weak;

use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wu_core::Failure;
use wu_core::sending::WriteLimit;

use super::calls::RunningCall;
use super::problems::Problems;
use super::session_value::SessionValue;

pub struct Writes {
    /// The tabs that agents have: those in which one has acted since the user last did.
    pub actors: SessionValue<BTreeMap<i32, Actor>>,
    pub tabs: RefCell<BTreeMap<i32, TabWrites>>,
    /// Whose tab may be opening another, and until when.
    pub opening: RefCell<Option<(Actor, f64)>>,
    /// The starts of addresses that the browser must let pass, each until a time.
    pub passes: RefCell<BTreeMap<String, f64>>,
    /// The rules that the browser was last given.
    pub rules: Mutex<Option<Vec<Value>>>,
}

#[derive(Default)]
pub struct TabWrites {
    /// Why the first of the running step's writes that was stopped was stopped.
    pub stopped: Option<Failure>,
    /// How many writes wait for the user.
    pub waiting: usize,
    /// The limit of a recipe's last step, and its run. It outlasts both, so that a late autosave is stopped too.
    pub limit: Option<(WriteLimit, Weak<RunningCall>)>,
}

/// An agent, as the log knows it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub caller: String,
    pub run: String,
}

impl Writes {
    pub fn new(problems: Problems) -> Self {
        Self {
            actors: SessionValue::new("agentsTabs", problems),
            tabs: RefCell::default(),
            opening: RefCell::default(),
            passes: RefCell::default(),
            rules: Mutex::new(None),
        }
    }

    pub fn of_tab<T>(&self, tab: i32, change: impl FnOnce(&mut TabWrites) -> T) -> T {
        change(self.tabs.borrow_mut().entry(tab).or_default())
    }
}
