//! Keeps a spreadsheet from running a cell of CSV, by an apostrophe that a reader can take off again.

/// A spreadsheet that is set to this separator begins a cell after each one, whatever the quotes.
const OTHER_SEPARATOR: &str = ";";

pub fn guard(cells: &[&str]) -> Vec<String> {
    // Under the other separator the first cell runs on into the next ones, so `-1` and `5+f(x)` make a formula.
    let runs_on = cells.get(1).is_some_and(|next| !next.starts_with(char::is_alphabetic))
        && cells.iter().any(|cell| cell.contains(['(', '|']));
    let guard_cell = |(column, cell): (usize, &&str)| {
        let is_safe = is_amount(cell) && !(column == 0 && runs_on);
        let guard_part =
            |part: &str| if starts_formula(part) && !is_safe { format!("'{part}") } else { part.into() };
        cell.split(OTHER_SEPARATOR).map(guard_part).collect::<Vec<_>>().join(OTHER_SEPARATOR)
    };
    cells.iter().enumerate().map(guard_cell).collect()
}

pub fn unguard(cell: &str) -> String {
    let parts = cell
        .split(OTHER_SEPARATOR)
        .map(|part| part.strip_prefix('\'').filter(|rest| starts_formula(rest)).unwrap_or(part));
    parts.collect::<Vec<_>>().join(OTHER_SEPARATOR)
}

/// An apostrophe of the text's own is passed over, so that it gets a guard too and survives `unguard`.
fn starts_formula(text: &str) -> bool {
    text.trim_start_matches(|mark: char| mark.is_whitespace() || matches!(mark, '"' | '\''))
        .starts_with(['=', '+', '-', '@'])
}

/// A signed amount must stay a number. A plus before groups of digits is a telephone number's.
fn is_amount(cell: &str) -> bool {
    let is_figure =
        |mark: char| mark.is_ascii_digit() || matches!(mark, '.' | ',' | '%' | '$' | '¢'..='¥' | '₠'..='₿');
    match cell.split_at_checked(1) {
        Some(("-", rest)) => rest.chars().all(|mark| is_figure(mark) || mark.is_whitespace()),
        Some(("+", rest)) => rest.chars().all(is_figure),
        _ => false,
    }
}
