//! The messages between the parts.

pub mod agent;
pub mod ask;
pub mod document;
pub mod framing;
pub mod json_text;
pub mod one_off;
pub mod ui;
