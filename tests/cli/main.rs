//! The built command, without a browser: the tests start the native host and play the worker.

#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic)]

mod call;
mod clients;
mod connection;
mod doctor;
mod help;
mod install;
mod mcp;
mod support;
mod uploads;
