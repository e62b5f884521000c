//! Picks the columns that an extract was asked for.

use crate::Failure;
use crate::text::quote;

const SEPARATOR: char = '\t';

/// Of the lines above the rows, the fullest names the columns. The others are titles.
pub fn headings(header: &[String]) -> Vec<String> {
    let filled = |line: &&String| line.split(SEPARATOR).filter(|cell| !cell.is_empty()).count();
    header.iter().rev().max_by_key(filled).map(|line| cells(line)).unwrap_or_default()
}

pub fn cells(record: &str) -> Vec<String> {
    record.split(SEPARATOR).map(String::from).collect()
}

/// A column is named by its heading in any letter case, by the start of only one, or by its number from 1.
pub fn places(headings: &[String], wanted: &[String]) -> Result<Vec<usize>, Failure> {
    let lower: Vec<_> = headings.iter().map(|heading| heading.to_lowercase()).collect();
    let place = |name: &String| {
        let key = name.trim().to_lowercase();
        let only = |fits: &dyn Fn(&String) -> bool| {
            let mut places = (0..lower.len()).filter(|place| fits(&lower[*place]));
            places.next().filter(|_| places.next().is_none())
        };
        only(&|heading| *heading == key)
            .or_else(|| {
                key.parse::<usize>().ok()?.checked_sub(1).filter(|at| lower.is_empty() || *at < lower.len())
            })
            .or_else(|| only(&|heading| heading.starts_with(&key)))
            .ok_or_else(|| {
                let all: Vec<_> = headings.iter().map(|heading| quote(heading)).collect();
                Failure::invalid_params(format!(
                    "no one column is {}. The headings are: {}",
                    quote(name),
                    all.join(", ")
                ))
            })
    };
    wanted.iter().map(place).collect()
}

/// With no places, the record stays whole.
pub fn picked(record: String, places: &[usize]) -> String {
    let cells: Vec<_> = record.split(SEPARATOR).collect();
    let taken: Vec<_> = places.iter().map(|place| cells.get(*place).copied().unwrap_or_default()).collect();
    if places.is_empty() { record } else { taken.join("\t") }
}
