//! The Sending setting.

mod graphql;
mod held;
mod shown;

pub use self::held::{HeldWrite, Ruling, WriteKind};
pub use self::shown::ShownWrite;
