//! Reads a document: its outline, its tables, and what an action changed.

pub mod changes;
pub mod content;
pub mod items;
mod labels;
pub mod modal;
pub mod outline;
pub mod pager;
pub mod partial;
mod plan;
pub mod rows;
mod sight;
pub mod table;
mod told;
mod unseen;
mod walk;
