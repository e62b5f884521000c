//! Turns a tooltip, a label or an icon's name into the hint of a control that has no name.

/// Words of a class, an id or a file name that say nothing of what a control does.
const PLUMBING: &str = "active app bg btn button class control default el enabled fa far fas glyph hidden ico icon \
    icons id images img inline item js large left lg light line material md medium mod outline outlined primary \
    regular right root round rounded secondary sm small solid sprite static svg symbol ui widget wrapper xl xs";
const MOST_WORDS: usize = 5;
const LONGEST: usize = 40;

/// Makes a hint of a tooltip or a label. A hint is not quoted, so it keeps only letters and digits.
pub fn from_text(text: &str) -> Option<String> {
    joined(text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()))
}

/// Makes a hint of a name such as `fa-trash-can`, `DeleteIcon` or `#icon-bin`.
pub fn from_identifier(name: &str) -> Option<String> {
    let mut spaced = String::new();
    for (letter, previous) in name.chars().zip(std::iter::once(' ').chain(name.chars())).take(200) {
        spaced.extend((letter.is_ascii_uppercase() && previous.is_ascii_lowercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
    }
    let is_telling = |word: &&str| {
        word.len() > 1
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && word.contains(['a', 'e', 'i', 'o', 'u', 'y'])
            && !PLUMBING.split(' ').any(|plumbing| plumbing == *word)
    };
    joined(spaced.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(is_telling))
}

/// Makes a hint of an icon's classes. The icon set's name stands alone or as a prefix, and is skipped.
pub fn from_classes(classes: &str) -> Option<String> {
    let is_prefix =
        |word: &str| word.len() <= 3 || classes.split_ascii_whitespace().any(|class| class == word);
    let after_prefix = |class: &'_ str| {
        class
            .split_once('-')
            .filter(|(prefix, _)| is_prefix(prefix))
            .and_then(|(_, rest)| from_identifier(rest))
    };
    let named = |class: &'_ str| {
        class.to_ascii_lowercase().contains("icon").then(|| from_identifier(class)).flatten()
    };
    classes.split_ascii_whitespace().take(10).find_map(|class| after_prefix(class).or_else(|| named(class)))
}

fn joined<'a>(words: impl Iterator<Item = &'a str>) -> Option<String> {
    let hint: String = words.take(MOST_WORDS).collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect();
    Some(hint).filter(|hint| !hint.is_empty())
}
