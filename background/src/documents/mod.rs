//! Reaching a document's content script, and asking it things.

pub mod ask;
pub mod frames;
pub mod inject;
pub mod search;
pub mod shim;
