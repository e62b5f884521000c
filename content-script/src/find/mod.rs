//! Finds the element that a caller means, and judges whether a user could act on it.

pub mod actionable;
pub mod aim;
pub mod approved;
mod column;
mod drawn_list;
pub mod edits;
pub mod field_errors;
mod field_label;
pub mod form_fields;
mod label;
pub mod locator;
mod near;
pub mod position;
pub mod pressed;
pub mod removed_row;
pub mod sign_in;
pub mod signs;
pub mod stand_in;
mod takes;
pub mod text;
pub mod toggle;
pub mod typing_target;
pub mod within;
pub mod words;
