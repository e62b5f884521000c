//! The tabs whose writes the Sending setting governs: those in which an agent has acted since the user last did.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wu_core::Failure;

use super::problems::Problems;
use super::session_value::SessionValue;

pub struct Governed {
    pub tabs: SessionValue<BTreeMap<i32, Actor>>,
    /// Whose tab may be opening another, and until when.
    pub opening: RefCell<Option<(Actor, f64)>>,
    /// The first write that was stopped among those that a tab's running call set off.
    pub stopped: RefCell<BTreeMap<i32, Failure>>,
    /// How many writes of each tab wait for the user.
    pub waiting: RefCell<BTreeMap<i32, usize>>,
    /// The starts of addresses that the browser must let pass, each until a time.
    pub passes: RefCell<BTreeMap<String, f64>>,
    /// The rules that the browser was last given.
    pub rules: Mutex<Option<Vec<Value>>>,
}

/// An agent, as the log knows it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub caller: String,
    pub run: String,
}

impl Governed {
    pub fn new(problems: Problems) -> Self {
        Self {
            tabs: SessionValue::new("governedTabs", problems),
            opening: RefCell::default(),
            stopped: RefCell::default(),
            waiting: RefCell::default(),
            passes: RefCell::default(),
            rules: Mutex::new(None),
        }
    }
}
