//! The clients of the native host.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wu_core::wire::agent::Hello;

use super::calls::RunningCall;

#[derive(Default)]
pub struct Clients(pub RefCell<BTreeMap<u32, ConnectedClient>>);

#[derive(Default)]
pub struct ConnectedClient {
    pub hello: Option<Hello>,
    pub partial_message: String,
    pub calls: BTreeMap<u32, Rc<RunningCall>>,
}

impl Clients {
    pub fn with<T>(&self, id: u32, action: impl FnOnce(&mut ConnectedClient) -> T) -> T {
        action(self.0.borrow_mut().entry(id).or_default())
    }

    pub fn has_session(&self, session: &str) -> bool {
        self.0.borrow().values().flat_map(|client| &client.hello).any(|hello| hello.session == session)
    }

    /// The callers that are connected.
    pub fn names(&self) -> Vec<String> {
        self.0
            .borrow()
            .values()
            .filter_map(|client| client.hello.as_ref())
            .map(|hello| hello.caller.name())
            .collect()
    }
}
