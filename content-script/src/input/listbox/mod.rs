//! Picks options in ARIA comboboxes and listboxes.

mod evidence;
pub mod list;
pub mod pick;
mod search;
mod spoken;
