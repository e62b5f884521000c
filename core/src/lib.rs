//! The rules and messages that every part of wu-browser shares. Nothing here touches a browser,
//! a socket or a clock.

pub mod address;
pub mod amount;
pub mod approval;
pub mod attention;
pub mod audit;
pub mod catalogue;
pub mod current_tabs;
pub mod downloads;
pub mod earlier_logs;
pub mod edit;
pub mod failure;
pub mod file_name;
#[cfg(feature = "gate")]
pub mod gate;
pub mod keys;
pub mod limits;
pub mod mask;
pub mod matching;
pub mod named;
pub mod notices;
pub mod origin;
pub mod outline;
pub mod page_action;
#[cfg(feature = "gate")]
pub mod page_event;
pub mod permission;
pub mod policy;
pub mod profile;
pub mod rate;
pub mod recipe;
pub mod recorder;
pub mod reference;
pub mod result;
pub mod rows;
pub mod script;
pub mod secrets;
#[cfg(test)]
mod seeded;
pub mod sending;
pub mod shown_step;
pub mod step;
pub mod suggestion;
pub mod text;
pub mod tools;
pub mod typed_text;
pub mod validate;
pub mod wire;
pub mod write;

pub use catalogue::{Tool, ToolCall};
pub use failure::{Failure, Kind};
pub use origin::Origin;
pub use permission::{Permission, Permissions};

/// The release. The command and the extension only talk when theirs are equal.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
