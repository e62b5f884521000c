//! Rates how well a caller's text fits one of the page's, and chooses among several candidates.
//!
//! Texts come with their lower-case forms, made by the browser, so that the content script need not carry
//! Unicode's tables.

use crate::Failure;
use crate::text::{cut, quote};

const OPTIONS_LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub text: String,
    pub lower_case: String,
}

/// The variants are ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Part,
    IgnoringCase,
    Exact,
}

impl Phrase {
    pub fn fit(&self, candidate: &Self) -> Option<Fit> {
        if candidate.text == self.text {
            Some(Fit::Exact)
        } else if candidate.lower_case == self.lower_case {
            Some(Fit::IgnoringCase)
        } else {
            candidate.lower_case.contains(&self.lower_case).then_some(Fit::Part)
        }
    }

    /// Like `fit`, but a part must be whole words: "Pump 1" is not in "Pump 10" or "Pump 1.5".
    pub fn whole_fit(&self, candidate: &Self) -> Option<Fit> {
        self.fit(candidate).filter(|fit| {
            *fit > Fit::Part || whole_matches(&candidate.lower_case, &self.lower_case).next().is_some()
        })
    }

    /// Dice's coefficient over pairs of letters: 1 for equal texts, and 0 for those that share no pair.
    pub fn likeness(&self, other: &Self) -> f64 {
        let (one, other) = (self.letter_pairs(), other.letter_pairs());
        let shared = one.iter().filter(|pair| other.contains(pair)).count().min(other.len());
        2.0 * shared as f64 / (one.len() + other.len()).max(1) as f64
    }

    fn letter_pairs(&self) -> Vec<(char, char)> {
        let is_letter = |letter: &char| !letter.is_ascii() || letter.is_ascii_alphanumeric();
        let letters = || self.lower_case.chars().filter(is_letter).take(60);
        letters().zip(letters().skip(1)).collect()
    }
}

/// Where `part` stands in `text` with no more of a word or a number on either side.
pub fn whole_matches<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Writing systems from U+0E00 on put no spaces between words, so their letters do not count.
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || ('\u{c0}'..'\u{e00}').contains(&letter);
    let runs_on = move |edge: Option<char>, beyond: &mut dyn Iterator<Item = char>| {
        edge.is_some_and(is_letter)
            && match beyond.next() {
                Some('.' | '-' | '_' | '@') => beyond.next().is_some_and(is_letter),
                next => next.is_some_and(is_letter),
            }
    };
    let is_whole = move |&at: &usize| {
        !runs_on(part.chars().next(), &mut text[..at].chars().rev())
            && !runs_on(part.chars().next_back(), &mut text[at + part.len()..].chars())
    };
    text.match_indices(part).map(|(at, _)| at).filter(is_whole)
}

/// An option of a list. `element` is whatever the caller finds it again by.
#[derive(Clone, Debug, PartialEq)]
pub struct ListOption<Element> {
    pub element: Element,
    pub value: Option<String>,
    pub label: Phrase,
}

/// After this mark comes an option's whole label, which must not be taken for another's hidden value.
pub const BY_LABEL: &str = "label:";

pub fn without_label_mark(given: &str) -> &str {
    given.strip_prefix(BY_LABEL).unwrap_or(given)
}

/// An option's value, `text:` and a part of its label, or `label:` and the whole.
#[derive(Clone, Debug)]
pub struct WantedOption {
    given: String,
    pub label: Phrase,
    may_be_part: bool,
    /// One option's label may be another's value, as where sizes have ids.
    pub prefers_label: bool,
}

impl WantedOption {
    pub fn new(given: &str, phrase: fn(&str) -> Phrase) -> Self {
        let label = given.split_at_checked(5).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("text:"));
        let label = label.map(|(_, label)| label.trim());
        let may_be_part = label.is_some_and(|label| !label.is_empty());
        Self {
            given: given.into(),
            label: phrase(label.or(given.strip_prefix(BY_LABEL)).unwrap_or(given)),
            may_be_part,
            prefers_label: false,
        }
    }

    /// Finds an option with this value or this whole label.
    pub fn exactly<'a, E>(&self, options: &'a [ListOption<E>]) -> Option<&'a ListOption<E>> {
        let by_label = |fit| options.iter().find(|option| self.label.fit(&option.label) == Some(fit));
        let by_value = options.iter().find(|option| option.value.as_ref() == Some(&self.given));
        let by_whole_label = by_label(Fit::Exact);
        let exact =
            if self.prefers_label { by_whole_label.or(by_value) } else { by_value.or(by_whole_label) };
        exact.or_else(|| by_label(Fit::IgnoringCase))
    }

    /// Tries `exactly`, and then looks for the one option that has the label as a part.
    pub fn among<'a, E>(&self, options: &'a [ListOption<E>]) -> Result<Option<&'a ListOption<E>>, Failure> {
        let exact = self.exactly(options);
        if let Some(found) =
            exact.filter(|found| found.value.as_ref() != Some(&self.given) && !found.label.text.is_empty())
        {
            let alike: Vec<_> =
                options.iter().filter(|other| other.label == found.label && other.value.is_some()).collect();
            if found.value.is_some() && alike.iter().any(|other| other.value != found.value) {
                return Err(Failure::ambiguous(format_args!(
                    "several options have that label. Give the value of one: {}",
                    list(&alike)
                )));
            }
        }
        if exact.is_some() || !self.may_be_part {
            return Ok(exact);
        }
        let partial: Vec<_> =
            options.iter().filter(|option| self.label.fit(&option.label).is_some()).collect();
        if partial.iter().any(|option| partial.first().is_some_and(|first| first.label != option.label)) {
            let label = quote(&cut(&self.label.text, 80));
            return Err(Failure::ambiguous(format_args!(
                "{label} is a part of several options: {}",
                list(&partial)
            )));
        }
        Ok(partial.first().copied())
    }

    pub fn not_found<E>(&self, options: &[ListOption<E>]) -> Failure {
        let options = if options.is_empty() {
            "It shows no options".into()
        } else {
            format!("The options: {}", list(&options.iter().collect::<Vec<_>>()))
        };
        let given = without_label_mark(&self.given);
        Failure::option_not_found(format_args!("{}. {options}", quote(&cut(given, 200))))
    }
}

fn list<E>(options: &[&ListOption<E>]) -> String {
    let one = |option: &&ListOption<E>| {
        let label = quote(&cut(&option.label.text, 80));
        match option.value.as_ref().filter(|value| **value != option.label.text) {
            Some(value) => format!("{label} (value {})", quote(&cut(value, 80))),
            None => label,
        }
    };
    let mut listed: Vec<_> = options.iter().take(OPTIONS_LISTED).map(one).collect();
    if options.len() > OPTIONS_LISTED {
        listed.push(format!("and {} more", options.len() - OPTIONS_LISTED));
    }
    listed.join(", ")
}

/// Whether a file input with this `accept` attribute would offer a file.
pub fn accepts(accept: &str, name: &str, mime: &str) -> bool {
    let (accept, name) = (accept.to_ascii_lowercase(), name.to_ascii_lowercase());
    let mut kinds = accept
        .split(',')
        .map(str::trim)
        .filter(|kind| kind.starts_with('.') || kind.contains('/'))
        .peekable();
    let fits = |kind: &str| {
        name.ends_with(kind)
            || mime == kind
            || kind == "*/*"
            || kind.strip_suffix('*').is_some_and(|family| mime.starts_with(family))
    };
    kinds.peek().is_none() || kinds.any(fits)
}
