//! The audit log, in the extension's IndexedDB, where no page can reach it.

pub mod database;
mod idb;
pub mod query;
pub mod record;
