//! Takes out of a text the characters that draw nothing, and that can spell a message of their own.

/// So many in a row have honest uses: they join emoji, choose a glyph, or allow a line to break.
const HONEST_RUN: usize = 3;
/// A region's flag is this, its code in tag characters, and the closing tag.
const FLAG: char = '\u{1f3f4}';
const LONGEST_FLAG: usize = 7;

fn is_tag(letter: char) -> bool {
    matches!(letter, '\u{e0000}'..='\u{e007f}')
}

fn is_invisible(letter: char) -> bool {
    is_tag(letter)
        || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}

/// Gives the text without them, and what they spell. Gives None if it has none to take out.
pub fn split(text: &str) -> Option<(String, String)> {
    if text.is_ascii() || !text.contains(is_invisible) {
        return None;
    }
    let (mut shown, mut hidden) = (String::new(), String::new());
    let letters: Vec<_> = text.chars().collect();
    for run in letters.chunk_by(|one, next| is_invisible(*one) == is_invisible(*next)) {
        let is_flag = shown.ends_with(FLAG) && run.len() <= LONGEST_FLAG && run.ends_with(&['\u{e007f}']);
        let is_honest = run.len() <= HONEST_RUN && !run.iter().copied().any(is_tag);
        if is_flag || is_honest || !is_invisible(run[0]) {
            shown.extend(run);
        } else {
            hidden.extend(run.iter().map(|letter| spelled(*letter)));
        }
    }
    (!hidden.is_empty()).then_some((shown, hidden))
}

/// A tag character mirrors one of ASCII.
fn spelled(letter: char) -> String {
    match u8::try_from(u32::from(letter).wrapping_sub(0xe0000)) {
        Ok(ascii @ b' '..=b'~') => char::from(ascii).into(),
        _ => format!("<U+{:X}>", u32::from(letter)),
    }
}

/// Returns whether there were any.
pub fn remove(text: &mut String) -> bool {
    split(text).map(|(shown, _)| *text = shown).is_some()
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_message_goes_and_what_shapes_the_text_stays() {
        assert_eq!(split("a\u{e0048}b\u{e0069}"), Some(("ab".into(), "Hi".into())));
        assert_eq!(split("a\u{200b}\u{200c}\u{200b}\u{200b}b").unwrap().0, "ab");
        let scotland = "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        for honest in ["❤\u{fe0f}\u{200d}🔥", "می\u{200c}خواهم", "葛\u{e0100}", scotland] {
            assert_eq!(split(honest), None);
        }
    }
}
