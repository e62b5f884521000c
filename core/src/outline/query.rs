//! Filters an outline by `query`, keeping the lines that hold its words and their ancestors.

use super::roles;

/// Each entry is a plain letter, followed by the accented ones that it matches in a query.
const ACCENTED: [&str; 8] = ["aàáâãäå", "cç", "eèéêë", "iìíîï", "nñ", "oòóôõöø", "uùúûü", "yýÿ"];

pub struct QueryHits {
    pub kept: Vec<bool>,
    /// No line has all the words, so those that have any were taken.
    pub is_loose: bool,
}

pub fn find(lines: &[String], query: &str) -> QueryHits {
    let query = fold(query);
    let words = query.split_whitespace().map(|word| word.trim_matches(['"', '\'', ',']));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let count = |line: &String| {
        let (text, reference) = searchable(line);
        words.iter().filter(|word| text.contains(**word) || reference == Some(**word)).count()
    };
    let counts: Vec<_> = lines.iter().map(count).collect();
    let has_full_match = counts.contains(&words.len());
    let needed = if has_full_match { words.len() } else { 1 };

    let mut kept = vec![false; lines.len()];
    // Going up the page, a kept line's parent is the next one that is indented less.
    let mut child_depth = 0;
    for (index, line) in lines.iter().enumerate().rev() {
        let depth = depth(line);
        let is_labelled = || {
            index
                .checked_sub(1)
                .is_some_and(|before| counts[before] >= needed && labels(&lines[before], line))
        };
        if counts[index] >= needed || depth < child_depth || is_labelled() {
            kept[index] = true;
            child_depth = depth;
        }
    }
    QueryHits { is_loose: !has_full_match && kept.contains(&true), kept }
}

/// Whether a line that is no control says what the control on the next line is for.
fn labels(line: &str, next: &str) -> bool {
    let role = next.trim_start().split(' ').next().unwrap_or_default();
    let is_field = roles::is_control(role) && !matches!(role, "link" | "button" | "gridcell");
    searchable(line).1.is_none() && is_field && depth(next) >= depth(line)
}

pub fn depth(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// The line with its escapes undone, and apart from it the ref, whose digits are not the page's.
fn searchable(line: &str) -> (String, Option<&str>) {
    let (mut text, mut reference, mut is_quoted) = (String::new(), None, false);
    let mut rest = line;
    while let Some(next) = rest.chars().next() {
        let mut width = next.len_utf8();
        match next {
            '"' => is_quoted = !is_quoted,
            '\\' => {
                let escaped = rest[1..].chars().next().unwrap_or(' ');
                width += escaped.len_utf8().min(rest.len() - 1);
                text.push(if escaped.is_ascii_alphabetic() { ' ' } else { escaped });
            }
            '@' if !is_quoted => {
                reference = rest.split(' ').next();
                width = reference.map_or(1, str::len);
            }
            _ => text.push(next),
        }
        rest = &rest[width..];
    }
    (fold(&text), reference)
}

fn fold(text: &str) -> String {
    let plain = |letter: char| match letter {
        '\u{300}'..='\u{36f}' | '\u{ad}' => None,
        '’' => Some('\''),
        _ if letter.is_ascii() => Some(letter),
        _ => ACCENTED
            .iter()
            .find(|family| family.contains(letter))
            .map_or(Some(letter), |family| family.chars().next()),
    };
    text.to_lowercase().chars().filter_map(plain).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PAGE: &str = "banner\n link \"Café\" @e12\nmain\n form\n  \"Order 12\"\n  button \"Pay \\\"now\\\"\" @e3\n \"Order\"";

    fn found(query: &str) -> Vec<&'static str> {
        let lines: Vec<_> = PAGE.lines().map(String::from).collect();
        PAGE.lines().zip(find(&lines, query).kept).filter(|(_, kept)| *kept).map(|(line, _)| line).collect()
    }

    #[test]
    fn gives_matches_with_their_ancestors() {
        assert_eq!(found("12 ORDER"), ["main", " form", "  \"Order 12\""]);
        assert_eq!(found("12"), found("order 12"));
        assert_eq!(found("cafe"), ["banner", " link \"Café\" @e12"]);
        assert_eq!(found("button \"now\""), found("@e3"));
        assert!(found("absent").is_empty());
    }

    #[test]
    fn takes_any_word_when_no_line_has_all() {
        assert_eq!(found("cafe absent"), found("cafe"));
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded())]

        #[test]
        fn any_query_on_any_lines_gives_an_answer(lines in proptest::collection::vec("[ a\"\\\\@é]{0,8}", 0..6), query in "\\PC{0,6}") {
            prop_assert_eq!(find(&lines, &query).kept.len(), lines.len());
        }
    }
}
