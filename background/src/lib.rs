//! The background worker: the one gate that every call passes, with the policy, the audit log and
//! the tabs. It knows nothing of elements.

mod audit;
mod confirm;
mod context;
mod documents;
mod entry;
mod gate;
mod idb;
mod job;
mod jobs;
mod orders;
mod questions;
mod saving;
mod settings;
mod state;
mod tabs;
mod tools;
mod waiting;
mod worker;
mod writes;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::worker::Worker;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    let (news, changes) = state::news::channel();
    entry::listen(Box::leak(Box::new(Worker::new(news))), changes);
}
