//! Finds a sheet's header, and the column of each parameter.

use super::sheet::Sheet;
use crate::recipe::template::key;

/// The header stands within this many lines, below any title.
pub const TITLE_LINES: usize = 20;

/// A parameter that needs a column, and the heading by which that is sought.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub param: String,
    pub heading: String,
}

#[derive(Debug)]
pub struct Header {
    /// Its place among the sheet's lines.
    pub place: usize,
    pub headings: Vec<String>,
    /// For each wanted parameter, the columns that have its heading.
    pub columns: Vec<Vec<usize>>,
}

/// In any letter case, with any marks between words. A heading that is all marks, such as `#`, is those.
pub fn is_heading(cell: &str, heading: &str) -> bool {
    let own = key(heading);
    if own.is_empty() { cell.trim() == heading.trim() && !cell.is_empty() } else { key(cell) == own }
}

impl Header {
    /// The first line that has most of the wanted headings.
    pub fn find(sheet: &Sheet, wanted: &[Wanted]) -> Option<Self> {
        let at = |place: usize| {
            let headings: Vec<String> = sheet.cells(place).map(|cell| cell.trim().into()).collect();
            let columns = |Wanted { heading, .. }: &Wanted| {
                let all = |fits: &dyn Fn(&String) -> bool| -> Vec<_> {
                    (0..headings.len()).filter(|column| fits(&headings[*column])).collect()
                };
                // "Price" and "Price €" are two columns, of which the one that is spelled so is meant.
                let spelled_so = all(&|cell| cell.to_lowercase() == heading.to_lowercase());
                if spelled_so.is_empty() { all(&|cell| is_heading(cell, heading)) } else { spelled_so }
            };
            Self { place, columns: wanted.iter().map(columns).collect(), headings }
        };
        (0..sheet.line_count().min(TITLE_LINES)).map(at).min_by_key(Self::rank)
    }

    /// The lower, the likelier. A title is one cell wide.
    pub fn rank(&self) -> impl Ord + use<> {
        let filled = self.headings.iter().filter(|heading| !heading.is_empty()).count();
        let is_lone = filled == 1 && (self.columns.is_empty() || self.missing() > 0);
        (self.missing(), is_lone, self.place, std::cmp::Reverse(self.headings.len()))
    }

    pub fn missing(&self) -> usize {
        self.columns.iter().filter(|columns| columns.is_empty()).count()
    }
}
