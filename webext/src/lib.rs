//! Typed bindings to the WebExtension APIs, one module for each. They go through `chrome.*`, which
//! returns promises in Firefox too. Errors are the browser's own words.

pub mod action;
pub mod alarms;
pub mod browser;
pub mod commands;
pub mod downloads;
mod event;
pub mod i18n;
pub mod js;
pub mod net_rules;
pub mod permissions;
pub mod runtime;
pub mod scripting;
pub mod storage;
pub mod tabs;
pub mod windows;

pub type Result<T> = std::result::Result<T, String>;
