//! The pointer and the keyboard, and the events that they send.

mod capture;
pub mod keyboard;
pub mod pointer;
pub mod transfer;
