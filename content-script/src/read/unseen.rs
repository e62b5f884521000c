//! Counts the texts that a read leaves out because no person could see them, and says how to get them.

use web_sys::Element;
use wu_core::outline::line::Line;
use wu_core::outline::{invisible, prose};

use crate::page::Page;

const LISTED: usize = 5;

#[derive(Default)]
pub struct Unseen {
    /// The element that holds each.
    pub holders: Vec<Element>,
    /// How many names and values had invisible characters.
    pub in_names: usize,
    pub has_seen_text: bool,
}

impl Unseen {
    pub fn add(&mut self, holder: &Element) {
        if self.holders.last() != Some(holder) {
            self.holders.push(holder.clone());
        }
    }

    /// Whether a read of this element can only have been meant for them.
    pub fn is_meant_by(&self, selected: &Element) -> bool {
        !self.holders.is_empty() && (!self.has_seen_text || self.holders.contains(selected))
    }

    /// `fate` is what the read did with them.
    pub fn note(&self, page: &Page, fate: &str) -> Option<String> {
        let count = self.holders.len() + self.in_names;
        let references: Vec<_> =
            self.holders.iter().take(LISTED).map(|holder| page.refs.of(holder)).collect();
        let (texts, more) =
            (if count == 1 { "text" } else { "texts" }, if count > LISTED { " …" } else { "" });
        let places = if references.is_empty() {
            String::new()
        } else {
            format!(", in {}{more}", references.join(" "))
        };
        (count > 0).then(|| format!("{fate}: {count} {texts} that no person could see{places}"))
    }
}

pub fn line(text: &str) -> Line {
    let spelled = invisible::split(text).map(|(shown, hidden)| shown + &hidden);
    Line {
        role: "text",
        states: vec!["unseen"],
        ..Line::text(prose::collapse(spelled.as_deref().unwrap_or(text)))
    }
}
