//! Finds the rows that sum other rows up, and so are no data.

use super::sheet::Sheet;
use crate::amount::Written;
use crate::recipe::template::key;

const MOST_FOOTER_LINES: usize = 5;
const SUBTOTALS: [&str; 2] = ["subtotal", "zwischensumme"];
const TOTALS: [&str; 11] = [
    "total",
    "totals",
    "grandtotal",
    "sum",
    "suma",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "gesamtsumme",
    "somme",
    "ergebnis",
];
#[rustfmt::skip]
const SURCHARGES: [&str; 18] = [
    "tax", "vat", "gst", "shipping", "postage", "delivery", "freight", "discount", "fee", "charge",
    "iva", "envío", "descuento", "mwst", "ust", "versand", "rabatt", "tva",
];
/// Amounts are shown rounded, as to cents, and a sum of several may be off by more.
const ROUNDING: f64 = 0.011;
/// A group may hold so many rows that only look like a total.
const MOST_LOOKALIKES: usize = 3;

pub struct Rows<'a> {
    pub sheet: &'a Sheet,
    /// The place of each row in the sheet.
    pub places: &'a [u32],
}

impl Rows<'_> {
    pub fn is_total_or_footer(&self, row: usize) -> bool {
        let is_near_end = row + 2 * MOST_FOOTER_LINES + 1 >= self.places.len();
        (is_near_end && self.last_total().is_some_and(|total| row >= total || self.is_surcharge(row, total)))
            || self.is_subtotal(row)
            || self.sums_its_group(row)
    }

    fn is_subtotal(&self, row: usize) -> bool {
        self.filled(row).next().is_some_and(|cell| SUBTOTALS.iter().any(|word| key(cell).starts_with(word)))
    }

    /// An invoice has its tax, postage or discount between its subtotal and its total.
    fn is_surcharge(&self, row: usize, total: usize) -> bool {
        let is_like = |subtotal: usize| {
            self.filled(row)
                .skip(1)
                .all(|cell| is_amount(cell) || self.cells(subtotal).any(|unit| unit == cell))
        };
        let mut words = self.filled(row).next().unwrap_or_default().split(|each: char| !each.is_alphabetic());
        let is_named = words.any(|word| SURCHARGES.contains(&key(word).as_str()));
        // A later subtotal that leaves the earlier one out is that of another group, unless a discount has been taken off.
        let next = (row..=total).find(|below| self.is_subtotal(*below));
        let is_carried = |above: usize| {
            next.is_none_or(|next| self.is_sum(next, above, '.') || self.is_sum(next, above, ','))
        };
        (total.saturating_sub(MOST_FOOTER_LINES)..row)
            .any(|above| self.is_subtotal(above) && (is_named || (is_like(above) && is_carried(above))))
    }

    fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.sheet.cells(self.places[row] as usize)
    }

    fn filled(&self, row: usize) -> impl Iterator<Item = &str> {
        self.cells(row).filter(|cell| !cell.is_empty())
    }

    /// The row that sums the table up. Below it there may be a few lines, such as the date of an export. Where its first cell
    /// only begins with such a word, as a firm's name may, those have one cell each.
    fn last_total(&self) -> Option<usize> {
        let first = |row: usize| self.filled(row).next().unwrap_or_default();
        let is_total = |row: &usize| {
            first(*row).split_whitespace().next().is_some_and(is_total_word)
                && self.filled(*row).skip(1).all(is_amount)
        };
        let mut last = (0..self.places.len()).rev().take(MOST_FOOTER_LINES + 1);
        let lowest = last.clone().find(|row| is_total(row) || self.filled(*row).count() > 1);
        last.find(|row| is_total_word(first(*row))).or(lowest.filter(is_total))
    }

    /// A name may have such a word too, as "Total Wine" does, so an amount must be the sum of those above it.
    fn sums_its_group(&self, row: usize) -> bool {
        let after_totals =
            (0..row).rev().filter(|above| self.looks_like_total(*above)).map(|above| above + 1);
        self.looks_like_total(row)
            && (after_totals.chain([0]).take(MOST_LOOKALIKES + 1))
                .any(|first| self.is_sum(row, first, '.') || self.is_sum(row, first, ','))
    }

    /// One row is like the next in some column by chance, and a column of zeros says nothing.
    fn is_sum(&self, row: usize, first: usize, decimal: char) -> bool {
        let amount = |row: usize, column: usize| Written::read(self.cells(row).nth(column)?)?.number(decimal);
        let slack = ROUNDING * ((row - first) as f64).sqrt();
        let fits = |column: usize| {
            let (own, group) = (amount(row, column)?, (first..row).filter_map(|above| amount(above, column)));
            let says_something = own != 0.0 || group.clone().any(|amount| amount != 0.0);
            let only_counts = row - first == 1 && own == 1.0;
            Some((own - group.sum::<f64>()).abs() < slack)
                .filter(|fits| says_something && (*fits || !only_counts))
        };
        let fits: Vec<_> = (0..self.cells(row).count()).filter_map(fits).collect();
        fits.contains(&true) && (row - first > 1 || !fits.contains(&false))
    }

    /// Spreadsheets write "North Total", "Total North" or "Grand total (EUR)".
    fn looks_like_total(&self, row: usize) -> bool {
        let mut words = self.filled(row).next().unwrap_or_default().split_whitespace();
        // A total may repeat its column's unit or currency.
        let is_unit =
            |cell: &str| row.checked_sub(1).is_some_and(|above| self.cells(above).any(|other| other == cell));
        words.any(is_total_word) && self.filled(row).skip(1).all(|cell| is_amount(cell) || is_unit(cell))
    }
}

/// Accountants write a zero as a dash.
fn is_amount(cell: &str) -> bool {
    !cell.contains(char::is_alphanumeric)
        || (cell.contains(char::is_numeric) && !cell.trim_start_matches('-').contains(['-', '/', '@']))
}

fn is_total_word(text: &str) -> bool {
    let word = key(text);
    TOTALS.iter().chain(&SUBTOTALS).any(|total| *total == word)
}
