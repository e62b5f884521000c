//! The one path of every call: site, permissions, parameters, confirmation, audit, run.
//!
//! The worker asks a [`Gate`] for its [`Verdict`], carries that out, and asks again, until the call is
//! refused or gets a [`Pass`]. Each verdict goes by the policy as it then stands.

pub mod advice;
mod request;
mod verdict;

pub use self::request::{CallerKind, ToolRequest};
pub use self::verdict::{Confirmation, Denial, Gate, Pass, Sites, Verdict, asks_first};
