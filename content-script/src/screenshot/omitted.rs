//! Lists what a screenshot could not draw. It holds no addresses, which may be of sites that are off.

use web_sys::Element;
use wu_core::text;

const MAX_LINES: usize = 20;
const NAME_CHARS: usize = 60;

#[derive(Default)]
pub struct Omitted {
    lines: Vec<(String, u32)>,
    unlisted: u32,
}

impl Omitted {
    pub fn note(&mut self, line: &str) {
        if let Some((_, count)) = self.lines.iter_mut().find(|(known, _)| known == line) {
            *count += 1;
        } else if self.lines.len() < MAX_LINES {
            self.lines.push((line.to_owned(), 1));
        } else {
            self.unlisted += 1;
        }
    }

    pub fn named(&mut self, kind: &str, name: &str, why: &str) {
        match name {
            "" => self.note(&format!("{kind}: {why}")),
            _ => self.note(&format!("{kind} {}: {why}", text::quote(&text::cut(name, NAME_CHARS)))),
        }
    }

    pub fn element(&mut self, kind: &str, element: &Element, why: &str) {
        let names = ["alt", "aria-label", "title", "id"].map(|attribute| element.get_attribute(attribute));
        let name = names.iter().flatten().find(|name| !name.is_empty() && !name.contains("://"));
        self.named(kind, name.map_or("", String::as_str), why);
    }

    pub fn list(&self) -> Vec<String> {
        let counted = |(line, count): &(String, u32)| {
            if *count > 1 { format!("{line} ({count} times)") } else { line.clone() }
        };
        self.lines
            .iter()
            .map(counted)
            .chain((self.unlisted > 0).then(|| format!("and {} more", self.unlisted)))
            .collect()
    }
}
