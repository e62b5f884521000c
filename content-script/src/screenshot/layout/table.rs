//! Lays out the parts of a table. They stay a table, for the sake of collapsed borders and spanning cells,
//! and an empty row of measured height stands in for rows that do not show.

use super::container::{Container, LayoutStep, Placement};
use super::items::{BoxLevel, Child, Item};
use crate::dom::node;
use crate::screenshot::geometry::{Offset, px};
use crate::screenshot::style::lengths;

pub fn arrange(container: &Container, items: Vec<Item>) -> Vec<LayoutStep> {
    // A cell that spans rows needs each of them to be there.
    let can_merge =
        container.display != "table-row" && node::select_in(container.element, "[rowspan]").count() == 0;
    let mut sticky = sticky_shifts(container, &items).into_iter();
    let mut steps = Vec::new();
    let mut hidden: Vec<Child> = Vec::new();
    for item in items {
        let shift = sticky.next().unwrap_or_default();
        match item {
            Item::Text { is_blank: true, .. } if !hidden.is_empty() => {}
            Item::Element(row) if row.display == "table-row" && !container.keeps(&row) => {
                hidden.push(*row);
                if !can_merge {
                    steps.extend(stand_in(container, &std::mem::take(&mut hidden)));
                }
            }
            _ => {
                steps.extend(stand_in(container, &std::mem::take(&mut hidden)));
                steps.push(LayoutStep::Paint(item, Placement::AsItem(shift)));
            }
        }
    }
    steps.extend(stand_in(container, &hidden));
    steps
}

fn stand_in(container: &Container, rows: &[Child]) -> Option<LayoutStep> {
    let (_, (_, top)) = container.measure(rows.first()?);
    let (last, (_, last_top)) = container.measure(rows.last()?);
    Some(LayoutStep::Markup(format!("<tr style=\"height:{}\"/>", px(last_top + last.height - top))))
}

/// How far each sticky part is from where the parts before it would put it. Empty if none is sticky.
fn sticky_shifts(container: &Container, items: &[Item]) -> Vec<Offset> {
    if !items.iter().filter_map(Item::child).any(|part| part.position == "sticky") {
        return Vec::new();
    }
    let table = container.style;
    let is_separate = table.get("border-collapse") == "separate";
    let spacing =
        if is_separate { (table.px("border-spacing"), vertical_spacing(container)) } else { (0.0, 0.0) };
    let is_row = container.display == "table-row";
    let mut next = if container.display.ends_with("table") { spacing.1 } else { 0.0 };
    let shift = |item: &Item| {
        let part = item
            .child()
            .filter(|part| part.level != BoxLevel::OutOfFlow && !part.display.contains("column"))?;
        let (frame, (x, y)) = container.measure(part);
        let sticks_sideways = part.style.get("left") != "auto" || part.style.get("right") != "auto";
        let sideways = if sticks_sideways && table.get("direction") == "ltr" { x - next } else { 0.0 };
        let shift = if is_row { (sideways, y) } else { (0.0, y - next) };
        next += if is_row { frame.width + spacing.0 } else { frame.height + spacing.1 };
        (part.position == "sticky").then_some(shift)
    };
    items.iter().map(shift).map(Option::unwrap_or_default).collect()
}

/// The computed value has one length when both are equal.
fn vertical_spacing(container: &Container) -> f64 {
    let spacing = container.style.get("border-spacing");
    lengths(&format!("{spacing} {spacing}"), (0.0, 0.0)).1
}
