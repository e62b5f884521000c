//! Imitates the pointer and the keyboard, by the events that they send.

mod capture;
pub mod keyboard;
pub mod pointer;
pub mod transfer;
