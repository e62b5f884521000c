//! The one owner of writes: each tab's list, which tabs hold theirs, the ruling on each, the question about it, and the browser's rules.

pub mod hold;
pub mod list;
mod question;
pub mod rules;
pub mod ruling;
