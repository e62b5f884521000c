//! Does what the browser does after a real event that the page did not prevent.

pub mod activation;
pub mod controls;
mod dismiss;
pub mod keys;
pub mod mouse;
pub mod submission;
mod tab_order;
