//! Edits a field: moves its caret, and makes the edits that keys make.

pub mod apply;
pub mod bulk;
pub mod caret;
pub mod edit;
mod edit_context;
