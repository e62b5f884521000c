//! Reads the rows of a table or a grid, for `format: "csv"`.

use wasm_bindgen::JsCast;
use web_sys::Element;
use wu_core::Failure;
use wu_core::outline::table::{Cell, Grid};
use wu_core::outline::{DocumentOutline, OutlineRequest, roles};

use super::partial;
use crate::aria::describe::describe;
use crate::aria::{role, seen};
use crate::dom::facts::Facts;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::{self, NodeKind};
use crate::dom::root;
use crate::dom::style::{self, Display};
use crate::dom::tree::{self, Children};
use crate::page::Page;

/// Rows past the budget that are read to count what is left.
const ROWS_AHEAD: usize = 300;

/// A record for each row of the table that is, holds or lies in the selected element.
pub fn records(
    page: &Page,
    selected: Option<Element>,
    request: &OutlineRequest,
    reply: &mut DocumentOutline,
) -> Result<String, Failure> {
    let table = table_at(page, selected.or_else(root::body))?;
    let (mut grid, mut text, mut first_byte) = (Grid::default(), String::new(), 0);
    reply.notes.extend(
        partial::is_table_partial(&table.element).then(|| partial::note(&page.refs.of(&table.element))),
    );
    let mut rows_ahead = 0;
    for (index, row) in outermost(&table, is_row).enumerate() {
        if let Some(reach) = request.reach {
            if index <= reach.lines {
                first_byte = text.len();
            }
            rows_ahead += usize::from((text.len() - first_byte) / 6 > reach.tokens);
            if rows_ahead > ROWS_AHEAD {
                reply.is_partial = true;
                break;
            }
        }
        text.extend([&grid.record(outermost(&row, is_cell).map(|cell| read_cell(&cell)).collect()), "\n"]);
    }
    Ok(text)
}

pub fn table_at(page: &Page, selected: Option<Element>) -> Result<Facts, Failure> {
    let mut tables = Vec::new();
    if let Some(selected) = selected.map(Facts::new) {
        if is_table(&selected) {
            return Ok(selected);
        }
        tables.extend(outermost(&selected, is_table).take(10));
        if tables.is_empty() {
            tables.extend(tree::ancestors(&selected.element).map(Facts::new).find(is_table));
        }
    }
    if tables.len() > 1 {
        let listed: Vec<_> = tables.iter().map(|table| describe(page, &table.element)).collect();
        return Err(Failure::invalid_params(format!(
            "for CSV, 'selector' must be one table:\n{}",
            listed.join("\n")
        )));
    }
    tables.pop().ok_or_else(|| Failure::invalid_params("for CSV, 'selector' must be a table or a grid"))
}

pub fn is_table(facts: &Facts) -> bool {
    facts.tag == Tag::Table
        || (facts.has(Attr::Role) && matches!(role::of(facts), Some("table" | "grid" | "treegrid")))
}

pub fn is_row(facts: &Facts) -> bool {
    facts.tag == Tag::Tr || (facts.has(Attr::Role) && role::of(facts) == Some("row"))
}

pub fn is_cell(facts: &Facts) -> bool {
    matches!(facts.tag, Tag::Td | Tag::Th) || role::of(facts).is_some_and(roles::is_cell)
}

pub fn read_cell(cell: &Facts) -> Cell {
    let span = |name| cell.get(name).and_then(|span| span.trim_ascii().parse().ok()).unwrap_or(1);
    let text =
        if style::of(&cell.element).is_visible() { seen::cell_text(&cell.element) } else { String::new() };
    Cell { text, columns: span(Attr::Colspan), rows: span(Attr::Rowspan) }
}

/// The displayed descendants that are wanted, without those inside one of them.
pub fn outermost(root: &Facts, is_wanted: fn(&Facts) -> bool) -> impl Iterator<Item = Facts> + use<> {
    let mut stack = vec![Children::of(root)];
    std::iter::from_fn(move || {
        loop {
            match stack.last_mut()?.next() {
                None => drop(stack.pop()),
                Some(child) if node::kind(&child) == NodeKind::Element => {
                    let facts = Facts::new(child.unchecked_into());
                    if style::of(&facts.element).display() == Display::None {
                        continue;
                    }
                    if is_wanted(&facts) {
                        return Some(facts);
                    }
                    stack.push(Children::of(&facts));
                }
                Some(_) => {}
            }
        }
    })
}
