//! Collapses white space in a page's text, and splits long texts into lines.

/// The most bytes of text on one line, so that a small budget still takes whole lines.
pub const LINE_BYTES: usize = 800;

/// Each run of ASCII white space becomes one space, as in HTML.
pub fn collapse(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    push_words(&mut collapsed, text, false);
    collapsed
}

/// Appends `text` with its white space collapsed, no-break spaces included.
pub fn push_collapsed(line: &mut String, text: &str) {
    push_words(line, text, true);
}

/// Whether collapsing would change the white space between the words.
pub fn has_loose_space(text: &str) -> bool {
    let mut previous = 0;
    text.bytes().any(|byte| byte < b' ' || (std::mem::replace(&mut previous, byte), byte) == (b' ', b' '))
}

/// Copies whole stretches that need no change, since this sees every byte of a page.
fn push_words(line: &mut String, text: &str, takes_no_break: bool) {
    let bytes = text.as_bytes();
    let mut is_after_space = line.ends_with([' ', '\n']);
    let (mut copied, mut at) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let width = match byte {
            b' ' | b'\t' | b'\n' | b'\r' | 0x0c => 1,
            0xc2 if takes_no_break && bytes.get(at + 1) == Some(&0xa0) => 2,
            _ => 0,
        };
        if width > 0 && (is_after_space || byte != b' ') {
            line.push_str(&text[copied..at]);
            if !is_after_space {
                line.push(' ');
            }
            copied = at + width;
        }
        is_after_space = width > 0;
        at += width.max(1);
    }
    line.push_str(&text[copied..]);
}

/// The first line's worth of `text`, and the rest. It ends at a line end, else after a sentence,
/// else at a space.
pub fn split_long(text: &str) -> (&str, &str) {
    if text.len() <= LINE_BYTES {
        return (text, "");
    }
    let end = (0..=LINE_BYTES).rev().find(|&end| text.is_char_boundary(end)).unwrap_or(0);
    let after =
        |mark: &str| text[..end].rfind(mark).map(|at| at + mark.len()).filter(|&at| at > LINE_BYTES / 2);
    let (line, rest) = text.split_at(["\n", ". ", "。", " "].into_iter().find_map(after).unwrap_or(end));
    // Where line ends are the text's own, the pieces add up to exactly the whole.
    (if text[..end].contains('\n') { line } else { line.trim_ascii_end() }, rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::seeded())]

        #[test]
        fn collapsing_keeps_the_words(text in "[ab é\u{a0}\n\t]{0,40}") {
            let mut line = String::new();
            push_collapsed(&mut line, &text);
            prop_assert_eq!(line.trim(), text.split_whitespace().collect::<Vec<_>>().join(" "));
        }

        #[test]
        fn splitting_loses_only_white_space(text in "([a-z漢]{1,300}[ .\n]{0,2}){0,12}") {
            let (line, rest) = split_long(&text);
            prop_assert!(line.len() <= LINE_BYTES && (text.is_empty() || rest.len() < text.len()));
            let solid = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(solid(line) + &solid(rest), solid(&text));
        }
    }
}
