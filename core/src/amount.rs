//! Reads an amount however it is written, so that a page's spelling of it can be compared with the caller's.

const MINUS: [char; 3] = ['-', '−', '–'];
/// These only ever stand between groups of digits.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// One number in a text, such as "-$1,250.00" or "40 kg".
pub struct Written<'a> {
    digits: &'a str,
    has_minus: bool,
    /// It has brackets or a minus after it, as a debit does, and as a half-typed telephone number does too.
    looks_like_debit: bool,
}

/// The whole part and the fraction, without spare zeros.
type Value = (String, String);

impl<'a> Written<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let (first, last) = (text.find(is_digit)?, text.rfind(is_digit)?);
        let follows_word = |start: &&str| start.ends_with(char::is_alphabetic);
        let start = text[..first].strip_suffix(['.', ',']).filter(|start| !follows_word(start));
        let (start, end) = (start.unwrap_or(&text[..first]), &text[last + 1..]);
        let digits = &text[start.len()..=last];
        let written = Self {
            digits,
            has_minus: start.split_once(MINUS).is_some_and(|(before, _)| !follows_word(&before)),
            looks_like_debit: (start.contains('(') && end.contains(')'))
                || end.trim().strip_prefix(MINUS) == Some(""),
        };
        let is_telephone = start.contains('+') && digits.contains(' ');
        let is_amount = written.values().next().is_some() && !is_telephone && !end.contains('_');
        is_amount.then_some(written)
    }

    pub fn is_zero(&self) -> bool {
        !self.digits.contains(|digit| matches!(digit, '1'..='9'))
    }

    /// Whether it starts with a zero that no amount needs, as a postcode may.
    pub fn is_padded(&self) -> bool {
        matches!(self.digits.as_bytes(), [b'0', b'0'..=b'9', ..])
    }

    /// Whether the page's spelling means what this does.
    pub fn is_kept_in(&self, held: &Written) -> bool {
        let has_sign = if self.is_negative() { held.is_negative() } else { !held.has_minus };
        let is_same = |decimal| self.value(decimal).is_some() && self.value(decimal) == held.value(decimal);
        let has_value = match (self.value('.'), self.value(',')) {
            // "1,250" is two amounts, so the page must have left its mark to mean what it did. A point may be
            // a program's, and so the start of a fraction.
            (Some(one), Some(other)) if one != other => {
                let keeps_mark = self.digits.contains(',') == held.digits.contains(',')
                    || held.digits.starts_with(self.digits);
                (is_same('.') && keeps_mark) || (is_same(',') && held.digits.starts_with(self.digits))
            }
            // Nothing says that the zeros of "250,000" are a fraction.
            _ if held.value('.').zip(held.value(',')).is_some_and(|(one, other)| one != other)
                && !self.digits.contains(['.', ',']) =>
            {
                held.digits.replace(['.', ','], "") == self.digits.replace(SPACERS, "")
            }
            _ => self.values().any(|meant| held.values().any(|value| value == meant)),
        };
        has_sign && has_value
    }

    /// Whether the two are one amount under some reading of their marks.
    pub fn may_mean(&self, other: &Written) -> bool {
        self.is_negative() == other.is_negative()
            && self.values().any(|own| other.values().any(|value| value == own))
    }

    fn is_negative(&self) -> bool {
        self.has_minus || self.looks_like_debit
    }

    /// Its size where `decimal` starts the fraction, if it is well formed there.
    pub fn number(&self, decimal: char) -> Option<f64> {
        let (whole, fraction) = self.value(decimal)?;
        let sign = if self.is_negative() { "-" } else { "" };
        format!("{sign}0{whole}.{fraction}0").parse().ok()
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        ['.', ','].into_iter().filter_map(|decimal| self.value(decimal))
    }

    /// What it is where `decimal` starts the fraction, if it is well formed there.
    fn value(&self, decimal: char) -> Option<Value> {
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((self.digits, ""));
        let groups: Vec<_> =
            whole.split(|mark| SPACERS.contains(&mark) || matches!(mark, '.' | ',')).collect();
        let is_grouped_well = match groups.as_slice() {
            // India groups by two, above the thousands.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                    && last.len() == 3
            }
            _ => true,
        };
        let whole = groups.concat();
        (is_grouped_well && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()))
            .then(|| (whole.trim_start_matches('0').into(), fraction.trim_end_matches('0').into()))
    }
}

/// Whether both texts are amounts, and the page's is not the one that was given.
pub fn has_changed(given: &str, now: &str) -> bool {
    Written::read(given).zip(Written::read(now)).is_some_and(|(meant, held)| !meant.is_kept_in(&held))
}

/// A whole number's groups move as digits are added, so their marks say nothing of what it becomes.
pub fn without_grouping(text: &str) -> String {
    let is_whole =
        Written::read(text).is_some_and(|written| written.value('.').is_some() && !text.contains('.'));
    if is_whole { text.replace(',', "") } else { text.into() }
}
