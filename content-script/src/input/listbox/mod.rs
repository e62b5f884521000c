//! Picks options in ARIA comboboxes and listboxes.

pub mod entering;
mod evidence;
mod late;
pub mod list;
mod page_lines;
pub mod pick;
mod search;
mod spoken;
mod unmarked;
