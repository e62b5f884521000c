//! The latest tabs that were created, among which an action's new tab is looked for.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use webext::tabs::{self, Tab};

use crate::waiting::now;

const MOST_KEPT: usize = 16;

#[derive(Default)]
pub struct CreatedTabs {
    /// With the time at which the browser told of each. Those that are accounted for are taken out.
    unclaimed: RefCell<VecDeque<(f64, Tab)>>,
    /// How many the extension itself is creating. The browser tells of one before it says whose it is.
    own_under_way: Cell<u32>,
}

impl CreatedTabs {
    pub fn add(&self, tab: Tab) {
        let mut unclaimed = self.unclaimed.borrow_mut();
        unclaimed.push_back((now(), tab));
        if unclaimed.len() > MOST_KEPT {
            unclaimed.pop_front();
        }
    }

    /// Opens a tab that no page will be said to have opened.
    pub async fn create(&self, url: &str, is_in_front: bool) -> webext::Result<Tab> {
        self.own_under_way.update(|count| count + 1);
        let created = tabs::create(url, is_in_front).await;
        self.own_under_way.update(|count| count - 1);
        created.inspect(|tab| self.claim(tab.id))
    }

    pub fn claim(&self, id: i32) {
        self.unclaimed.borrow_mut().retain(|(_, tab)| tab.id != id);
    }

    pub fn since(&self, since: f64) -> Vec<Tab> {
        let is_clear = self.own_under_way.get() == 0;
        self.unclaimed
            .borrow()
            .iter()
            .filter(|(time, _)| is_clear && *time >= since)
            .map(|(_, tab)| tab.clone())
            .collect()
    }
}
