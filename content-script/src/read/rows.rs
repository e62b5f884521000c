//! Reads the rows of a table, a grid or a list that are drawn now, for `browser_extract`.

use js_sys::Map;
use wasm_bindgen::JsValue;
use web_sys::Element;
use wu_core::outline::table::Grid;
use wu_core::rows::{BATCH_ROWS, DrawnRow, DrawnRows, LastRow, Move, RowsRequest};
use wu_core::{Failure, text};

use crate::dom::facts::Facts;
use crate::dom::layout;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::tree::{self, closest};
use crate::page::Page;
use crate::read::{items, partial, table};

/// A list that draws only what is in view has no more rows than this, and may have them in any order.
const MOST_VIRTUAL: usize = 400;

pub struct Source {
    pub root: Element,
    is_table: bool,
    rows: Vec<Vec<Element>>,
}

impl Source {
    /// `matches` are all that the selector matched: the items themselves, or one holder of them.
    pub fn of(page: &Page, matches: Vec<Element>) -> Result<Self, Failure> {
        let first = matches.first().ok_or_else(|| Failure::not_found("the table"))?;
        let is_in_table = || {
            closest(first, "table,[role=table],[role=grid],[role=treegrid]").is_some()
                && is(first, "tbody,tr,[role=row],[role=rowgroup]")
        };
        let holds_table = || table::outermost(&Facts::of(first), table::is_table).next().is_some();
        if table::is_table(&Facts::of(first)) || is_in_table() || (matches.len() == 1 && holds_table()) {
            let table = table::table_at(page, Some(first.clone()))?;
            let mut rows: Vec<Vec<Element>> = Vec::new();
            let places = Map::new();
            for row in table::outermost(&table, table::is_row).map(|row| row.element) {
                let index = node::attribute_named(&row, "aria-rowindex").map(JsValue::from);
                match index
                    .as_ref()
                    .and_then(|index| places.get(index).as_f64())
                    .and_then(|place| rows.get_mut(place as usize))
                {
                    Some(parts) => parts.push(row),
                    None => {
                        index.iter().for_each(|index| _ = places.set(index, &(rows.len() as u32).into()));
                        rows.push(vec![row]);
                    }
                }
            }
            return Ok(Self { root: table.element, is_table: true, rows });
        }
        let are_items =
            matches.len() > 1 && !is(first, items::LIST) || is(first, "li,article,[role=listitem]");
        let (root, items) = if are_items {
            (tree::parent(first).unwrap_or_else(|| first.clone()), matches)
        } else {
            (first.clone(), items::of(first, &matches))
        };
        Ok(Self { root, is_table: false, rows: items.into_iter().map(|item| vec![item]).collect() })
    }

    pub fn is_virtual(&self) -> bool {
        self.rows.len() <= MOST_VIRTUAL && (partial::is_table_partial(&self.root) || self.has_empty_room())
    }

    /// Detects the rows that are not drawn in a list that scrolls with the page.
    fn has_empty_room(&self) -> bool {
        let drawn: f64 = self.rows.iter().flatten().map(|row| layout::bounds(row).height()).sum();
        layout::bounds(&self.root).height() > 2.0 * drawn + 1_000.0
    }

    pub fn last_row(&self) -> Option<&Element> {
        self.rows.last()?.first()
    }

    /// `scrolled` is how far the rows have been scrolled.
    pub fn read(mut self, page: &Page, request: &RowsRequest, scrolled: f64) -> DrawnRows {
        let is_virtual = self.is_virtual();
        let header_rows = self.rows.iter().take_while(|row| self.is_table && is_header(&row[0])).count();
        let header: Vec<_> = self.rows.drain(..header_rows).collect();
        let mut footer: Vec<_> =
            self.rows.extract_if(.., |row| self.is_table && is(&row[0], "tfoot > tr")).collect();
        let footer_rows = footer.len();
        if self.is_table && !is_virtual {
            footer.extend(self.take_notices(&header));
        }
        if is_virtual {
            self.rows.sort_by_cached_key(|row| layout::bounds(&row[0]).top() as i32);
        }
        let records = |rows: &[Vec<Element>]| {
            let mut grid = Grid::default();
            let records = rows.iter().map(|row| self.row(&mut grid, row, 0.0).record);
            records.filter(|record| !record.trim().is_empty()).collect::<Vec<_>>()
        };
        let [titles, headings, others] = parts_of_header(&header).map(|rows| records(&rows));
        let one_line =
            titles.into_iter().chain(wu_core::outline::table::stacked(&headings)).chain(others).collect();
        let (header, mut footer) = (records(&header), records(&footer));
        footer.retain(|record| !header.contains(record));
        let alone = |row: &[Element]| self.row(&mut Grid::default(), row, scrolled);
        let first = self.rows.first().map(|row| alone(row).record).unwrap_or_default();
        let last_element = request.after.as_ref().and_then(|last| page.refs.resolve(&last.reference).ok());
        let place_of_last = request.after.as_ref().and_then(|last| {
            // The worker knows a shorter list again by its rows.
            let in_long_list =
                Some(last.place).filter(|place| (BATCH_ROWS - 1..self.rows.len()).contains(place));
            let place =
                self.rows.iter().rposition(|row| Some(&row[0]) == last_element.as_ref()).or(in_long_list)?;
            let now = alone(&self.rows[place]);
            let is_in_place = if is_virtual && request.moved != Move::Page {
                (now.top - last.row.top).abs() < now.height
            } else {
                first == last.first
            };
            // A page may be drawn into the old elements, and begin and end as the last one did.
            let may_be_next_page = request.moved == Move::Page
                && self.rows.len() <= BATCH_ROWS
                && self.rows[place + 1..].iter().all(|row| alone(row).record.trim().is_empty());
            (now.record == last.row.record && is_in_place && !may_be_next_page).then_some(place)
        });
        let start = place_of_last.map_or(0, |place| place + 1);
        let end = self.rows.len().min(start + BATCH_ROWS);
        let mut grid = Grid::default();
        if start > 0 && node::select_in(&self.root, "[rowspan]").count() > 0 {
            // A cell of an earlier batch may reach down into this one.
            self.rows[start.saturating_sub(BATCH_ROWS)..start]
                .iter()
                .for_each(|row| _ = self.row(&mut grid, row, 0.0));
        }
        let is_data = |(place, row): &(usize, DrawnRow)| {
            let is_header_again =
                self.is_table && header.contains(&row.record) && is_header(&self.rows[*place][0]);
            !row.record.trim().is_empty() && !is_header_again
        };
        let (places, rows): (Vec<_>, Vec<_>) = (start..end)
            .map(|place| {
                let url = request.wants_urls.then(|| first_link(&self.rows[place]).unwrap_or_default());
                (place, DrawnRow { url, ..self.row(&mut grid, &self.rows[place], scrolled) })
            })
            .filter(is_data)
            .unzip();
        let count = |name| {
            node::attribute_named(&self.root, name).and_then(|count| count.trim_ascii().parse::<usize>().ok())
        };
        let widest = rows.iter().take(5).map(|row| row.record.split('\t').count()).max();
        DrawnRows {
            header: one_line,
            footer,
            last: places.last().map(|&place| LastRow {
                reference: page.refs.of(&self.rows[place][0]),
                row: alone(&self.rows[place]),
                first,
                place,
            }),
            follow_last: place_of_last.is_some(),
            has_more: end < self.rows.len() && !rows.is_empty(),
            is_virtual,
            is_redrawn: last_element.is_none(),
            digest: if request.wants_digest { self.digest() } else { 0 },
            // Some grids count their header, and some do not.
            stated_rows: count("aria-rowcount").map(|count| count.saturating_sub(header_rows + footer_rows)),
            lacks_columns: count("aria-colcount").zip(widest).is_some_and(|(stated, widest)| stated > widest),
            rows,
            ..DrawnRows::default()
        }
    }

    /// Takes off the last rows if they only say something across the columns, as "Loading" or "No results" does. Where
    /// other rows span them too, such rows are part of the table.
    fn take_notices(&mut self, header: &[Vec<Element>]) -> Vec<Vec<Element>> {
        let is_one_cell = |row: &Vec<Element>| {
            row.len() == 1 && table::outermost(&Facts::of(&row[0]), table::is_cell).take(2).count() == 1
        };
        let text = |row: &Vec<Element>| node::text_content(&row[0]);
        let last = self.rows.last().map(text);
        let notices =
            self.rows.iter().rev().take_while(|row| is_one_cell(row) && Some(text(row)) == last).count();
        let above = &self.rows[..self.rows.len() - notices];
        let has_columns = above.first().into_iter().chain(header).any(|row| !is_one_cell(row));
        let spans_down = |row: &Vec<Element>| is(&row[0], ":has(> [rowspan]:not([rowspan='1']))");
        if notices > 0 && has_columns && !above.iter().any(|row| is_one_cell(row) || spans_down(row)) {
            self.rows.split_off(above.len())
        } else {
            Vec::new()
        }
    }

    /// The height tells of the rows that are not drawn.
    fn digest(&self) -> u32 {
        let room = self
            .last_row()
            .filter(|_| self.is_virtual())
            .into_iter()
            .flat_map(|row| tree::ancestors(row))
            .take(6);
        let texts: Vec<_> = (self.rows.iter().flatten().map(|row| node::text_content(row)))
            .chain(room.map(|outer| outer.scroll_height().to_string()))
            .collect();
        text::fingerprint(&texts.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn row(&self, grid: &mut Grid, parts: &[Element], scrolled: f64) -> DrawnRow {
        let bounds = layout::bounds(&parts[0]);
        let row = DrawnRow { top: bounds.top() + scrolled, height: bounds.height(), ..DrawnRow::default() };
        if !self.is_table {
            let (places, texts): (Vec<_>, Vec<_>) = items::cells(&parts[0]).into_iter().unzip();
            return DrawnRow { record: texts.join("\t"), places: places.join("\t"), ..row };
        }
        let mut cells: Vec<_> =
            parts.iter().flat_map(|part| table::outermost(&Facts::of(part), table::is_cell)).collect();
        if cells.first().is_some_and(|cell| cell.element.has_attribute("aria-colindex")) {
            cells.sort_by_cached_key(|cell| {
                js_sys::parse_float(&attribute_text(&cell.element, "aria-colindex")) as i32
            });
        }
        DrawnRow { record: grid.record(cells.iter().map(table::read_cell).collect()), ..row }
    }
}

fn first_link(parts: &[Element]) -> Option<String> {
    const LINK: &str = "a[href]:not([href^='#'],[href^='javascript:' i]),a[href^='#/']";
    let links =
        |part: &Element| tree::closest(part, LINK).into_iter().chain(node::select_in(part, LINK).iter());
    webext::js::get(&parts.iter().flat_map(links).find(layout::is_visible)?.into(), "href").as_string()
}

fn is_header(row: &Element) -> bool {
    is(
        row,
        "thead > tr,tr:has(> th):not(:has(> td)),:not(tr):has([role=columnheader]):not(:has([role=cell],[role=gridcell]))",
    )
}

/// Parts the rows above the data into titles, the rows that name the columns, and headings over the first data. A row of
/// filters is none of them.
fn parts_of_header(header: &[Vec<Element>]) -> [Vec<Vec<Element>>; 3] {
    let is_one_cell = |row: &[Element]| row[0].child_element_count() == 1;
    let (titles, rest) = header.split_at(header.iter().position(|row| !is_one_cell(row)).unwrap_or_default());
    let has_groups =
        rest.first().is_some_and(|row| is(&row[0], ":not(thead > *):has(> :is([colspan],[rowspan]))"));
    // Below headings that span several columns, a row of fields may also name each of them.
    let is_filter = |row: &[Element]| {
        is(&row[0], ":has(input:not([type=checkbox]),select)")
            && (!is(&rest[0][0], ":has(> [colspan]:not([colspan='1']))")
                || crate::aria::named::placed_pieces(&row[0], &row[0], 1).is_empty())
    };
    let (mut headings, mut others) = (Vec::new(), Vec::new());
    for row in rest {
        match is(&row[0], "thead > tr,:not(tr)") || (has_groups && !is_one_cell(row)) {
            true if !headings.is_empty() && is_filter(row) => {}
            true => headings.push(row.clone()),
            false => others.push(row.clone()),
        }
    }
    [titles.to_vec(), headings, others]
}
