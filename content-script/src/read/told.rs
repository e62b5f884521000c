//! Remembers the text that a line already gives, so that the outline does not repeat it.

use std::rc::Rc;

use wu_core::outline::prose;

#[derive(Clone)]
pub struct ToldText {
    name: Rc<str>,
    /// The name was made of the text here, so any part of it counts. Otherwise only the whole does.
    pub is_from_here: bool,
}

impl ToldText {
    pub fn new(name: &str, is_from_here: bool) -> Option<Self> {
        (!name.is_empty()).then(|| Self { name: name.into(), is_from_here })
    }

    pub fn covers(&self, text: &str) -> bool {
        *self.name == *text || {
            let text = prose::collapse(text.trim());
            if self.is_from_here { self.name.contains(&text) } else { *self.name == text }
        }
    }
}
