//! Handles each tool that runs in the page, and the page's part of those that run in the worker.

pub mod actions;
pub mod arrive;
pub mod click;
pub mod drag;
pub mod extract;
pub mod fill;
pub mod find;
pub mod hover;
pub mod identify;
pub mod info;
pub mod navigate;
pub mod press;
pub mod scroll;
pub mod search;
pub mod select;
pub mod snapshot;
pub mod typing;
pub mod upload;
pub mod wait;
pub mod whole_text;
