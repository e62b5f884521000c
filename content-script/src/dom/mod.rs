//! Shows every tool the DOM as the user sees it: the rendered tree, styles, layout, fields and refs.

pub mod blob;
pub mod control;
pub mod editor;
pub mod event;
pub mod facts;
pub mod field;
pub mod form;
pub mod ids;
pub mod image_map;
pub mod kinds;
pub mod label_index;
pub mod layout;
pub mod names;
pub mod node;
pub mod query;
pub mod refs;
pub mod root;
pub mod secret;
pub mod shadow;
pub mod shadow_roots;
pub mod style;
pub mod text;
pub mod tree;
