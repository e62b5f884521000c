//! The one owner of writes: which tabs hold theirs, the ruling on each, the question about it, and the browser's rules.

pub mod hold;
pub mod rules;
pub mod ruling;
