//! The parts of the worker's state. Each only keeps and answers: none knows another's owner.

pub mod calls;
pub mod clients;
pub mod created_tabs;
pub mod cursors;
pub mod documents;
pub mod extracts;
pub mod host_port;
pub mod loads;
pub mod news;
pub mod policy;
pub mod prefixes;
pub mod problems;
pub mod questions;
pub mod recipes;
pub mod run_store;
pub mod runs;
pub mod stored_value;
pub mod turns;
pub mod writes;
