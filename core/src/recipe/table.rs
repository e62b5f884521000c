//! The rows of a CSV file, as people and spreadsheets save it.

use csv::StringRecord;
use serde_json::{Map, Value};

use super::template::key;
use crate::outline::formula;
use crate::{limits, text};

const DELIMITERS: [u8; 3] = *b",;\t";
/// How many lines of title may stand above the header.
const TITLE_LINES: usize = 20;
/// Ends the text, on a line of its own unless a quote was left open.
const END: &str = "\u{1}end";

pub struct Table {
    text: String,
    header: Header,
    pub rows: usize,
}

struct Header {
    delimiter: u8,
    /// Among the records that are not empty.
    place: usize,
    width: usize,
    /// Each wanted name, with the columns that have it.
    columns: Vec<(String, Vec<usize>)>,
}

impl Table {
    /// `wanted` are the columns that it must have. Every row is checked now, before any runs.
    pub fn read(bytes: &[u8], wanted: &[String]) -> Result<Self, String> {
        Some(Self::read_any(bytes, wanted)?)
            .filter(|table| table.rows > 0)
            .ok_or("it has no row below its header".into())
    }

    /// The same for one that may have no rows.
    pub fn read_any(bytes: &[u8], wanted: &[String]) -> Result<Self, String> {
        if bytes.len() > limits::CSV_BYTES {
            return Err("it is over the limit of 50 MB".into());
        }
        let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
        if has_errors || text.contains('\0') {
            return Err(
                "it is neither UTF-8 nor UTF-16 with a byte order mark. Save it as \"CSV UTF-8\"".into()
            );
        }
        let text = format!("{text}\n{END}");
        let mut table = Self { header: Header::find(&text, wanted)?, text, rows: 0 };
        let (mut rows, mut ends_in_total) = (0, false);
        for record in table.records() {
            rows += 1;
            ends_in_total = rows > 1 && is_total(&record);
            let fault = match () {
                () if record.iter().any(|cell| cell.ends_with(END)) => "opens a quote that is never closed",
                () if record.iter().skip(table.header.width).any(|cell| !cell.trim().is_empty()) => {
                    "has more cells than the header. Put quotes around a cell that has the separator in it"
                }
                () if rows > limits::RECIPE_ROWS => return Err("it is over the limit of 100,000 rows".into()),
                () => continue,
            };
            return Err(format!("row {rows} {fault}"));
        }
        if ends_in_total {
            return Err(format!(
                "row {rows}, the last, seems to be a total. Remove it, or move it up if it is to run"
            ));
        }
        table.rows = rows;
        Ok(table)
    }

    /// Empty rows are neither given nor counted.
    pub fn iter(&self) -> impl Iterator<Item = Map<String, Value>> {
        self.records().map(|record| {
            self.header
                .columns
                .iter()
                .map(|(name, places)| {
                    (
                        name.clone(),
                        formula::unguard(record.get(places[0]).unwrap_or_default().trim())
                            .replace("\r\n", "\n")
                            .into(),
                    )
                })
                .collect()
        })
    }

    fn records(&self) -> impl Iterator<Item = StringRecord> {
        records(&self.text, self.header.delimiter).skip(self.header.place + 1)
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Text in memory cannot fail to be read.
    reader
        .into_records()
        .map_while(Result::ok)
        .filter(|record| record.iter().any(|cell| !cell.trim().is_empty()) && record.get(0) != Some(END))
        // A model puts a Markdown fence around a table.
        .filter(|record| record.len() > 1 || record.as_slice().trim() != "```")
}

fn is_total(record: &StringRecord) -> bool {
    let first = record.iter().find(|cell| !cell.trim().is_empty()).map(key);
    record.len() > 1 && ["total", "totals", "grand total"].iter().any(|word| first == Some(key(word)))
}

impl Header {
    /// The first line that has most of the wanted names, under the delimiter that gives it most columns.
    fn find(text: &str, wanted: &[String]) -> Result<Self, String> {
        let header = |delimiter, place, record: &StringRecord| {
            let columns = |name: &String| {
                (
                    name.clone(),
                    record
                        .iter()
                        .enumerate()
                        .filter(|(_, cell)| key(cell) == key(name))
                        .map(|(column, _)| column)
                        .collect(),
                )
            };
            Self { delimiter, place, width: record.len(), columns: wanted.iter().map(columns).collect() }
        };
        let lines = DELIMITERS.into_iter().flat_map(|delimiter| {
            records(text, delimiter)
                .take(TITLE_LINES)
                .enumerate()
                .map(move |(place, record)| (header(delimiter, place, &record), record))
        });
        let missing = |header: &Self| {
            header
                .columns
                .iter()
                .filter(|(_, places)| places.is_empty())
                .map(|(name, _)| text::quote(name))
                .collect::<Vec<_>>()
        };
        let (best, record) = lines
            .min_by_key(|(header, _)| {
                (missing(header).len(), header.width == 1, header.place, std::cmp::Reverse(header.width))
            })
            .ok_or("it is empty")?;
        if !missing(&best).is_empty() {
            let found: Vec<_> =
                record.iter().take(20).map(|cell| text::quote(&text::cut(cell.trim(), 40))).collect();
            return Err(format!(
                "it has no column {}. Its header seems to be {}",
                missing(&best).join(", "),
                found.join(", ")
            ));
        }
        match best.columns.iter().find(|(_, places)| places.len() > 1) {
            Some((name, _)) => Err(format!("it has more than one column {}", text::quote(name))),
            None => Ok(best),
        }
    }
}
