//! Editing a field: the caret, and the edits that keys make.

pub mod apply;
pub mod bulk;
pub mod caret;
pub mod edit;
mod edit_context;
