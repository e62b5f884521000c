//! Gives input as a user does. The `device`s send its events. Where the page does not prevent it, `defaults`
//! and `editing` then do what the browser does only for real events. The other modules work one kind of
//! control each.

pub mod approach;
pub mod checked;
pub mod checked_typing;
pub mod chooser;
pub mod click;
pub mod clipboard;
pub mod code_editor;
pub mod defaults;
pub mod device;
pub mod edit_in_place;
pub mod editing;
pub mod form_watch;
pub mod listbox;
pub mod native_select;
pub mod picked;
pub mod scrolling;
pub mod send;
pub mod slider;
pub mod text_field;
