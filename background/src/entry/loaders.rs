//! What a page's loader sends by itself, with or without a content script beside it.

use wasm_bindgen::JsValue;
use webext::js::from_js;
use webext::runtime::Sender;
use wu_core::wire::document::{Blocker, FromLoader};

use crate::documents::shim;
use crate::waiting::now;
use crate::worker::Worker;

pub fn receive(worker: &'static Worker, sender: Sender, message: JsValue) {
    worker.spawn("read a message from a page's loader", async move {
        let origin = worker.policy.enabled_origin(sender.origin.as_deref());
        let Some((tab, origin)) = sender.tab.map(|tab| tab.id).zip(origin) else { return Ok(()) };
        match from_js(&message)? {
            FromLoader::Blocked(blocker) => set_blocked(worker, tab, blocker),
            FromLoader::Parting(logs) => {
                set_blocked(worker, tab, None);
                // A page can send anything in their place, and only loses its own logs by it.
                if let Ok(logs) = shim::parse(&logs) {
                    worker
                        .earlier_logs
                        .borrow_mut()
                        .entry((tab, origin))
                        .or_default()
                        .add(logs, now() as u64);
                }
            }
        }
        Ok(())
    });
}

pub fn set_blocked(worker: &Worker, tab: i32, blocker: Option<Blocker>) {
    let mut blocked = worker.blocked_tabs.borrow_mut();
    match blocker {
        Some(blocker) => blocked.insert(tab, (blocker, now())),
        None => blocked.remove(&tab),
    };
    worker.waiters.wake_all();
}
