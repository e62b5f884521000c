//! What the command and the worker share about a script. Its engine is in the command.

mod shown;
mod stepped;
mod tally;

pub use self::shown::{csv, shown};
pub use self::stepped::{Sent, Stepped};
pub use self::tally::Tally;
