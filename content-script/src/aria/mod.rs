//! Computes what assistive technology is told about an element: its role, name, value and states.

pub mod describe;
pub mod hint;
pub mod name;
pub mod named;
mod reader;
pub mod role;
pub mod seen;
pub mod states;
pub mod value;
