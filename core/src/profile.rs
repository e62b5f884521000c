//! The name by which commands tell one browser profile from another.

use serde::{Deserialize, Serialize};

use crate::text;

pub const NAME_CHARS: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// By it a client knows the profile again after a restart. A copy of the profile's folder has it too, so a rename changes it.
    pub id: u32,
    pub name: String,
}

impl Profile {
    pub fn new(id: u32, browser: &str) -> Self {
        Self { id, name: format!("{browser}-{:04x}", id >> 16) }
    }

    /// It is None for a name that is empty or too long.
    pub fn renamed(&self, typed: &str, new_id: u32) -> Option<Self> {
        let name = text::squeeze(typed);
        let id = if name == self.name { self.id } else { new_id };
        (1..=NAME_CHARS).contains(&name.chars().count()).then_some(Self { id, name })
    }

    /// No other profile has it, even under the same name.
    pub fn full_name(&self) -> String {
        format!("{} #{:08x}", self.name, self.id)
    }

    pub fn is_named(&self, typed: &str) -> bool {
        let typed = text::squeeze(typed).to_lowercase();
        self.name.to_lowercase() == typed || self.full_name().to_lowercase() == typed
    }
}
