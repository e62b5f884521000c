//! While its tab is a client's current one, a page runs as if it were in front, and its notices are followed.

mod notices;

use wasm_bindgen_futures::spawn_local;

use crate::page::Page;
use crate::state::{clock, link};

/// Between calls. A call gives a hidden page its frames at the usual rate.
const TICK_MS: f64 = 100.0;

/// `until` is in milliseconds since 1970, and 0 ends it.
pub fn attend(page: &'static Page, until: f64) {
    page.attended_until.set(until);
    page.shim.tell("attend", &until.into());
    if page.look_for_notices.borrow().is_some() {
        return;
    }
    page.look_for_notices.replace(Some(notices::follow(page)));
    spawn_local(async move {
        while js_sys::Date::now() < page.attended_until.get() && !link::is_orphaned() {
            if clock::is_hidden() && !page.is_pumping.get() {
                page.shim.pump();
                page.catch_up();
            }
            page.report_notices();
            page.clock.sleep(TICK_MS).await;
        }
        page.look_for_notices.take();
        page.hover.move_to(&[]);
        page.shim.tell("attend", &0.into());
    });
}
