//! Recipes: a job that was done once, as a document that runs again with no model.

pub mod choose;
pub mod document;
pub mod draft;
pub mod editing;
mod entered;
pub mod evidence;
pub mod expect;
pub mod fault;
pub mod for_row;
pub mod identity;
pub mod keep;
pub mod kept_run;
mod learn;
mod made_up;
pub mod pattern;
pub mod recording;
pub mod rehearsal;
pub mod row;
pub mod run;
pub mod save;
mod saves;
pub mod signs;
pub mod slots;
pub mod table;
pub mod takes;
pub mod template;
mod templater;
