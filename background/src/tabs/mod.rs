//! Tabs: which is each client's, what a call will touch in one, and what a tab holds.

pub mod attended;
pub mod blocked;
pub mod current;
pub mod loading;
pub mod opened;
pub mod target;
