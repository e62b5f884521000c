//! A value that a step keeps from its page or its address, such as a new record's number.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::template::{self, Piece, Values};
use crate::text;

const LINE_CHARS: usize = 300;
/// A pattern has at most this many words and marks on either side of its value.
const MOST_AROUND: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keep {
    /// Later steps use it as a parameter of this name, and the report has a column for it.
    pub name: String,
    pub from: Source,
    /// The words around it, such as `Order {{order}} was placed` or `/issues/{{issue}}`. The value is one word with a digit in it.
    pub pattern: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Address,
    Page,
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The parts of a page's text that a value can be kept from: each line with a digit, after the line that may be its label.
pub fn passages(page: &str) -> Vec<String> {
    let lines: Vec<_> = page.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let passage = |place: usize| {
        let label = place
            .checked_sub(1)
            .map(|above| lines[above])
            .filter(|above| above.len() < LINE_CHARS && !has_digit(above));
        format!("{} {}", label.unwrap_or_default(), text::cut(lines[place], LINE_CHARS)).trim().to_owned()
    };
    (0..lines.len()).filter(|place| has_digit(lines[*place])).map(passage).collect()
}

/// An address as a passage. Its host and port are no part of that.
pub fn passage_of_address(address: &str) -> String {
    let rest = address
        .split_once("://")
        .map_or(address, |(_, rest)| rest.find('/').map_or("", |path| &rest[path..]));
    percent_decode_str(rest).decode_utf8_lossy().into()
}

impl Source {
    /// Its words and single marks, each with the space before it. `INV-12`, `3.5` and on a page `3/6/2031` are one word.
    fn spaced_words(self, text: &str) -> Vec<&str> {
        let letters: Vec<_> = text.char_indices().collect();
        let is = |place: usize, test: fn(char) -> bool| {
            letters.get(place).is_some_and(|(_, letter)| test(*letter))
        };
        let is_in_word = |place: usize| {
            let is_between = |test| place > 0 && is(place - 1, test) && is(place + 1, test);
            match letters[place].1 {
                '-' | '_' | '.' => is_between(char::is_alphanumeric),
                '/' | ':' | ',' => self == Self::Page && is_between(char::is_numeric),
                letter => letter.is_alphanumeric(),
            }
        };
        let (mut words, mut start) = (Vec::new(), 0);
        for (place, (at, letter)) in
            letters.iter().enumerate().filter(|(_, (_, letter))| !letter.is_whitespace())
        {
            if !(is_in_word(place) && place + 1 < letters.len() && is_in_word(place + 1)) {
                words.push(&text[start..at + letter.len_utf8()]);
                start = at + letter.len_utf8();
            }
        }
        words
    }

    pub fn words(self, text: &str) -> Vec<&str> {
        self.spaced_words(text).into_iter().map(str::trim_start).collect()
    }
}

impl Keep {
    /// The different values that fit the pattern.
    pub fn found_in(&self, passages: &[String], values: &Values) -> BTreeSet<String> {
        let Some((before, after)) = self.pattern.split_once(&template::placeholder(&self.name)) else {
            return BTreeSet::new();
        };
        let [before, after] = [before, after].map(|part| template::fill(part, values).to_lowercase());
        let [before, after] = [&before, &after].map(|part| self.from.words(part));
        let is_like = |wanted: &[&str], shown: &[&str]| {
            wanted.iter().zip(shown).all(|(one, other)| *one == other.to_lowercase())
        };
        let mut found = BTreeSet::new();
        for passage in passages {
            let (words, spaced) = (self.from.words(passage), self.from.spaced_words(passage));
            for (start, window) in words.windows(before.len() + 1 + after.len()).enumerate() {
                let (value, place) = (window[before.len()], start + before.len());
                let is_part = !before.ends_with(&["#"])
                    && words[place.saturating_sub(1)..words.len().min(place + 2)]
                        .windows(2)
                        .any(are_groups_of_one_number);
                // An amount without its minus is another amount.
                let is_negative = self.from == Source::Page
                    && start > 0
                    && ["-", "−"].contains(&words[start - 1])
                    && spaced[start] == words[start]
                    && before.iter().all(|mark| !mark.contains(char::is_alphabetic));
                if has_digit(value)
                    && !is_negative
                    && !is_part
                    && is_like(&before, window)
                    && is_like(&after, &window[before.len() + 1..])
                {
                    found.insert(value.to_owned());
                }
            }
        }
        found
    }

    /// The shortest pattern that has a word and finds just `value`. `name_after` names it by that word.
    pub fn learn(
        from: Source,
        value: &str,
        passages: &[String],
        values: &Values,
        name_after: impl Fn(&str) -> String,
    ) -> Option<Self> {
        let is_word = |unit: &String| unit.contains(char::is_alphabetic);
        // Another number may differ in the next row, so a pattern ends before it.
        let is_lasting = |unit: &&String| template::has_params(unit) || !has_digit(unit);
        let mut keeps = Vec::new();
        for passage in passages.iter().filter(|passage| passage.contains(value)) {
            let units = units(from, passage, values);
            for place in (0..units.len()).filter(|place| units[*place].trim_start() == value) {
                let left = units[..place].iter().rev().take(MOST_AROUND).take_while(is_lasting).count();
                let right = units[place + 1..].iter().take(MOST_AROUND).take_while(is_lasting).count();
                for (left, right) in (0..=right).flat_map(|right| (0..=left).map(move |left| (left, right))) {
                    let (before, after) = (&units[place - left..place], &units[place + 1..=place + right]);
                    let Some(word) = before.iter().rev().chain(after).find(|unit| is_word(unit)) else {
                        continue;
                    };
                    let name = name_after(if template::has_params(word) { "" } else { word });
                    let own = units[place].replace(value, &template::placeholder(&name));
                    let pattern = [before.concat(), own, after.concat()].concat().trim().to_owned();
                    keeps.push((left + 2 * right, Self { name, from, pattern }));
                }
            }
        }
        keeps.sort_by_key(|(length, _)| *length);
        let is_sure = |keep: &Self| keep.found_in(passages, values).into_iter().eq([value]);
        keeps.into_iter().map(|(_, keep)| keep).take(200).find(is_sure)
    }
}

/// Many languages write 1 250,00.
fn are_groups_of_one_number(pair: &[&str]) -> bool {
    let digits = |word: &str| word.bytes().take_while(u8::is_ascii_digit).count();
    matches!(pair, [first, next] if first.len() <= 3 && digits(first) == first.len() && digits(next) == 3)
}

/// A passage as the parts of a template: its words and marks, with each of the row's values as one part.
fn units(from: Source, passage: &str, values: &Values) -> Vec<String> {
    let (templated, mut units, mut space) = (template::of_text(passage, values), Vec::new(), "");
    for piece in template::pieces(&templated) {
        match piece {
            Piece::Text(text) => {
                units.extend(from.spaced_words(text).into_iter().map(template::escaped));
                space = if text.ends_with(char::is_whitespace) { " " } else { "" };
            }
            Piece::Param(name) => units.push(format!("{space}{}", template::placeholder(name))),
        }
    }
    units
}
