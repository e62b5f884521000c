//! Adds what an agent or the user does to their recording.

pub mod by_agent;
pub mod by_user;
