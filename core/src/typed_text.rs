//! Judges whether a field holds the text that was typed into it.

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
    /// A rich-text editor, which may turn marks into formatting.
    Rich,
}

/// Compares what a field holds `now` with what it held `before` the text was `given`, all in lower case.
pub fn compare(before: &str, given: &str, now: &str, spelling: Spelling) -> Held {
    if now.strip_suffix(given).is_some_and(|start| start == before) {
        return Held::AsGiven;
    }
    let has_it = match spelling {
        Spelling::Rich => is_within(letters(given), letters(now.strip_prefix(before).unwrap_or(now))),
        Spelling::Masked => {
            // A mask's template, such as "dd/mm/yyyy", is typed over.
            let is_kept = is_within(letters(before), letters(now));
            let wanted = letters(if is_kept { before } else { "" }).chain(letters(given));
            let has_words = given.contains(char::is_alphabetic);
            let marks = given.chars().filter(|mark| has_words && mark.is_ascii_punctuation() && *mark != '-');
            (is_within(wanted, letters(now)) && is_within(marks, now.chars()) && keeps_number(given, now))
                || is_same_number(&format!("{before}{given}"), now)
        }
    };
    if has_it { Held::Reformatted } else { Held::Wrong }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| letter.is_alphanumeric() || *letter >= '\u{1f000}')
}

/// Whether all of `part` is in `whole`, in its order.
fn is_within(mut part: impl Iterator<Item = char>, mut whole: impl Iterator<Item = char>) -> bool {
    part.all(|wanted| whole.any(|letter| letter == wanted))
}

/// The sign, the whole part and the fraction of a plain number, without spare zeros.
fn number(text: &str) -> Option<(bool, &str, &str)> {
    let digits = text.trim().trim_start_matches(['-', '+']);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_number =
        !digits.is_empty() && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    is_number.then(|| {
        (text.trim().starts_with('-'), whole.trim_start_matches('0'), fraction.trim_end_matches('0'))
    })
}

fn is_same_number(given: &str, now: &str) -> bool {
    given.contains('.') && number(given).is_some_and(|given| Some(given) == number(&now.replace(',', "")))
}

/// A number that has lost its sign or its decimal mark is another number.
fn keeps_number(given: &str, now: &str) -> bool {
    let unsigned = given.trim().trim_start_matches(['-', '+']);
    if !unsigned.chars().all(|mark| mark.is_ascii_digit() || mark.is_whitespace() || ".,'".contains(mark)) {
        return true;
    }
    let digits = |text: &str| text.replace(|mark: char| !mark.is_ascii_digit(), "");
    let keeps_fraction = |(whole, fraction): (&str, &str)| {
        now.match_indices(['.', ',']).any(|(place, _)| {
            now[place + 1..].trim_start().starts_with(fraction)
                && digits(&now[..place]).ends_with(digits(whole).trim_start_matches('0'))
        })
    };
    (!given.trim().starts_with('-') || now.contains(['-', '−', '(']))
        && split_decimal(unsigned).is_none_or(keeps_fraction)
}

/// Splits at a point or a comma that cannot be a thousands separator.
fn split_decimal(number: &str) -> Option<(&str, &str)> {
    let (whole, rest) = number.split_at(number.rfind(['.', ','])?);
    let (mark, fraction) = rest.split_at(1);
    let may_group = mark == ","
        && fraction.len() == 3
        && !whole.contains('.')
        && !whole.trim_start_matches('0').is_empty();
    (!fraction.is_empty() && !whole.contains(mark) && !may_group).then_some((whole, fraction))
}
