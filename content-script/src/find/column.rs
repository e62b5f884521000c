//! Names the column that a text stands in, so that a recipe does not take one column's value for another's.

use wasm_bindgen::JsCast;
use web_sys::{Element, Node};
use wu_core::text::{cut, squeeze};

use crate::aria::named;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::{layout, tree};

const TABLE: &str = "table,[role=table],[role=grid],[role=treegrid]";
const CELL: &str = "td,th,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";
const HEADING_ROW: &str = "thead > tr,tr:not(:has(> td:not(:empty)))";
const ORNAMENT: &str =
    "[class*=avatar i],[class*=initial i],[class*=badge i],[class*=icon i],[aria-hidden=true],[role=img]";
const HEADING_CHARS: usize = 60;

/// The columns of one row, item or card.
pub struct Columns {
    row: Element,
    /// Each cell, once for each column that it spans.
    cells: Vec<Element>,
    headings: Vec<Element>,
}

impl Columns {
    pub fn of(row: &Element) -> Self {
        let cells = if is(row, named::ROW) { spread(row) } else { Vec::new() };
        let headings = (!cells.is_empty()).then(|| heading_row(row)).flatten();
        Self { row: row.clone(), cells, headings: headings.map(|row| spread(&row)).unwrap_or_default() }
    }

    /// The heading above the node's cell, or else that cell's number.
    pub fn of_cell(&self, inner: &Node) -> Option<String> {
        let place = self.cells.iter().position(|cell| node::contains(cell, inner))?;
        let heading = if self.headings.len() == self.cells.len() {
            self.headings.get(place)
        } else {
            // A cell of an earlier row reaches into this one, so counting would go wrong.
            let middle = layout::centre(&layout::bounds(&self.cells[place])).x;
            self.headings.iter().find(|heading| layout::bounds(heading).right() > middle)
        };
        let title = heading.and_then(|heading| {
            let title = first_text(heading)?;
            let is_shared = |other: &Element| other != heading && node::text_content(other).trim() == title;
            (!self.headings.iter().any(is_shared)).then_some(title)
        });
        Some(title.unwrap_or_else(|| (place + 1).to_string()))
    }

    /// Outside a table, a text's column is the kind of element that holds it, and its number among those.
    pub fn of_texts<'a>(&self, texts: impl Iterator<Item = &'a Node>) -> Vec<String> {
        let mut kinds = Vec::new();
        let by_kind = |text: &Node, kinds: &mut Vec<String>| {
            let holder = text.dyn_ref::<Element>().cloned().or_else(|| tree::parent(text));
            let kind = holder.filter(|holder| *holder != self.row).map_or("text".into(), |holder| {
                let class = lasting_classes(&holder).into_iter().take(1);
                [node::tag_name(&holder)].into_iter().chain(class).collect::<Vec<_>>().join(".")
            });
            kinds.push(kind.clone());
            format!("{kind} {}", kinds.iter().filter(|other| **other == kind).count())
        };
        // A cell's second line, such as the name of a folder's parent, is a column of its own.
        let by_line = |cell: String, kinds: &mut Vec<String>| {
            kinds.push(cell.clone());
            let line = kinds.iter().filter(|other| **other == cell).count();
            if line > 1 { format!("{cell}, line {line}") } else { cell }
        };
        let column = |text| match self.of_cell(text) {
            Some(cell) if is_ornament(text) && !kinds.contains(&cell) => format!("{cell}, mark"),
            Some(cell) => by_line(cell, &mut kinds),
            None => by_kind(text, &mut kinds),
        };
        texts.map(column).collect()
    }
}

/// Whether a text only adorns its cell, as initials in the place of a photo do. Other rows may lack it.
fn is_ornament(text: &Node) -> bool {
    let in_cell = tree::ancestors(text).take_while(|outer| !is(outer, CELL));
    let mut holders = text.dyn_ref::<Element>().cloned().into_iter().chain(in_cell).take(2);
    node::text_content(text).trim().chars().count() <= 3 && holders.any(|holder| is(&holder, ORNAMENT))
}

/// The classes that are not generated, and do not come and go with the pointer, the focus or a value.
pub fn lasting_classes(element: &Element) -> Vec<String> {
    const STATES: [&str; 11] = [
        "active", "focus", "hover", "select", "check", "open", "disabled", "valid", "dirty", "touched",
        "pristine",
    ];
    let lasts = |class: &&str| {
        !class.contains(|mark: char| mark.is_ascii_digit() || mark == ':')
            && !STATES.iter().any(|state| class.contains(state))
    };
    attribute_text(element, "class").split_ascii_whitespace().filter(lasts).map(String::from).collect()
}

fn spread(row: &Element) -> Vec<Element> {
    let cells: Vec<_> = if is(row, "tr") {
        tree::children(row).filter(|cell| is(cell, CELL)).collect()
    } else {
        node::select_in(row, CELL).iter().collect()
    };
    let span = |cell: &Element| attribute_text(cell, "colspan").parse().unwrap_or(1_usize).clamp(1, 100);
    cells.iter().flat_map(|cell| std::iter::repeat_n(cell.clone(), span(cell))).collect()
}

fn heading_row(row: &Element) -> Option<Element> {
    let table = tree::closest(row, TABLE)?;
    if !is(row, "tr") {
        return tree::closest(&table.query_selector("[role=columnheader]").ok()??, named::ROW);
    }
    let rows: Vec<_> = node::by_tag(&table, "tr").first(3).take_while(|row| is(row, HEADING_ROW)).collect();
    rows.into_iter().rev().max_by_key(Element::child_element_count)
}

/// What follows a heading's first text is about sorting, and changes.
fn first_text(heading: &Element) -> Option<String> {
    const SHOW_TEXT: u32 = 4;
    let walker = gloo_utils::document().create_tree_walker_with_what_to_show(heading, SHOW_TEXT).ok()?;
    std::iter::from_fn(|| walker.next_node().ok()?)
        .map(|text| squeeze(&node::text_content(&text)))
        .find(|text| text.contains(|letter: char| !letter.is_ascii() || letter.is_ascii_alphabetic()))
        .map(|text| cut(&text, HEADING_CHARS).into())
}
