//! The content script: the DOM tools of one document. It does what the background worker asks, and knows
//! neither the policy nor other tabs.

mod aria;
mod attention;
mod call;
mod dispatch;
mod dom;
mod entry;
mod find;
mod frames;
mod input;
mod page;
mod read;
mod recorder;
mod screenshot;
mod settle;
mod state;
mod tools;
mod waits;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    entry::listen(Box::leak(Box::new(page::Page::new())));
}
