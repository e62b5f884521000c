//! Holds the parts of a document's state that are not about its elements: its links, clock and focus.

pub mod clock;
pub mod convert;
pub mod fields;
pub mod focus;
pub mod held_files;
pub mod hidden_animations;
pub mod hover;
pub mod link;
mod pending_change;
pub mod shim;
