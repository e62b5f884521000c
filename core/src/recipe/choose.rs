//! Finds a recipe's element among a page's, or says that none is clearly the one.
//!
//! A candidate must first pass every rule that could show it to be another element. Only then is it scored, and the
//! best must lead by a margin.

use super::signs::{Candidate, Family, Sign, Signs};
use super::template::{self, Piece, Values};

const MARGIN: u32 = 2;
const NAME_WEIGHT: u32 = 6;
/// For a sign that told the element from its look-alikes, and for a value in its exact letter case.
const TELLING_WEIGHT: u32 = 2;
/// Names that end in this many like letters may be a switch's two states, as "Enable" and "Disable" are.
const SHARED_ENDING: usize = 4;
/// A shorter value is a part of too many texts to be searched for by itself.
const SHORTEST_SOUGHT: usize = 3;

#[derive(Debug, PartialEq)]
pub enum Choice<'a> {
    One { candidate: &'a Candidate, has_moved: bool, is_renamed: bool },
    None,
    Several(Vec<&'a Candidate>),
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Word(String),
    /// Any number, in the fixed part of a text that has a parameter.
    Number,
}

/// `commits` says that the step stores something by this element.
pub fn choose<'a>(wanted: &Signs, values: &Values, commits: bool, candidates: &'a [Candidate]) -> Choice<'a> {
    let filled = wanted.map(|text| template::fill(text, values));
    let has_name = |candidate: &Candidate| has_name(&wanted.name, values, &candidate.signs.name);
    // A link's address says what it does, so the text around it need only tell it from its look-alikes.
    let needs_no_row = |candidate: &Candidate| {
        !commits
            && wanted.role == "link"
            && (!candidate.is_listed || candidate.is_aside)
            && agrees(&filled, &candidate.signs, Sign::Href)
            && has_name(candidate)
            && candidates.iter().filter(|other| wanted.is_kin(&other.signs) && has_name(other)).count() == 1
    };
    let is_possible = |candidate: &&Candidate| {
        let signs = &candidate.signs;
        wanted.is_kin(signs)
            && is_in_column(&wanted.column, &signs.column)
            && (has_row(wanted.cells(), values, signs) || needs_no_row(candidate))
            && (wanted.told_by.is_empty() || wanted.told_by.iter().any(|&sign| agrees(&filled, signs, sign)))
            && if has_name(candidate) {
                !is_another(&filled, signs)
            } else {
                !template::has_params(&wanted.name) && is_renamed(&filled, commits, candidate)
            }
    };
    let possible = distinct(candidates.iter().filter(is_possible).collect());
    let score = |candidate: &Candidate| {
        let signs = &candidate.signs;
        let weights = Sign::ALL
            .into_iter()
            .filter(|&sign| agrees(&filled, signs, sign))
            .map(|sign| weight(sign) + TELLING_WEIGHT * u32::from(wanted.told_by.contains(&sign)));
        let is_spelled_so = (!template::has_params(&wanted.name)
            || is_spelled(&wanted.name, values, &signs.name))
            && wanted.row.iter().all(|cell| signs.row.iter().any(|shown| is_spelled(cell, values, shown)));
        weights.sum::<u32>()
            + NAME_WEIGHT * u32::from(has_name(candidate))
            + TELLING_WEIGHT * u32::from(is_spelled_so)
    };
    let best = possible.iter().map(|candidate| score(candidate)).max().unwrap_or_default();
    let mut leading: Vec<_> =
        possible.into_iter().filter(|candidate| score(candidate) + MARGIN > best).collect();
    if let [only] = leading[..] {
        leading.extend(candidates.iter().filter(|other| {
            wanted.is_kin(&other.signs)
                && !has_name(other)
                && has_row(wanted.cells(), values, &other.signs)
                && is_namesake(&pattern(&wanted.name, values), &only.signs.name, &other.signs.name)
        }));
    }
    let chosen = match (wanted.place, leading.as_slice()) {
        (_, []) => return Choice::None,
        (None, [only]) => Some(*only),
        (Some([place, count]), all) if all.len() == count => all.get(place.wrapping_sub(1)).copied(),
        _ => None,
    };
    chosen.map_or(Choice::Several(leading), |candidate| {
        let is_renamed = !has_name(candidate);
        let differs = |&sign: &Sign| {
            sign != Sign::Classes && !filled.get(sign).is_empty() && !agrees(&filled, &candidate.signs, sign)
        };
        let has_moved =
            is_renamed || Sign::ALL.iter().any(differs) || !has_row(wanted.cells(), values, &candidate.signs);
        Choice::One { candidate, is_renamed, has_moved }
    })
}

/// What a page is searched for. A number beside a value may be the recorded record's own, and would hide its namesakes.
pub fn sought_name(template: &str, values: &Values) -> String {
    let has_number = pattern(template, values).iter().any(|(token, _)| *token == Token::Number);
    let given = template::params_of(template).filter_map(|name| values.get(name));
    let longest =
        given.max_by_key(|value| value.len()).filter(|value| has_number && value.len() >= SHORTEST_SOUGHT);
    longest.cloned().unwrap_or_else(|| template::fill(template, values))
}

/// Only the values count in a text that has some, since the rest may be the recorded record's own number.
fn is_spelled(template: &str, values: &Values, shown: &str) -> bool {
    if !template::has_params(template) {
        return template::fill(template, values) == shown;
    }
    template::params_of(template).filter_map(|name| values.get(name)).all(|value| shown.contains(value))
}

/// Without those that do just what an earlier one does.
pub(super) fn distinct(candidates: Vec<&Candidate>) -> Vec<&Candidate> {
    let mut deeds = std::collections::BTreeSet::new();
    candidates
        .into_iter()
        .filter(|candidate| candidate.deed.is_empty() || deeds.insert(&candidate.deed))
        .collect()
}

fn weight(sign: Sign) -> u32 {
    match sign {
        Sign::Field | Sign::TestId => 4,
        Sign::Id | Sign::Href | Sign::Section => 3,
        Sign::Role => 2,
        Sign::Classes => 1,
    }
}

pub(super) fn agrees(wanted: &Signs, found: &Signs, sign: Sign) -> bool {
    let (own, other) = (wanted.get(sign), found.get(sign));
    !own.is_empty()
        && match sign {
            Sign::Section => is_same_name(own, other),
            Sign::Classes => own.split(' ').all(|class| other.split(' ').any(|other| other == class)),
            _ => own == other,
        }
}

/// A name alone does not make it the one, where there is none or the rest speaks against it.
fn is_another(wanted: &Signs, found: &Signs) -> bool {
    let differs =
        |sign| !wanted.get(sign).is_empty() && !found.get(sign).is_empty() && !agrees(wanted, found, sign);
    let is_identified = Sign::IDENTIFYING.into_iter().any(|sign| agrees(wanted, found, sign));
    let is_bare = wanted.name.is_empty() && wanted.row.is_empty() && wanted.family() == Family::Pressed;
    !is_identified
        && ((differs(Sign::Field) && differs(Sign::Section))
            || (is_bare
                && (wanted.tag != found.tag
                    || !wanted.classes.is_empty() && !agrees(wanted, found, Sign::Classes))))
}

/// Whether it is the same element under a new name, and still does the same.
fn is_renamed(wanted: &Signs, commits: bool, Candidate { signs: found, is_listed, .. }: &Candidate) -> bool {
    let is_field = wanted.family() == Family::Field;
    // A list's attributes often go by the place of a row, or are the same in every row.
    let identifies = |sign| {
        agrees(wanted, found, sign) && (!is_listed || is_field || matches!(sign, Sign::Id | Sign::Href))
    };
    let contradicts = |sign| !wanted.get(sign).is_empty() && !agrees(wanted, found, sign);
    let is_related = are_related(&wanted.name, &found.name);
    let is_reworded = !is_listed
        && is_related
        && wanted.role == found.role
        && agrees(wanted, found, Sign::Classes)
        && ![Sign::Field, Sign::Href, Sign::TestId, Sign::Section].into_iter().any(contradicts);
    // A button keeps its attributes when it turns into its opposite, so only its words say what it does.
    let is_known_otherwise = wanted.family() != Family::Pressed
        || wanted.role == "tab"
        || (wanted.role == "link" && agrees(wanted, found, Sign::Href));
    let is_same_act = is_field
        || differ_only_in_numbers(&wanted.name, &found.name)
        || (!commits && (is_related || is_known_otherwise) && !may_be_opposites(&wanted.name, &found.name));
    (Sign::IDENTIFYING.into_iter().any(identifies) || is_reworded)
        && is_same_act
        && !wanted.not.iter().any(|other| is_same_name(other, &found.name))
}

/// A count or a price in a name comes and goes, as in "Pay €12".
fn differ_only_in_numbers(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| {
        words(name).into_iter().filter(|word| !word.chars().all(char::is_numeric)).collect::<Vec<_>>()
    });
    !one.is_empty() && one == other
}

/// Whether a word has given way to one that is built on it or ends like it, as "Unban" and "Disable" do.
fn may_be_opposites(one: &str, other: &str) -> bool {
    let (old, new) = (words(one), words(other));
    old.iter().filter(|word| !new.contains(word)).any(|old_word| {
        new.iter().filter(|word| !old.contains(word)).any(|new_word| {
            let endings = old_word.chars().rev().zip(new_word.chars().rev());
            endings.take_while(|(one, other)| one == other).count() >= SHARED_ENDING
                || old_word.contains(new_word.as_str())
                || new_word.contains(old_word.as_str())
        })
    })
}

/// Whether one name is the start of the other, with no number added.
pub(super) fn are_related(one: &str, other: &str) -> bool {
    let (one, other) = (words(one), words(other));
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    !short.is_empty()
        && long.strip_prefix(short.as_slice()).is_some_and(|added| {
            !added.iter().any(|word| word.contains(|digit: char| digit.is_ascii_digit()))
        })
}

/// Letter case and marks apart. A name that is all marks, such as "+", is those.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    let own = words(one);
    if own.is_empty() { one.trim() == other.trim() } else { own == words(other) }
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Words and single marks. `is_fixed` lets any number stand for a number.
fn tokens(text: &str, is_fixed: bool) -> Vec<Token> {
    let letters: Vec<_> = text.to_lowercase().chars().collect();
    let runs = letters
        .chunk_by(|one, next| one.is_alphanumeric() && next.is_alphanumeric())
        .filter(|run| !run[0].is_whitespace());
    runs.map(|run| {
        if is_fixed && run.iter().all(char::is_ascii_digit) {
            Token::Number
        } else {
            Token::Word(run.iter().collect())
        }
    })
    .collect()
}

/// The tokens of a template, each with whether a parameter gave it.
fn pattern(template: &str, values: &Values) -> Vec<(Token, bool)> {
    let of_piece = |piece| match piece {
        Piece::Text(text) => (tokens(text, true), false),
        Piece::Param(name) => (tokens(values.get(name).map_or("", String::as_str), false), true),
    };
    template::pieces(template)
        .into_iter()
        .map(of_piece)
        .flat_map(|(tokens, is_value)| tokens.into_iter().map(move |token| (token, is_value)))
        .collect()
}

fn fits(pattern: &[(Token, bool)], shown: &[Token]) -> bool {
    let fits = |((wanted, _), shown): (&(Token, bool), &Token)| {
        wanted == shown
            || (*wanted == Token::Number
                && matches!(shown, Token::Word(word) if word.bytes().all(|digit| digit.is_ascii_digit())))
    };
    pattern.len() == shown.len() && pattern.iter().zip(shown).all(fits)
}

/// Whether the other has the same values under another number. The words beside such a number may be its record's own, as
/// in "Bug #4 (New): Pump", and so cannot choose between two.
fn is_namesake(pattern: &[(Token, bool)], own: &str, other: &str) -> bool {
    let is_given = |(_, is_value): &(Token, bool)| *is_value;
    let Some((first, last)) = pattern.iter().position(is_given).zip(pattern.iter().rposition(is_given))
    else {
        return false;
    };
    let (own, other) = (tokens(own, false), tokens(other, false));
    let mut numbers = pattern.iter().zip(&own).filter(|((token, _), _)| *token == Token::Number);
    let before = &pattern[first.saturating_sub(1)..=last];
    let after = &pattern[first..pattern.len().min(last + 2)];
    let has_values = match (first == 0, last + 1 == pattern.len()) {
        (true, _) => other.get(..after.len()).is_some_and(|start| fits(after, start)),
        (_, true) => other.len() >= before.len() && fits(before, &other[other.len() - before.len()..]),
        _ => other.windows(before.len() + 1).any(|window| fits(&pattern[first - 1..=last + 1], window)),
    };
    has_values && numbers.any(|(_, number)| !other.contains(number))
}

fn has_name(template: &str, values: &Values, shown: &str) -> bool {
    if !template::has_params(template) {
        return is_same_name(&template::fill(template, values), shown);
    }
    let pattern = pattern(template, values);
    pattern.iter().any(|(_, is_value)| *is_value) && fits(&pattern, &tokens(shown, false))
}

/// Whether each of these cells is in the row, in its own column.
pub(super) fn has_row<'a>(
    mut cells: impl Iterator<Item = (&'a str, &'a str)>,
    values: &Values,
    found: &Signs,
) -> bool {
    cells.all(|(cell, column)| {
        found.cells().any(|(shown, under)| is_in_column(column, under) && has_cell(cell, values, shown))
    })
}

pub(super) fn is_in_column(wanted: &str, found: &str) -> bool {
    wanted.is_empty() || is_same_name(wanted, found)
}

/// A cell's other words differ from row to row. Its values must stand between the same two tokens as they did, so that
/// "Pump 1" is neither "Pump 10" nor "Pump 1 Pro".
fn has_cell(template: &str, values: &Values, shown: &str) -> bool {
    if !template::has_params(template) {
        return tokens(&template::fill(template, values), false) == tokens(shown, false);
    }
    let edge = Token::Word(String::new());
    let pattern =
        [vec![(edge.clone(), false)], pattern(template, values), vec![(edge.clone(), false)]].concat();
    let shown = [vec![edge.clone()], tokens(shown, false), vec![edge]].concat();
    let span = pattern
        .iter()
        .position(|(_, is_value)| *is_value)
        .zip(pattern.iter().rposition(|(_, is_value)| *is_value));
    span.is_some_and(|(first, last)| {
        shown.windows(last - first + 3).any(|window| fits(&pattern[first - 1..=last + 1], window))
    })
}
