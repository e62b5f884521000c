//! The lines of text that a page shows, for telling which of them a key has brought or taken away.

use crate::dom::text::inner_text;
use crate::dom::{node, root};

pub fn sorted_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<_> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
    lines.sort_unstable();
    lines
}

/// They are sorted, and lack those that only repeat a suggestion for a screen reader.
pub fn page_lines() -> Vec<String> {
    let Some(body) = root::body() else { return Vec::new() };
    let spoken = node::select_in(&body, "[aria-live],[role=status]").iter();
    let spoken: String = spoken.map(|region| inner_text(&region) + "\n").collect();
    without(sorted_lines(&inner_text(&body)), &sorted_lines(&spoken))
}

/// Takes one line out of `lines` for each of `others`. Both are sorted.
pub fn without(mut lines: Vec<String>, others: &[String]) -> Vec<String> {
    let mut others = others.iter().peekable();
    lines.retain(|line| {
        while others.next_if(|other| *other < line).is_some() {}
        others.next_if(|other| *other == line).is_none()
    });
    lines
}
