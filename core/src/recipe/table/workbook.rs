//! Reads a sheet of an `.xlsx`, `.xls` or `.ods` workbook, with each cell as the text that a field takes.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Dimensions, ExcelDateTime, Reader, SheetVisible, Sheets, Xlsx};

use super::sheet::{Sheet, TableError};

/// It stands for a formula that no spreadsheet has worked out, as in a workbook that a program wrote.
pub const NO_VALUE: &str = "#NO VALUE!";
/// The starts of a zip archive, and of Microsoft's compound file.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// A spreadsheet keeps 15 digits of a number, and makes zeros of the rest.
const FIRST_INEXACT: f64 = 1e15;
const MOST_COLUMNS: u32 = 16_384;
const MOST_MERGED_ROWS: u32 = 1_000;
const SECONDS_A_DAY: f64 = 86_400.0;

type Bytes<'a> = Cursor<&'a [u8]>;
/// The filled cells of each line, by row and column from 0.
type Lines = BTreeMap<u32, Vec<(u32, String)>>;

pub struct Workbook<'a>(Sheets<Bytes<'a>>);

pub fn is_workbook(bytes: &[u8]) -> bool {
    SIGNATURES.iter().any(|start| bytes.starts_with(start))
}

fn damaged(error: impl std::fmt::Display) -> TableError {
    TableError::Damaged(error.to_string())
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, TableError> {
        // The library panics on some damaged `.xls` files. Where a panic cannot unwind, the caller must catch its trap.
        let opened = std::panic::catch_unwind(|| calamine::open_workbook_auto_from_rs(Cursor::new(bytes)));
        opened.map_err(|_| damaged("a record is cut short"))?.map(Self).map_err(damaged)
    }

    /// The names of the sheets that a person sees.
    pub fn sheets(&self) -> Vec<String> {
        let all = self.0.sheets_metadata().iter();
        let shown = all.filter(|sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
        });
        shown.map(|sheet| sheet.name.clone()).collect()
    }

    /// With `most`, it may stop after that many lines.
    pub fn read(&mut self, name: &str, most: Option<usize>) -> Result<Sheet, TableError> {
        let mut lines = match &mut self.0 {
            Sheets::Xlsx(book) => streamed(book, name, most)?,
            other => {
                let (range, mut lines) = (other.worksheet_range(name).map_err(damaged)?, Lines::new());
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    add(&mut lines, (top + row as u32, left + column as u32), text_of(value.clone(), ""))?;
                }
                lines
            }
        };
        let merged = match &mut self.0 {
            Sheets::Xlsx(book) if most.is_none() && has_gaps(&lines) => {
                book.merge_cells_by_sheet_name(name).map_err(damaged)?
            }
            Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(damaged)?,
            _ => Vec::new(),
        };
        merged.iter().for_each(|region| repeat_down(&mut lines, region));
        let mut sheet = Sheet::default();
        for (row, filled) in lines {
            let mut cells =
                vec![""; filled.iter().map(|(column, _)| *column as usize + 1).max().unwrap_or_default()];
            filled.iter().for_each(|(column, text)| cells[*column as usize] = text);
            sheet.add_line(row.saturating_add(1), cells.into_iter())?;
        }
        Ok(sheet)
    }
}

fn add(lines: &mut Lines, (row, column): (u32, u32), text: String) -> Result<(), TableError> {
    if !text.is_empty() && column < MOST_COLUMNS {
        lines.entry(row).or_default().push((column, text));
    }
    if lines.len() > 2 * crate::limits::RECIPE_ROWS { Err(TableError::TooManyRows) } else { Ok(()) }
}

fn streamed(book: &mut Xlsx<Bytes<'_>>, name: &str, most: Option<usize>) -> Result<Lines, TableError> {
    let (mut lines, mut has_blank, mut bytes) = (Lines::new(), false, 0);
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = text_of(cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
        // A small archive can hold any number of cells.
        bytes += text.len() + 20;
        if bytes > 4 * crate::limits::CSV_BYTES {
            return Err(TableError::TooLarge);
        }
        has_blank |= *cell.get_value() == calamine::DataRef::Empty;
        add(&mut lines, cell.get_position(), text)?;
        if most.is_some_and(|most| lines.len() > most) {
            return Ok(lines);
        }
    }
    drop(reader);
    if has_blank {
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            if cell.formula.is_some() && cell.value == calamine::DataRef::Empty {
                add(&mut lines, cell.pos, NO_VALUE.into())?;
            }
        }
    }
    Ok(lines)
}

/// Whether a line has fewer filled cells than the one above it, as it has under a merged cell.
fn has_gaps(lines: &Lines) -> bool {
    lines
        .values()
        .zip(lines.values().skip(1))
        .any(|(above, line)| above.iter().any(|(column, _)| line.iter().all(|(other, _)| other != column)))
}

/// A cell that is merged over several rows holds for each of them.
fn repeat_down(lines: &mut Lines, Dimensions { start: (top, left), end: (bottom, _) }: &Dimensions) {
    let first = lines.get(top).and_then(|line| line.iter().find(|(column, _)| column == left)).cloned();
    if let Some(first) = first.filter(|_| bottom > top) {
        let below = lines.range_mut(top + 1..=*bottom.min(&top.saturating_add(MOST_MERGED_ROWS)));
        below.for_each(|(_, line)| line.push(first.clone()));
    }
}

/// `format` is the cell's number format, where the workbook tells it.
fn text_of(value: Data, format: &str) -> String {
    match value {
        Data::Empty => String::new(),
        Data::String(text) if text.trim().len() == text.len() && !text.contains('\r') => text,
        Data::String(text) => text.trim().replace("\r\n", "\n"),
        Data::Bool(state) => state.to_string(),
        Data::Int(number) => of_number(number as f64, format),
        Data::Float(number) => of_number(number, format),
        Data::DateTime(moment) => of_moment(&moment, format),
        Data::DateTimeIso(moment) => match moment.split_once('T') {
            Some((day, "00:00:00")) => day.into(),
            Some((day, time)) => {
                format!("{day} {}", time.strip_suffix(":00").filter(|_| time.len() > 5).unwrap_or(time))
            }
            None => moment,
        },
        Data::DurationIso(length) => {
            let parts: Vec<_> =
                length.split(['P', 'T', 'H', 'M', 'S']).filter_map(|part| part.parse::<f64>().ok()).collect();
            if let [hours, minutes, seconds] = parts[..] {
                of_seconds(3600.0 * hours + 60.0 * minutes + seconds)
            } else {
                length
            }
        }
        Data::Error(error) => error.to_string(),
    }
}

/// A format counts only where it changes what the number means: as a percentage, or as a code with leading zeros.
fn of_number(number: f64, format: &str) -> String {
    let exact = |number: f64| match number.fract() {
        0.0 => (number as i64).to_string(),
        _ => format!("{number:.14e}").parse::<f64>().unwrap_or(number).to_string(),
    };
    let format = section_for(number, format);
    match () {
        () if number.abs() >= FIRST_INEXACT => format!("{number:.5E}").replace('E', "E+"),
        () if marks_of(format).any(|mark| mark == ('%', false)) => format!("{}%", exact(100.0 * number)),
        () => as_code(&exact(number), format).unwrap_or_else(|| exact(number)),
    }
}

/// The format from the first section whose condition, such as `[<=9999]`, the number meets or which has none.
fn section_for(number: f64, format: &str) -> &str {
    let is_unmet = |section: &str| {
        let mut conditions = section.split('[').skip(1).filter_map(|part| {
            let condition = part.split_once(']')?.0;
            let bound = condition.trim_start_matches(['<', '=', '>']);
            let sign = match number.partial_cmp(&bound.trim().parse().ok()?)? {
                Ordering::Less => '<',
                Ordering::Equal => '=',
                Ordering::Greater => '>',
            };
            (bound != condition).then(|| condition.contains(sign))
        });
        conditions.next() == Some(false)
    };
    let mut rest = format;
    while let Some((_, later)) = rest.split_once(';').filter(|(first, _)| is_unmet(first)) {
        rest = later;
    }
    rest
}

/// The marks of a format's first section, each with whether it is quoted. Colours and padding are left out.
fn marks_of(format: &str) -> impl Iterator<Item = (char, bool)> {
    let (mut rest, mut is_quoted) = (format.chars(), false);
    std::iter::from_fn(move || {
        loop {
            match rest.next()? {
                '"' => is_quoted = !is_quoted,
                mark if is_quoted => return Some((mark, true)),
                '\\' => return Some((rest.next()?, true)),
                '_' | '*' => _ = rest.next(),
                '[' => _ = rest.find(|mark| *mark == ']'),
                ';' => return None,
                mark => return Some((mark, false)),
            }
        }
    })
}

/// Digits as a format such as `00000-0000` or `"INV-"0000` shows them, if it begins with a zero that the number itself cannot hold.
fn as_code(digits: &str, format: &str) -> Option<String> {
    let format = format.replace("General", "#");
    let marks: Vec<_> = marks_of(&format).collect();
    let is_digit = |(mark, is_quoted): &(char, bool)| !is_quoted && matches!(mark, '0' | '#');
    let places = marks.iter().filter(|mark| is_digit(mark)).count();
    let padded_places = marks.iter().filter(|mark| is_digit(mark)).skip_while(|mark| mark.0 == '#').count();
    let has_quoted_zero =
        marks.iter().find(|mark| mark.0.is_ascii_digit() || is_digit(mark)) == Some(&('0', true));
    let is_code = (padded_places > 1 || has_quoted_zero)
        && marks
            .iter()
            .all(|mark| is_digit(mark) || mark.1 || " -/()+".contains(mark.0) || mark.0.is_ascii_digit())
        && digits.bytes().all(|digit| digit.is_ascii_digit());
    // A place that the number leaves empty is marked by a space, and shows nothing.
    let padded = is_code.then(|| format!("{:>places$}", format!("{digits:0>padded_places$}")))?;
    let (spare, mut own) = (&padded[..padded.len() - places], padded[padded.len() - places..].chars());
    let (prefix, rest) = marks.split_at(marks.iter().position(is_digit)?);
    let shown = rest.iter().filter_map(|mark| {
        if is_digit(mark) { own.next().filter(|digit| *digit != ' ') } else { Some(mark.0) }
    });
    Some(prefix.iter().map(|mark| mark.0).chain(spare.chars()).chain(shown).collect::<String>().trim().into())
}

fn of_moment(moment: &ExcelDateTime, format: &str) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        return of_seconds(days * SECONDS_A_DAY);
    }
    let (year, month, day, hour, ..) = moment.to_ymd_hms_milli();
    let shows = |letters: &str| {
        format.is_empty() || marks_of(format).any(|(mark, is_quoted)| !is_quoted && letters.contains(mark))
    };
    let seconds = match (days.fract() * SECONDS_A_DAY).round() {
        // A sum can fall a hair short of midnight, where the day has been rounded up already.
        SECONDS_A_DAY if hour == 0 => 0.0,
        seconds => seconds.min(SECONDS_A_DAY - 1.0),
    };
    if shows("hH") && !shows("dDyY") {
        return of_seconds(seconds);
    }
    let time = (seconds > 0.0 && shows("hH")).then(|| format!(" {}", of_seconds(seconds)));
    format!("{year:04}-{month:02}-{day:02}{}", time.unwrap_or_default())
}

fn of_seconds(seconds: f64) -> String {
    let (sign, seconds) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs().round() as u64);
    let rest = if seconds.is_multiple_of(60) { String::new() } else { format!(":{:02}", seconds % 60) };
    format!("{sign}{:02}:{:02}{rest}", seconds / 3600, seconds / 60 % 60)
}

#[cfg(test)]
mod tests {
    use calamine::ExcelDateTimeType;

    use super::*;

    #[test]
    fn a_cell_reads_as_its_format_shows_it() {
        let moment =
            |days, format| of_moment(&ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false), format);
        assert_eq!(moment(47_907.999_999_999_99, "yyyy-mm-dd hh:mm"), "2031-03-01");
        assert_eq!(moment(47_907.999_998, "yyyy-mm-dd hh:mm"), "2031-02-28 23:59:59");
        assert_eq!([moment(1.0625, "hh:mm"), moment(1.0, "hh:mm")], ["01:30", "00:00"]);
        assert_eq!(of_number(4_912_345_678.0, r"\+00\ 000\ 000"), "+4912 345 678");
        let postcode = r"[<=999]000;[<=9999]000\-00;000\-0000";
        assert_eq!(
            [60.0, 6_001.0, 600_001.0].map(|code| of_number(code, postcode)),
            ["060", "060-01", "060-0001"]
        );
        assert_eq!(["\"0\"#", r"\00"].map(|format| of_number(7_123_456_789.0, format)), ["07123456789"; 2]);
        let codes = [
            ("\"INV-00\"##", "INV-0012"),
            ("\"00\"General", "0012"),
            ("#0000", "0012"),
            (r"+44\ 0000", "+44 0012"),
            ("#0", "12"),
            (r"#\ ##0", "12"),
        ];
        for (format, shown) in codes {
            assert_eq!(of_number(12.0, format), shown);
        }
    }
}
