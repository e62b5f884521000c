//! Lays an element's children out in the copy where they are in the page.
//!
//! Leaving out what does not show must not move what does. So boxes get their measured size, and
//! wherever possible their measured place. The browser lays out again only what cannot be
//! measured: text and pseudo-elements, and whatever shares their lines.

mod children;
mod container;
mod items;
mod lines;
mod stack;
mod table;

pub use self::container::{Container, LayoutStep, ONE_CELL, Placement};
pub use self::items::{BoxLevel, Child, Item};

pub struct Layout {
    pub steps: Vec<LayoutStep>,
    /// The `display` of the copy, with whatever else its layout needs.
    pub css: String,
    /// Whether the copy needs the element's own flex, grid, column and alignment properties.
    pub is_natural: bool,
    /// Whether children before the shown ones were left out.
    pub skips_start: bool,
}

impl Container<'_> {
    pub fn lay_out(&self) -> Layout {
        let items = children::of(self);
        let mut elements =
            items.iter().filter_map(Item::child).filter(|child| child.level != BoxLevel::OutOfFlow);
        let skips_start = elements.next().is_some_and(|first| !self.survey.shows(&first.element));
        let mut css = format!("display:{};", self.display);
        let mut is_natural = true;
        let steps = match self.display {
            "table" | "inline-table" | "table-row" => table::arrange(self, items),
            display if display.ends_with("-group") => table::arrange(self, items),
            _ if self.style.px("-webkit-line-clamp") > 0.0 => {
                css = "display:-webkit-box;".into();
                as_they_fall(items)
            }
            _ if !self.can_place() => as_they_fall(items),
            "flex" | "grid" | "inline-flex" | "inline-grid" if items.iter().all(Item::is_measurable) => {
                let outside = if self.display.starts_with("inline") { "inline-" } else { "" };
                (css, is_natural) = (format!("display:{outside}{ONE_CELL}"), false);
                items.into_iter().filter_map(|item| self.in_one_cell(item)).collect()
            }
            "flex" | "grid" | "inline-flex" | "inline-grid" | "-webkit-box" | "-webkit-inline-box" => {
                as_they_fall(items)
            }
            _ if !items.iter().any(Item::is_block) => lines::arrange(self, items),
            _ if self.aligns_content() && stack::starts_with_lines(&items) => as_they_fall(items),
            _ => {
                is_natural = false;
                if self.display == "table-cell" {
                    css += "vertical-align:top;";
                }
                stack::arrange(self, items)
            }
        };
        Layout { steps, css, is_natural, skips_start }
    }

    /// Columns break boxes into pieces, a legend sits in its fieldset's border, and the
    /// arithmetic here is for horizontal text.
    fn can_place(&self) -> bool {
        self.style.get("writing-mode") == "horizontal-tb"
            && self.style.get("column-count") == "auto"
            && self.style.get("column-width") == "auto"
            && !self.is("fieldset")
    }

    fn in_one_cell(&self, item: Item) -> Option<LayoutStep> {
        let place = match item.child() {
            Some(child) if !self.keeps(child) => return None,
            Some(child) if child.level != BoxLevel::OutOfFlow => {
                let (frame, (x, y)) = self.measure(child);
                Placement::in_cell((x / frame.zoom, y / frame.zoom))
            }
            _ => Placement::InFlow,
        };
        Some(LayoutStep::Paint(item, place))
    }
}

fn as_they_fall(items: Vec<Item>) -> Vec<LayoutStep> {
    items.into_iter().map(|item| LayoutStep::Paint(item, Placement::AsItem((0.0, 0.0)))).collect()
}
