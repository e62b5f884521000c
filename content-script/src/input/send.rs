//! Sends an event as part of a user's input.

use web_sys::EventTarget;

use crate::dom::event::Synthetic;
use crate::page::Page;

impl Synthetic<'_> {
    /// Fires, and lets the page react as it could to a real event before the next one. Returns whether the
    /// default may follow.
    pub async fn send(self, page: &Page, target: &EventTarget) -> bool {
        let event = self.dispatched(target);
        // A listener's microtasks can still prevent the default of a real event.
        page.focus.react().await;
        event.is_some_and(|event| !event.default_prevented())
    }
}

pub async fn value_moved(page: &Page, control: &EventTarget) {
    Synthetic::plain("Event", "input").with("bubbles", true).with("composed", true).send(page, control).await;
}

pub async fn value_picked(page: &Page, control: &EventTarget) {
    value_moved(page, control).await;
    Synthetic::plain("Event", "change").with("bubbles", true).send(page, control).await;
}
