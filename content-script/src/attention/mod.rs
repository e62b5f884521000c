//! While its tab is a client's current one, a page runs as if it were in front, and its notices are followed.

mod notices;

use wasm_bindgen_futures::spawn_local;

use crate::page::Page;
use crate::settle::downloads;
use crate::state::{clock, link};
use crate::waits;

/// Attends to the page up to `until`, in milliseconds since 1970. 0 ends the attention.
pub fn attend(page: &'static Page, until: f64) {
    page.attended_until.set(until);
    page.shim.tell("attend", &until.into());
    if page.look_for_notices.borrow().is_some() {
        return;
    }
    page.look_for_notices.replace(Some(notices::follow(page)));
    let left_files = downloads::follow_left_files(page);
    spawn_local(async move {
        while js_sys::Date::now() < page.attended_until.get() && !link::is_orphaned() {
            if clock::is_hidden() && !page.is_pumping.get() {
                page.shim.pump();
                page.catch_up();
            }
            page.report_notices();
            page.clock.sleep(waits::ATTENTION_POLL_MS).await;
        }
        drop((page.look_for_notices.take(), left_files));
        page.hover.move_to(&[]);
        page.shim.tell("attend", &0.into());
    });
}
