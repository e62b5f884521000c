//! Finds the rows that sum other rows up, and so are no data.

use super::sheet::Sheet;
use crate::amount::Written;
use crate::recipe::template::key;

const MOST_FOOTER_LINES: usize = 5;
const TOTALS: [&str; 11] = [
    "total",
    "totals",
    "grandtotal",
    "sum",
    "suma",
    "summe",
    "gesamt",
    "somme",
    "subtotal",
    "ergebnis",
    "zwischensumme",
];
/// A sum is shown rounded, as to cents.
const ROUNDING: f64 = 0.011;

pub struct Rows<'a> {
    pub sheet: &'a Sheet,
    /// The place of each row in the sheet.
    pub places: &'a [u32],
}

impl Rows<'_> {
    pub fn is_total_or_footer(&self, row: usize) -> bool {
        let is_near_end = row + MOST_FOOTER_LINES + 1 >= self.places.len();
        (is_near_end && self.last_total().is_some_and(|total| row >= total))
            || self.filled(row).next().is_some_and(|cell| cell.eq_ignore_ascii_case("subtotal"))
            || self.sums_its_group(row)
    }

    fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.sheet.cells(self.places[row] as usize)
    }

    fn filled(&self, row: usize) -> impl Iterator<Item = &str> {
        self.cells(row).filter(|cell| !cell.is_empty())
    }

    /// The row that sums the table up. Below it there may be a few lines of one cell each, such as the date of an export.
    fn last_total(&self) -> Option<usize> {
        let is_total = |row: usize| {
            let cell = self.filled(row).next().unwrap_or_default();
            is_total_word(cell)
                || (cell.split_whitespace().next().is_some_and(is_total_word) && self.has_only_amounts(row))
        };
        let mut last = (0..self.places.len()).rev().take(MOST_FOOTER_LINES + 1);
        last.find(|row| is_total(*row) || self.filled(*row).count() > 1).filter(|row| is_total(*row))
    }

    /// A name may have such a word too, as "Total Wine" does, so an amount must be the sum of those above it.
    fn sums_its_group(&self, row: usize) -> bool {
        if !self.looks_like_total(row) {
            return false;
        }
        let first = (0..row).rfind(|above| self.looks_like_total(*above)).map_or(0, |above| above + 1);
        let is_sum = |column: usize, decimal: char| {
            let amount = |row: usize| Written::read(self.cells(row).nth(column)?)?.number(decimal);
            let sum = (first..row).filter_map(amount).reduce(|sum, amount| sum + amount);
            amount(row).zip(sum).is_some_and(|(own, sum)| (own - sum).abs() < ROUNDING)
        };
        (0..self.cells(row).count()).any(|column| is_sum(column, '.') || is_sum(column, ','))
    }

    /// Spreadsheets write "North Total" or "Total North".
    fn looks_like_total(&self, row: usize) -> bool {
        let mut words = self.filled(row).next().unwrap_or_default().split_whitespace();
        [words.next(), words.next_back()].into_iter().flatten().any(is_total_word)
            && self.has_only_amounts(row)
    }

    fn has_only_amounts(&self, row: usize) -> bool {
        self.filled(row).skip(1).all(|cell| {
            cell.contains(char::is_numeric) && !cell.trim_start_matches('-').contains(['-', '/', '@'])
        })
    }
}

fn is_total_word(text: &str) -> bool {
    TOTALS.contains(&key(text).as_str())
}
