//! The latest tabs that were created, among which an action's new tab is looked for.

use std::cell::RefCell;
use std::collections::VecDeque;

use webext::tabs::Tab;

use crate::waiting::now;

const MOST_KEPT: usize = 16;

#[derive(Default)]
pub struct CreatedTabs(RefCell<VecDeque<(f64, Tab)>>);

impl CreatedTabs {
    pub fn add(&self, tab: Tab) {
        let mut created = self.0.borrow_mut();
        created.push_back((now(), tab));
        if created.len() > MOST_KEPT {
            created.pop_front();
        }
    }

    pub fn first_since(&self, since: f64, matches: impl Fn(&Tab) -> bool) -> Option<Tab> {
        self.0.borrow().iter().find(|(time, tab)| *time > since && matches(tab)).map(|(_, tab)| tab.clone())
    }
}
