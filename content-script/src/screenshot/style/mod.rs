//! Reads computed styles, and writes them into the copy's style sheet.

mod computed;
pub mod properties;
mod sheet;

pub use self::computed::{Computed, lengths};
pub use self::sheet::{Sheet, Values};
