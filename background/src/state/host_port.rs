//! The port to the native host.

use std::cell::{Cell, RefCell};

use serde_json::json;
use webext::js::to_js;
use webext::runtime::Port;
use wu_core::profile::Profile;
use wu_core::wire::agent::{Order, Ordered, ToHost};
use wu_core::wire::ui::HostLink;

use super::calls::RunningCall;

#[derive(Default)]
pub struct HostPort {
    pub port: RefCell<Option<Port>>,
    pub link: RefCell<HostLink>,
    pub profile: RefCell<Option<Profile>>,
    /// How many tries to connect have failed in a row.
    pub failures: Cell<i32>,
}

impl HostPort {
    /// Sends an order to the command that made a call. It gives false for a call that came from none.
    pub fn order(&self, call: &RunningCall, order: Order) -> bool {
        let Some((client, id)) = call.route.get() else { return false };
        self.send(&ToHost::Reply { client, text: json!(Ordered { order, id }).to_string() });
        true
    }

    pub fn send(&self, message: &ToHost) {
        if let Some(port) = self.port.borrow().as_ref() {
            // A port that has just closed is dealt with by its own event.
            let _ = to_js(message).and_then(|message| port.post(&message));
        }
    }
}
