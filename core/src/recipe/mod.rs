//! Recipes: a job that was done once, as a document that runs again with no model.

pub mod choose;
pub mod document;
pub mod draft;
mod entered;
pub mod evidence;
pub mod expect;
mod learn;
mod made_up;
pub mod pattern;
pub mod recording;
pub mod row;
pub mod run;
pub mod save;
mod saves;
pub mod signs;
pub mod table;
pub mod template;
mod templater;
