//! Judges whether a field holds the text that was typed into it.

use crate::amount::{self, Written};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Held {
    AsGiven,
    /// All that was meant is there, in the field's own spelling: a mask's brackets, upper case, cents.
    Reformatted,
    Wrong,
}

/// How freely a field may respell what it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// A one-line input, which may have a mask.
    Masked,
    /// An input for one number, which drops whatever else it is given.
    Number,
    /// A rich-text editor, which may turn marks into formatting.
    Rich,
}

/// Compares what a field holds `now` with what it held `before` the text was `given`, all in lower case.
pub fn compare(before: &str, given: &str, now: &str, spelling: Spelling) -> Held {
    if now.strip_suffix(given).is_some_and(|start| start == before) {
        return Held::AsGiven;
    }
    let has_it = if spelling == Spelling::Rich {
        let wanted = letters_in_lines(if before.trim().is_empty() { given.trim_start() } else { given });
        is_within(wanted.trim_end().chars(), now.strip_prefix(before).unwrap_or(now).chars())
    } else {
        // A mask's template, such as "dd/mm/yyyy" or "0.00", is typed over.
        let is_kept = is_within(letters(before), letters(now))
            && !Written::read(before).is_some_and(|old| old.is_zero());
        keeps_meaning(if is_kept { before } else { "" }, given, now, spelling)
    };
    if has_it { Held::Reformatted } else { Held::Wrong }
}

fn keeps_meaning(before: &str, given: &str, now: &str, spelling: Spelling) -> bool {
    let whole = format!("{}{given}", amount::without_grouping(before));
    let has_words = given.contains(char::is_alphabetic);
    let has_letters = is_within(letters(&whole), letters(now));
    let keeps = |is_kept: &dyn Fn(&char) -> bool| is_within(given.chars().filter(is_kept), now.chars());
    match (Written::read(&whole), Written::read(now)) {
        // A code's leading zeros count, and so does a unit.
        (Some(meant), Some(held)) => {
            meant.is_kept_in(&held)
                && (has_letters || !meant.is_padded())
                && keeps(&|letter| letter.is_alphabetic())
        }
        _ if spelling == Spelling::Number => false,
        // A field that completes "York" to "York Haven" has made another text of it.
        _ if has_words
            && now.strip_prefix(&whole).is_some_and(|more| more.contains(char::is_alphanumeric)) =>
        {
            false
        }
        _ if has_words => has_letters && keeps(&|mark| mark.is_ascii_punctuation() && *mark != '-'),
        (Some(_), None) => has_letters && keeps(&|mark| "-−(.,".contains(*mark)),
        (None, _) => has_letters && keeps_date(&whole, now),
    }
}

/// A mask that counts digits makes 12/20/31 of 1/2/2031. It is true of a text that is no date or time.
fn keeps_date(given: &str, now: &str) -> bool {
    let words: Vec<Vec<_>> =
        given.split_whitespace().map(|word| word.split(['/', '.', '-', ':']).collect()).collect();
    let is_date = words.iter().all(|parts| {
        let count = |lengths: &[usize]| parts.iter().filter(|part| lengths.contains(&part.len())).count();
        (2..=3).contains(&parts.len()) && count(&[1, 2]) + count(&[4]).min(1) == parts.len()
    });
    let parts = words.concat();
    let held = now.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty());
    let is_kept = |(part, held): (&&str, &str)| {
        let added = held.strip_suffix(part.trim_start_matches('0'));
        added.is_some_and(|added| added.trim_matches('0').is_empty() || (held.len(), part.len()) == (4, 2))
    };
    !is_date || held.clone().count() < 2 || parts.iter().zip(held).all(is_kept)
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter >= '\u{1f000}'
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| is_letter(*letter))
}

/// The letters, with one line end wherever the text has any between them.
fn letters_in_lines(text: &str) -> String {
    let mut kept = String::new();
    for (place, letter) in text.char_indices() {
        let ends_line = letter == '\n' && !kept.ends_with('\n') && (place == 0 || !kept.is_empty());
        kept.extend((ends_line || is_letter(letter)).then_some(letter));
    }
    kept
}

/// Whether all of `part` is in `whole`, in its order.
fn is_within(mut part: impl Iterator<Item = char>, mut whole: impl Iterator<Item = char>) -> bool {
    part.all(|wanted| whole.any(|letter| letter == wanted))
}
