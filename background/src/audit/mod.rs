//! The audit log, in the extension's IndexedDB, where no page can reach it.

pub mod database;
pub mod query;
pub mod record;
