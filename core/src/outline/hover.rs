//! Makes a style rule's `:hover` apply to a marked element too. The browser's own answers only to a real pointer.

pub const MARK: &str = "data-wu-hover";
const HOVER: &str = ":hover";

/// The new selector, which is as specific as the old, and a selector for each element that it may want marked.
/// Gives None if there is nothing to change. `selector` is as the browser spells it.
pub fn with_mark(selector: &str) -> Option<(String, Vec<String>)> {
    let (mut marked, mut subjects) = (String::new(), Vec::new());
    // Where the compound selector starts, at each depth of brackets.
    let (mut starts, mut quote, mut copied) = (vec![0], None, 0);
    let mut bytes = selector.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => {
                // A space may end an escape's digits.
                let digits = selector.as_bytes()[at + 1..]
                    .iter()
                    .take(6)
                    .take_while(|digit| digit.is_ascii_hexdigit())
                    .count();
                bytes.nth(
                    (digits
                        + usize::from(digits > 0 && selector.as_bytes().get(at + 1 + digits) == Some(&b' ')))
                    .saturating_sub(1),
                );
            }
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != byte),
            b'"' | b'\'' => quote = Some(byte),
            b'(' | b'[' => starts.push(at + 1),
            b')' | b']' => drop(starts.pop()),
            b' ' | b'>' | b'+' | b'~' | b',' => {
                starts.last_mut().into_iter().for_each(|start| *start = at + 1)
            }
            b':' if is_hover(&selector[at..]) => {
                let subject = &selector[starts.last().copied().unwrap_or(at)..at];
                subjects.push(
                    if subject.is_empty() || subject.replace("\\:", "").contains(['&', ':']) {
                        "*"
                    } else {
                        subject
                    }
                    .into(),
                );
                marked.extend([&selector[copied..at], ":is(:hover, [", MARK, "])"]);
                copied = at + HOVER.len();
            }
            _ => {}
        }
    }
    (copied > 0 && !selector.contains(MARK)).then(|| (marked + &selector[copied..], subjects))
}

fn is_hover(rest: &str) -> bool {
    rest.strip_prefix(HOVER)
        .is_some_and(|after| !after.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '-'))
}
