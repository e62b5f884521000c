//! The built command, without a browser: the tests start the native host and play the worker.

#![allow(clippy::unwrap_used, clippy::panic)]

mod browsers;
mod call;
mod clients;
#[cfg(unix)]
mod connection;
#[cfg(unix)]
mod doctor;
mod help;
#[cfg(unix)]
mod install;
mod mcp;
mod support;
#[cfg(unix)]
mod uploads;
