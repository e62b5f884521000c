//! Gives each document the letters of its refs. The count outlives the browser, because an agent can.

use std::cell::Cell;

use webext::storage;
use wu_core::reference;

use super::problems::Problems;

const KEY: &str = "documentsSeen";

#[derive(Default)]
pub struct Prefixes {
    next: Cell<Option<u32>>,
}

impl Prefixes {
    pub async fn next(&self, problems: &Problems) -> String {
        let stored = match self.next.get() {
            Some(_) => None,
            None => problems.check("read the count behind refs", storage::local().get(KEY).await).flatten(),
        };
        let serial: u32 = self.next.get().or(stored).unwrap_or(0);
        let next = serial.wrapping_add(1);
        self.next.set(Some(next));
        problems.check("store the count behind refs", storage::local().set(KEY, &next).await);
        reference::prefix(serial)
    }
}
