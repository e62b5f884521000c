//! Defines each tool's entry in the catalogue: its parameters, its output and its [`facts`].
//!
//! A tool's JSON Schema is derived from its parameters' type, so a doc comment on a field there is
//! sent to every agent. Keep it short, and leave it out if the name is enough.

pub mod ask_user;
pub mod batch;
pub mod click;
pub mod console;
pub mod dialog;
pub mod download;
pub mod drag;
pub mod element;
pub mod extract;
pub mod facts;
pub mod fill;
pub mod find;
pub mod hover;
pub mod info;
pub mod navigate;
pub mod network;
pub mod page_call;
pub mod page_tools;
pub mod press;
pub mod read;
pub mod recipe;
pub mod schema;
pub mod screenshot;
pub mod script;
pub mod scroll;
pub mod select;
pub mod snapshot;
pub mod tabs;
pub mod typing;
pub mod upload;
pub mod wait;
