//! Reading a document: its outline, its tables, and what an action changed.

pub mod changes;
mod labels;
mod modal;
pub mod outline;
mod partial;
mod plan;
mod table;
mod told;
mod walk;
