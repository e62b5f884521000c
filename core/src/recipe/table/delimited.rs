//! Reads CSV, as people and spreadsheets save it.

use std::borrow::Cow;

use csv::StringRecord;
use encoding_rs::Encoding;

use super::sheet::{Sheet, TableError};
use crate::outline::formula;

pub const DELIMITERS: [u8; 3] = *b",;\t";
/// Ends the text, on a line of its own unless a quote was left open.
const END: &str = "\u{1}end";

/// A byte order mark decides, and then `encoding`. Without either it is UTF-8.
pub fn decode(bytes: &[u8], encoding: Option<&str>) -> Result<String, TableError> {
    let by_label = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| TableError::NoSuchEncoding(label.into()))
    };
    let (text, _, has_errors) = encoding.map_or(Ok(encoding_rs::UTF_8), by_label)?.decode(bytes);
    if has_errors || text.contains('\0') { Err(TableError::NotText) } else { Ok(format!("{text}\n{END}")) }
}

/// Reads what `decode` gave, up to `most` lines. A quote that is never closed gives its line's number too.
pub fn read(text: &str, delimiter: u8, most: usize) -> Result<(Sheet, Option<u32>), TableError> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut sheet, mut record, mut start, mut number) = (Sheet::default(), StringRecord::new(), 0, 0);
    // Text in memory cannot fail to be read.
    while sheet.line_count() < most && reader.read_record(&mut record).unwrap_or_default() {
        let end = reader.position().byte() as usize;
        let raw = text.get(start..end).unwrap_or_default();
        number += 1 + empty_lines_before(raw, text[..start].ends_with('\r'));
        start = end;
        if record.as_slice().ends_with(END) {
            return Ok((sheet, (record.as_slice() != END).then_some(number)));
        }
        // A model puts a Markdown fence around a table.
        if record.len() > 1 || !record.as_slice().trim().starts_with("```") {
            let cells: Vec<_> = record.iter().map(|cell| value_of(cell, raw)).collect();
            sheet.add_line(number, cells.iter().map(AsRef::as_ref))?;
        }
    }
    Ok((sheet, None))
}

/// The reader passes over them, and a spreadsheet counts them.
fn empty_lines_before(raw: &str, follows_return: bool) -> u32 {
    let raw = raw.strip_prefix('\n').filter(|_| follows_return).unwrap_or(raw);
    let ends = &raw[..raw.len() - raw.trim_start_matches(['\r', '\n']).len()];
    ends.matches('\n').count().max(ends.matches('\r').count()) as u32
}

/// Spaces around a cell belong to it only within quotes.
fn value_of<'a>(cell: &'a str, raw: &str) -> Cow<'a, str> {
    let is_quoted = || raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    let trimmed = cell.trim();
    let cell = if trimmed.len() < cell.len() && !trimmed.is_empty() && is_quoted() { cell } else { trimmed };
    if cell.contains(['\'', '\r']) {
        formula::unguard(cell).replace("\r\n", "\n").into()
    } else {
        cell.into()
    }
}
