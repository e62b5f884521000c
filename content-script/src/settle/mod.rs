//! What follows an action: waiting for the page to settle, and reporting what it did meanwhile.

pub mod acting;
mod animations;
pub mod downloads;
pub mod navigation;
pub mod quiet;
pub mod rejections;
pub mod trace;
