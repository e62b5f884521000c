//! Tells which of a walk's texts no person could see.

mod after_all;
mod cover;
pub mod judge;
