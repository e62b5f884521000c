//! The cells of a file as text, whatever its format, and why a file may give none.

use std::fmt::{self, Display};

use crate::text;

/// Empty cells between filled ones count, since they take room too.
const MOST_CELLS: usize = 10_000_000;
const MOST_TEXT_BYTES: usize = 200 << 20;
/// The rows of a table, and room for a title and for repeated headers.
const MOST_LINES: usize = crate::limits::RECIPE_ROWS + 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum TableError {
    TooLarge,
    TooManyRows,
    /// Its bytes are not text in the encoding that was used.
    NotText,
    NoSuchEncoding(String),
    /// With the words of the library that reads workbooks.
    Damaged(String),
    Empty,
    NoRows,
    NoSuchSheet {
        wanted: String,
        sheets: Vec<String>,
    },
    SeveralSheets(Vec<String>),
    NoColumn {
        missing: Vec<String>,
        headers: Vec<String>,
    },
    DoubledColumn(String),
    /// A parameter has a column, and a value for every row too.
    GivenTwice(String),
    /// These two name a line of the sheet.
    OpenQuote(u32),
    ExtraCells(u32),
}

/// All the text is in one string, so that 100,000 rows take little more room than their file.
#[derive(Debug, Default)]
pub struct Sheet {
    text: String,
    cell_ends: Vec<u32>,
    /// Each line that is not empty: its number in the sheet, and where its cells end in `cell_ends`.
    lines: Vec<(u32, u32)>,
}

impl Sheet {
    pub fn add_line<'a>(
        &mut self,
        number: u32,
        cells: impl Iterator<Item = &'a str>,
    ) -> Result<(), TableError> {
        let (text_before, cells_before) = (self.text.len(), self.cell_ends.len());
        for cell in cells {
            self.text.push_str(cell);
            self.cell_ends.push(self.text.len() as u32);
        }
        if self.text[text_before..].trim().is_empty() {
            self.text.truncate(text_before);
            self.cell_ends.truncate(cells_before);
        } else {
            self.lines.push((number, self.cell_ends.len() as u32));
        }
        match () {
            () if self.lines.len() > MOST_LINES => Err(TableError::TooManyRows),
            () if self.cell_ends.len() > MOST_CELLS || self.text.len() > MOST_TEXT_BYTES => {
                Err(TableError::TooLarge)
            }
            () => Ok(()),
        }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The number that a spreadsheet shows beside the line at this place.
    pub fn number(&self, place: usize) -> u32 {
        self.lines[place].0
    }

    pub fn cells(&self, place: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        let first = place.checked_sub(1).map_or(0, |before| self.lines[before].1) as usize;
        (first..self.lines[place].1 as usize).map(|cell| {
            let start = cell.checked_sub(1).map_or(0, |before| self.cell_ends[before]);
            &self.text[start as usize..self.cell_ends[cell] as usize]
        })
    }
}

pub fn listed(names: &[String]) -> String {
    names.iter().take(20).map(|name| text::quote(&text::cut(name, 40))).collect::<Vec<_>>().join(", ")
}

impl Display for TableError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(out, "it is over the limit of 50 MB, or of 10 million cells"),
            Self::TooManyRows => write!(out, "it is over the limit of 100,000 rows"),
            Self::NotText => write!(
                out,
                "it is not text in the encoding that was used. Save it as \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252"
            ),
            Self::NoSuchEncoding(name) => {
                write!(out, "{} is no encoding. Try windows-1252", text::quote(name))
            }
            Self::Damaged(why) => write!(out, "it is a workbook that is damaged or has a password: {why}"),
            Self::Empty => write!(out, "it is empty"),
            Self::NoRows => write!(out, "it has no row below its header"),
            Self::NoSuchSheet { wanted, sheets } if sheets.is_empty() => {
                write!(out, "it is no workbook, so it has no sheet {}", text::quote(wanted))
            }
            Self::NoSuchSheet { wanted, sheets } => {
                write!(out, "it has no sheet {}. Its sheets are {}", text::quote(wanted), listed(sheets))
            }
            Self::SeveralSheets(sheets) => {
                write!(out, "several sheets have these columns: {}. Name the sheet to run", listed(sheets))
            }
            Self::NoColumn { missing, headers } => {
                write!(
                    out,
                    "it has no column {}. Its header seems to be {}",
                    listed(missing),
                    listed(headers)
                )
            }
            Self::DoubledColumn(name) => write!(out, "it has more than one column {}", text::quote(name)),
            Self::GivenTwice(name) => write!(
                out,
                "{} has a column, and was also given one value for every row. Give just one of the two",
                text::quote(name)
            ),
            Self::OpenQuote(line) => write!(out, "line {line} opens a quote that is never closed"),
            Self::ExtraCells(line) => write!(
                out,
                "line {line} has more cells than the header. Put quotes around a cell that has the separator in it"
            ),
        }
    }
}

impl std::error::Error for TableError {}
