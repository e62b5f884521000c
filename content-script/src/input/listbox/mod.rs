//! ARIA comboboxes and listboxes.

pub mod list;
pub mod pick;
mod search;
mod spoken;
