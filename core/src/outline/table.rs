//! Writes a table as CSV. The content script lays its cells on a grid, and the worker quotes them.

use csv::QuoteStyle;

use super::formula;
use crate::mask;

/// A tab is safe as a separator, since collapsing white space leaves none in a cell.
const SEPARATOR: char = '\t';
/// This is HTML's own limit: <https://html.spec.whatwg.org/#attr-tdth-colspan>.
const WIDEST_SPAN: usize = 1000;

pub struct Cell {
    pub text: String,
    pub columns: usize,
    pub rows: usize,
}

/// Keeps cells in their columns: the places that a cell spans, beyond its first, are empty.
#[derive(Default)]
pub struct Grid {
    /// For each column, how many more rows a cell above takes.
    spanned: Vec<usize>,
}

impl Grid {
    pub fn record(&mut self, cells: Vec<Cell>) -> String {
        let mut fields = Vec::new();
        for cell in cells {
            while self.spanned.get(fields.len()).is_some_and(|&rows| rows > 0) {
                fields.push(String::new());
            }
            let (start, end) = (fields.len(), fields.len() + cell.columns.clamp(1, WIDEST_SPAN));
            fields.push(super::prose::collapse(&cell.text));
            fields.resize(end, String::new());
            self.spanned.resize(self.spanned.len().max(end), 0);
            self.spanned[start..end].fill(cell.rows);
        }
        fields.resize(self.spanned.len(), String::new());
        self.spanned.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        fields.join(&SEPARATOR.to_string())
    }
}

/// One record for several rows of headings, since whoever reads the file takes its second line for data.
pub fn stacked(records: &[String]) -> Option<String> {
    let rows: Vec<Vec<_>> = records.iter().map(|record| record.split(SEPARATOR).collect()).collect();
    let column = |place: usize| {
        let cells = rows.iter().filter_map(|row| row.get(place).copied());
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
    };
    Some((0..rows.iter().map(Vec::len).max()?).map(column).collect::<Vec<_>>().join(&SEPARATOR.to_string()))
}

/// A record as a line of CSV, which never starts with the `#` of the tool's own lines.
pub fn csv_line(record: &str) -> String {
    quoted(record, QuoteStyle::Necessary)
}

/// The same for cells that may have tabs and line ends in them.
pub fn csv_of_cells(cells: &[&str]) -> String {
    quoted_cells(cells, QuoteStyle::Necessary)
}

/// The same for a result, with the secrets in its addresses masked.
pub fn masked_csv_line(record: &str) -> String {
    let record = mask::urls(record);
    let line = csv_line(&record);
    // The whole result is masked once more, and there only a quote keeps an address from running on into the next cells.
    if mask::urls(&line) == line { line } else { quoted(&record, QuoteStyle::Always) }
}

fn quoted(record: &str, style: QuoteStyle) -> String {
    quoted_cells(&record.split(SEPARATOR).collect::<Vec<_>>(), style)
}

fn quoted_cells(cells: &[&str], style: QuoteStyle) -> String {
    let mut writer = csv::WriterBuilder::new()
        .comment(Some(b'#'))
        .quote_style(style)
        .buffer_capacity(256)
        .from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(formula::guard(cells));
    let line = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&line).trim_end_matches('\n').into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cell(text: &str, columns: usize, rows: usize) -> Cell {
        Cell { text: text.into(), columns, rows }
    }

    #[test]
    fn spans_keep_the_columns() {
        let mut grid = Grid::default();
        assert_eq!(csv_line(&grid.record(vec![cell("a", 1, 2), cell("b", 2, 1)])), "a,b,");
        assert_eq!(csv_line(&grid.record(vec![cell("c", 1, 1), cell("d", 1, 1)])), ",c,d");
    }

    #[test]
    fn a_formula_stays_text_and_a_number_a_number() {
        assert_eq!(csv_line("=1+1\t-2+3\t@SUM(A1)\t+cmd\t-12.5"), "'=1+1,'-2+3,'@SUM(A1),'+cmd,-12.5");
    }

    #[test]
    fn masking_a_result_takes_no_cell_away() {
        for (record, line) in [
            ("/a?token=x\tNext", r#""/a?token=***","Next""#),
            ("https://a.example\tada@b.example", r#""https://a.example","ada@b.example""#),
            ("1\t/a?token=x", "1,/a?token=***"),
        ] {
            assert_eq!(mask::urls(&masked_csv_line(record)), line);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded())]

        #[test]
        fn a_reader_gets_the_cells_back(texts in proptest::collection::vec("[a#,\"é\n\t ]{0,6}", 1..5)) {
            let line = csv_line(&Grid::default().record(texts.iter().map(|text| cell(text, 1, 1)).collect()));
            prop_assert!(!line.starts_with('#') && !line.contains('\n'), "{}", line);
            let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let collapsed: Vec<_> = texts.iter().map(|text| crate::outline::prose::collapse(text)).collect();
            prop_assert_eq!(reader.records().next().unwrap().unwrap(), collapsed);
        }
    }
}
