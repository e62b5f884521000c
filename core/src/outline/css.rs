//! Extracts the text from a computed value of CSS's `content`.

/// The strings of `value`, or those of its alternative text if it has one. Functions, such as
/// `url()` and `counter()`, give nothing, and nor do the private characters of icon fonts.
pub fn content_text(value: &str) -> String {
    let mut text = String::new();
    let mut chars = value.chars().peekable();
    let (mut is_quoted, mut depth) = (false, 0_u32);
    while let Some(mut next) = chars.next() {
        match next {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth = depth.saturating_sub(1),
            '/' if !is_quoted && depth == 0 => text.clear(),
            _ if is_quoted => {
                if next == '\\' {
                    // Browsers write only control characters in hexadecimal, and end them with a space.
                    next = chars.next().unwrap_or(' ');
                    if next.is_ascii_hexdigit() {
                        while chars.next_if(char::is_ascii_hexdigit).is_some() {}
                        chars.next_if_eq(&' ');
                        next = ' ';
                    }
                }
                if depth == 0 && !matches!(next, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..) {
                    text.push(next);
                }
            }
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::content_text;

    #[test]
    fn gives_the_strings_or_their_alternative() {
        assert_eq!(content_text(r#""a/b" url("x/y.png") "\"c\"""#), r#"a/b"c""#);
        assert_eq!(content_text(r#""★" / "New " "item""#), "New item");
        assert_eq!(content_text(r#""★" / """#), "");
        assert_eq!(content_text("\"\u{f101}\" counter(item)"), "");
        assert_eq!(content_text(r#""a\a b""#), "a b");
    }
}
