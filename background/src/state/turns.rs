//! Lines in which calls wait, so that they run in the order of their arrival. Each tab has one, or each client.

use std::cell::{Cell, RefCell};

use crate::waiting::Waiters;

pub struct Turns {
    places: RefCell<Vec<Place>>,
    last_number: Cell<u32>,
    waiters: Waiters,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    line: i32,
    number: u32,
    is_shared: bool,
}

/// The next call goes on when this is dropped.
pub struct Ticket<'a> {
    turns: &'a Turns,
    place: Place,
}

impl Turns {
    pub fn new(waiters: Waiters) -> Self {
        Self { places: RefCell::default(), last_number: Cell::new(0), waiters }
    }

    pub fn join(&self, line: i32) -> Ticket<'_> {
        self.add(line, false)
    }

    /// Calls that join in this way do not wait for each other.
    pub fn join_beside(&self, line: i32) -> Ticket<'_> {
        self.add(line, true)
    }

    fn add(&self, line: i32, is_shared: bool) -> Ticket<'_> {
        let number = self.last_number.replace(self.last_number.get().wrapping_add(1));
        let place = Place { line, number, is_shared };
        self.places.borrow_mut().push(place);
        Ticket { turns: self, place }
    }
}

impl Ticket<'_> {
    pub fn is_first(&self) -> bool {
        let (own, places) = (self.place, self.turns.places.borrow());
        let mut earlier = places.iter().take_while(|other| **other != own);
        earlier.all(|other| other.line != own.line || (other.is_shared && own.is_shared))
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.turns.places.borrow_mut().retain(|other| *other != self.place);
        self.turns.waiters.wake_all();
    }
}
