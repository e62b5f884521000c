//! The handler of each tool that runs in the page, and the page's part of those that run in the worker.

pub mod actions;
pub mod arrive;
pub mod click;
pub mod drag;
pub mod hover;
pub mod info;
pub mod navigate;
pub mod press;
pub mod scroll;
pub mod select;
pub mod snapshot;
pub mod typing;
pub mod upload;
pub mod wait;
