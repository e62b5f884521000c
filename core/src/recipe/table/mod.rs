//! The table of a run: a CSV file or a workbook, with a column for each parameter.

mod delimited;
mod header;
mod sheet;
mod totals;
mod workbook;

use serde_json::{Map, Value};

use self::header::{Header, TITLE_LINES, Wanted, is_heading};
use self::sheet::Sheet;
pub use self::sheet::{TableError, listed};
use self::totals::Rows;
use self::workbook::Workbook;
use super::fault::{Fault, Why};
use super::template::key;
use crate::limits;

/// What spreadsheets show in place of a value, in English, Spanish and German.
const ERROR_VALUES: [&str; 20] = [
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#DIV/0!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
    "#CALC!",
    "#DATA!",
    "#ERROR!",
    "#N/D",
    "#¡REF!",
    "#¡VALOR!",
    "#¡DIV/0!",
    "#¿NOMBRE?",
    "#NV",
    "#WERT!",
    "#BEZUG!",
    workbook::NO_VALUE,
];

/// How a file is to be read, where it does not say so itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub sheet: Option<String>,
    pub encoding: Option<String>,
    /// The parameters whose columns have another heading, each with that.
    pub headings: Vec<(String, String)>,
}

/// A file's cells, before its columns have been given to parameters.
pub struct Source {
    sheet: Sheet,
    is_delimited: bool,
    /// A workbook's sheets, and the one that was read.
    pub sheets: Vec<String>,
    pub sheet_name: Option<String>,
}

/// Which lines of a source are rows, and which cell of a row holds each parameter.
pub struct Table {
    source: std::rc::Rc<Source>,
    pub headings: Vec<String>,
    pub columns: Vec<(String, usize)>,
    /// The places of the rows among the sheet's lines.
    places: Vec<u32>,
    /// The numbers of the lines that repeat the header, and are no rows.
    pub repeated_headers: Vec<u32>,
}

fn wanted(params: &[String], reading: &Reading) -> Vec<Wanted> {
    let of = |param: &String| {
        let named = reading.headings.iter().find(|(other, _)| key(other) == key(param));
        Wanted { param: param.clone(), heading: named.map_or(param, |(_, heading)| heading).clone() }
    };
    params.iter().map(of).collect()
}

impl Source {
    /// The headings of `params` tell which sheet is meant, and which separator is used.
    pub fn read(bytes: &[u8], params: &[String], reading: &Reading) -> Result<Self, TableError> {
        if bytes.len() > limits::CSV_BYTES {
            return Err(TableError::TooLarge);
        }
        let wanted = wanted(params, reading);
        if workbook::is_workbook(bytes) {
            return Self::of_workbook(Workbook::open(bytes)?, &wanted, reading.sheet.as_deref());
        }
        if let Some(wanted) = reading.sheet.clone() {
            return Err(TableError::NoSuchSheet { wanted, sheets: Vec::new() });
        }
        let text = delimited::decode(bytes, reading.encoding.as_deref())?;
        let rank = |delimiter: &u8| {
            let top = delimited::read(&text, *delimiter, TITLE_LINES).unwrap_or_default().0;
            let rank = Header::find(&top, &wanted).map(|header| header.rank());
            (rank.is_none(), rank)
        };
        match delimited::read(
            &text,
            delimited::DELIMITERS.into_iter().min_by_key(rank).unwrap_or_default(),
            usize::MAX,
        )? {
            (_, Some(line)) => Err(TableError::OpenQuote(line)),
            (sheet, None) => Ok(Self { sheet, is_delimited: true, sheets: Vec::new(), sheet_name: None }),
        }
    }

    fn of_workbook(
        mut book: Workbook<'_>,
        wanted: &[Wanted],
        named: Option<&str>,
    ) -> Result<Self, TableError> {
        let sheets = book.sheets();
        let name = match (named, sheets.as_slice()) {
            (Some(named), _) => {
                let like =
                    || sheets.iter().find(|name| name.trim().to_lowercase() == named.trim().to_lowercase());
                let found = sheets.iter().find(|name| *name == named).or_else(like).cloned();
                found
                    .ok_or_else(|| TableError::NoSuchSheet { wanted: named.into(), sheets: sheets.clone() })?
            }
            (None, [only]) => only.clone(),
            (None, _) => {
                let mut ranked = Vec::new();
                for name in &sheets {
                    let header = Header::find(&book.read(name, Some(TITLE_LINES))?, wanted);
                    ranked.extend(header.map(|header| (header.missing(), name.clone())));
                }
                let whole: Vec<_> = ranked
                    .iter()
                    .filter(|(missing, _)| *missing == 0)
                    .map(|(_, name)| name.clone())
                    .collect();
                if whole.len() > 1 {
                    return Err(TableError::SeveralSheets(whole));
                }
                ranked.into_iter().min_by_key(|(missing, _)| *missing).ok_or(TableError::Empty)?.1
            }
        };
        Ok(Self { sheet: book.read(&name, None)?, is_delimited: false, sheets, sheet_name: Some(name) })
    }

    /// What seems to be its header, and the column in it of each of `params` that has just one.
    pub fn header(&self, params: &[String], reading: &Reading) -> (Vec<String>, Vec<Option<usize>>) {
        let only = |columns: &Vec<usize>| columns.first().copied().filter(|_| columns.len() == 1);
        Header::find(&self.sheet, &wanted(params, reading))
            .map(|header| (header.headings, header.columns.iter().map(only).collect()))
            .unwrap_or_default()
    }
}

impl Table {
    /// `params` need a column each, and the `shared` ones must have none. The whole file is checked now, before any row runs.
    pub fn read(
        bytes: &[u8],
        params: &[String],
        shared: &[String],
        reading: &Reading,
    ) -> Result<Self, TableError> {
        let table = Self::of(Source::read(bytes, params, reading)?.into(), params, shared, reading)?;
        if table.places.is_empty() { Err(TableError::NoRows) } else { Ok(table) }
    }

    /// It may have no rows.
    pub fn of(
        source: std::rc::Rc<Source>,
        params: &[String],
        shared: &[String],
        reading: &Reading,
    ) -> Result<Self, TableError> {
        let (sheet, wanted) = (&source.sheet, wanted(params, reading));
        let Header { place, headings, columns } = Header::find(sheet, &wanted).ok_or(TableError::Empty)?;
        let with_count = |is_wrong: fn(usize) -> bool| -> Vec<_> {
            let wrong = wanted.iter().zip(&columns).filter(|(_, columns)| is_wrong(columns.len()));
            wrong.map(|(wanted, _)| wanted.heading.clone()).collect()
        };
        if let missing @ [_, ..] = &with_count(|count| count == 0)[..] {
            return Err(TableError::NoColumn { missing: missing.to_vec(), headers: headings });
        }
        with_count(|count| count > 1)
            .pop()
            .map_or(Ok(()), |heading| Err(TableError::DoubledColumn(heading)))?;
        let columns: Vec<_> =
            wanted.into_iter().zip(columns).map(|(wanted, columns)| (wanted.param, columns[0])).collect();
        let is_spare = |column: &usize| columns.iter().all(|(_, used)| used != column);
        let has_column = |param: &&String| {
            reading.headings.iter().any(|(named, _)| key(named) == key(param))
                || (0..headings.len()).filter(is_spare).any(|column| is_heading(&headings[column], param))
        };
        shared.iter().find(has_column).map_or(Ok(()), |param| Err(TableError::GivenTwice(param.clone())))?;

        let (mut places, mut repeated_headers) = (Vec::new(), Vec::new());
        for line in place + 1..sheet.line_count() {
            let cells = sheet.cells(line);
            if source.is_delimited && cells.clone().skip(headings.len()).any(|cell| !cell.is_empty()) {
                return Err(TableError::ExtraCells(sheet.number(line)));
            }
            let is_repeat = |(cell, heading): (&str, &String)| {
                cell.trim_start_matches('\u{feff}').eq_ignore_ascii_case(heading)
            };
            let is_own_repeat = |(_, column): &(String, usize)| {
                is_repeat((cells.clone().nth(*column).unwrap_or_default(), &headings[*column]))
            };
            // A header of two lines has its plain headings merged over both.
            let may_go_by_own =
                columns.len() > 1 || (columns.len() == 1 && line == place + 1 && !source.is_delimited);
            if (may_go_by_own && columns.iter().all(is_own_repeat))
                || cells.clone().chain(std::iter::repeat("")).zip(&headings).all(is_repeat)
            {
                repeated_headers.push(sheet.number(line));
            } else {
                places.push(line as u32);
            }
        }
        if places.len() > limits::RECIPE_ROWS {
            return Err(TableError::TooManyRows);
        }
        Ok(Self { source, headings, columns, places, repeated_headers })
    }

    pub fn row_count(&self) -> usize {
        self.places.len()
    }

    /// The number that a spreadsheet shows beside a row. Rows count from 0 here.
    pub fn line(&self, row: usize) -> u32 {
        self.source.sheet.number(self.places[row] as usize)
    }

    /// A row's cells, of which the last may be missing where they are empty.
    pub fn cells(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.source.sheet.cells(self.places[row] as usize)
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.cells(row).nth(column).unwrap_or_default()
    }

    pub fn values(&self, row: usize) -> Map<String, Value> {
        self.columns.iter().map(|(param, column)| (param.clone(), self.cell(row, *column).into())).collect()
    }

    /// The headings of the columns that no parameter takes.
    pub fn unused(&self) -> Vec<String> {
        let is_unused = |(column, heading): &(usize, &String)| {
            !heading.is_empty() && self.columns.iter().all(|(_, used)| used != column)
        };
        self.headings.iter().enumerate().filter(is_unused).map(|(_, heading)| heading.clone()).collect()
    }

    /// Why a line may be no row of data at all.
    pub fn flaw(&self, row: usize) -> Option<Why> {
        let rows = Rows { sheet: &self.source.sheet, places: &self.places };
        let is_last = row + 1 == self.places.len();
        let is_short = |row: usize| self.columns.iter().any(|(_, column)| *column >= self.cells(row).len());
        match () {
            () if row > 0 && self.headings.len() > 1 && rows.is_total_or_footer(row) => Some(Why::Total),
            () if is_last && self.source.is_delimited && is_short(row) && !(0..row).any(is_short) => {
                Some(Why::CutShort)
            }
            () if !self.columns.is_empty()
                && self.columns.iter().all(|(_, column)| self.cell(row, *column).is_empty()) =>
            {
                Some(Why::AllEmpty)
            }
            () => None,
        }
    }

    /// What is wrong with a row whatever the recipe: its flaw, or a cell that a spreadsheet has spoilt.
    pub fn fault(&self, row: usize) -> Option<Fault> {
        let cells = self.columns.iter().map(|(param, column)| (param.as_str(), self.cell(row, *column)));
        self.flaw(row).map(Fault::of_row).or_else(|| spoilt(cells))
    }
}

/// The first of these cells, each with its parameter, that holds an error value or a number that has lost its last digits.
pub fn spoilt<'a>(mut cells: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Fault> {
    let is_shortened = |cell: &str| {
        cell.split_once("E+").is_some_and(|(digits, power)| {
            digits
                .trim_start_matches('-')
                .replacen(',', ".", 1)
                .parse::<f64>()
                .is_ok_and(|digits| digits < 10.0)
                && power.len() == 2
                && power.parse::<u8>().is_ok()
        })
    };
    let is_spoilt = |cell: &str| {
        (cell.starts_with('#')
            && (ERROR_VALUES.contains(&cell) || cell.starts_with("######") && cell.ends_with('#')))
            || is_shortened(cell)
    };
    cells
        .find(|(_, cell)| is_spoilt(cell.trim()))
        .map(|(param, cell)| Fault::of_value(param, cell, Why::Spoilt))
}
