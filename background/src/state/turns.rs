//! Clients' acting calls to one tab run in the order of their arrival.

use std::cell::{Cell, RefCell};

use crate::waiting::Waiters;

pub struct Turns {
    /// Each ticket with its tab.
    line: RefCell<Vec<(i32, u32)>>,
    last_ticket: Cell<u32>,
    waiters: Waiters,
}

/// The next call goes on when this is dropped.
pub struct Ticket<'a> {
    turns: &'a Turns,
    tab: i32,
    number: u32,
}

impl Turns {
    pub fn new(waiters: Waiters) -> Self {
        Self { line: RefCell::default(), last_ticket: Cell::new(0), waiters }
    }

    pub fn join(&self, tab: i32) -> Ticket<'_> {
        let number = self.last_ticket.replace(self.last_ticket.get().wrapping_add(1));
        self.line.borrow_mut().push((tab, number));
        Ticket { turns: self, tab, number }
    }
}

impl Ticket<'_> {
    pub fn is_first(&self) -> bool {
        self.turns.line.borrow().iter().find(|(tab, _)| *tab == self.tab) == Some(&(self.tab, self.number))
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.turns.line.borrow_mut().retain(|(_, number)| *number != self.number);
        self.turns.waiters.wake_all();
    }
}
