//! The Sending setting: what becomes of a write that a page holds, and how the user is shown it.

mod limit;
pub mod net_rules;
mod ruling;
mod shown;
mod tie;

pub use self::limit::WriteLimit;
pub use self::ruling::{HeldWrite, Hold, Ruling};
pub use self::shown::ShownWrite;
pub use self::tie::Tie;
