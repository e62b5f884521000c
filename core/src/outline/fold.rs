//! Shortens an outline's long tables and lists to their first items.

use super::query::depth;

const LONGEST_KEPT_WHOLE: usize = 12;
const KEPT: usize = 5;

/// A `#` line stands for the items that are left out.
pub fn long_runs(lines: &[String]) -> Vec<String> {
    let end_of = |start: usize| {
        (start + 1..lines.len())
            .find(|next| depth(&lines[*next]) <= depth(&lines[start]))
            .unwrap_or(lines.len())
    };
    let (mut kept, mut place) = (Vec::new(), 0);
    // Each long run that has begun, with the place where its kept items end, its own end, and how many lie between.
    let mut gaps: Vec<(usize, usize, usize)> = Vec::new();
    while place < lines.len() {
        let indent = depth(&lines[place]);
        if let Some((_, end, count)) = gaps.pop_if(|(start, ..)| *start == place) {
            kept.push(format!("{}# {count} more like these: use extract, or a query", " ".repeat(indent)));
            place = end;
            continue;
        }
        let is_alike =
            |start: &usize| lines.get(*start).is_some_and(|line| depth(line) == indent && is_item(line));
        if gaps.last().is_none_or(|(start, ..)| depth(&lines[*start]) != indent) {
            let items: Vec<_> = std::iter::successors(Some(place).filter(is_alike), |start| {
                Some(end_of(*start)).filter(is_alike)
            })
            .collect();
            if items.len() > LONGEST_KEPT_WHOLE {
                gaps.push((items[KEPT], end_of(items[items.len() - 1]), items.len() - KEPT));
            }
        }
        kept.push(lines[place].clone());
        place += 1;
    }
    kept
}

/// A table's row that has no control is one text, with bars between its cells.
fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    matches!(line.split(' ').next(), Some("row" | "listitem" | "option"))
        || (line.starts_with('"') && line.contains(" | "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_table_keeps_its_first_rows_and_what_follows_it() {
        let table = |rows| format!("table\n{}button", " row\n  link\n".repeat(rows));
        let folded =
            |rows| super::long_runs(&table(rows).lines().map(String::from).collect::<Vec<_>>()).join("\n");
        assert_eq!(folded(12), table(12));
        assert_eq!(
            folded(40),
            table(5).replace("button", " # 35 more like these: use extract, or a query\nbutton")
        );
    }
}
