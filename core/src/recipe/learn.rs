//! Works out, from an element and its look-alikes as they were recorded, which signs a run must go by.

use super::choose::{self, Choice, agrees, are_related, is_in_column, is_same_name};
use super::signs::{Candidate, Family, Seen, Sign, Signs};
use super::template::{self, Values, has_params};

const MOST_LIKE_NAMES: usize = 8;

/// A text of a row, as a template, and its column.
type Cell = (String, String);

/// `incidental` are the parameters whose values, short numbers that were typed, may stand in any row by chance.
pub fn signs(seen: &Seen, values: &Values, incidental: &[&String]) -> Option<Signs> {
    let own = seen.own()?;
    let is_other = |other: &&Candidate| {
        other.reference != own.reference
            && own.signs.is_kin(&other.signs)
            && (own.deed.is_empty() || other.deed != own.deed)
    };
    let (mut twins, rest): (Vec<_>, Vec<_>) = seen
        .candidates
        .iter()
        .filter(is_other)
        .partition(|other| is_same_name(&other.signs.name, &own.signs.name));
    let telling: Values = values
        .iter()
        .filter(|(name, _)| !incidental.contains(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    let mut signs = own.signs.map(|text| template::of_text(text, &telling));
    // A field is not named by its value, which may be any word of its label too.
    if own.signs.family() == Family::Field && !own.is_listed {
        signs.name = template::escaped(&own.signs.name);
    }
    // In a row of numbers alone, such as a calendar's week, a value has no column of its own.
    if !has_params(&signs.name) || !own.signs.row.iter().any(|cell| cell.contains(char::is_alphabetic)) {
        signs.column.clear();
    }
    twins.retain(|twin| is_in_column(&signs.column, &twin.signs.column));
    let has_digit = |text: &str| text.contains(|digit: char| digit.is_ascii_digit());
    forget(&mut signs, |sign, text| {
        let is_generated =
            sign == Sign::Id && (has_digit(text) || text.contains([':', '«']) || text.starts_with('_'));
        is_generated || rest.iter().any(|other| agrees(&own.signs, &other.signs, sign))
    });
    (signs.row, signs.columns) = row_key(own, &signs, &twins, values).into_iter().unzip();
    if signs.columns.iter().all(String::is_empty) {
        signs.columns.clear();
    }
    let is_named_by_value = has_params(&signs.name);
    let is_bound = is_named_by_value || signs.row.iter().any(|cell| has_params(cell));
    let may_name_a_record = |address: &str| {
        (own.is_listed && !own.is_aside)
            || !twins.is_empty()
            || has_params(address)
            || address.contains(['?', '#'])
            || values.values().any(|value| template::key(address).contains(&template::key(value)))
    };
    // It was that of the row that the recording chose.
    forget(&mut signs, |sign, text| {
        is_bound
            && (is_named_by_value
                || has_digit(text)
                || (sign == Sign::Href && (own.signs.role != "link" || may_name_a_record(text)))
                || twins.iter().any(|twin| !agrees(&own.signs, &twin.signs, sign)))
    });
    let like_names = rest
        .iter()
        .map(|other| &other.signs.name)
        .filter(|name| !has_params(&signs.name) && are_related(name, &own.signs.name));
    signs.not = like_names
        .cloned()
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .take(MOST_LIKE_NAMES)
        .collect();

    let filled = signs.map(|text| template::fill(text, values));
    let rivals: Vec<_> =
        twins.into_iter().filter(|twin| choose::has_row(signs.cells(), values, &twin.signs)).collect();
    let tells = |&sign: &Sign| {
        !rivals.is_empty()
            && agrees(&filled, &own.signs, sign)
            && !rivals.iter().any(|rival| agrees(&filled, &rival.signs, sign))
    };
    signs.told_by = Sign::ALL.into_iter().filter(tells).collect();
    // Among rows that a value names, a place would be a guess.
    if let Choice::Several(alike) = choose::choose(&signs, values, false, &seen.candidates)
        && !is_bound
    {
        signs.place = alike
            .iter()
            .position(|each| {
                each.reference == own.reference || (!own.deed.is_empty() && each.deed == own.deed)
            })
            .map(|place| [place + 1, alike.len()]);
    }
    Some(signs)
}

/// Clears the identifying attributes that are of no use in a run.
fn forget(signs: &mut Signs, is_useless: impl Fn(Sign, &str) -> bool) {
    let texts = [&mut signs.id, &mut signs.field, &mut signs.test_id, &mut signs.href];
    for (sign, text) in Sign::IDENTIFYING.into_iter().zip(texts) {
        if is_useless(sign, text) {
            text.clear();
        }
    }
}

/// The cells that a row must have to be this one: those with a value in them, else its first few.
fn row_key(own: &Candidate, templated: &Signs, twins: &[&Candidate], values: &Values) -> Vec<Cell> {
    let mut cells: Vec<Cell> = templated.cells().map(|(text, column)| (text.into(), column.into())).collect();
    // A row's first cell names it, however short.
    if let Some(((first, _), shown)) = cells
        .first_mut()
        .zip(own.signs.row.first())
        .filter(|_| own.is_listed && (own.is_alone || !twins.is_empty()))
    {
        *first = template::of_text(shown, values);
    }
    let is_named_by_value = has_params(&templated.name);
    let is_unique = |key: &[Cell]| {
        let cells = || key.iter().map(|(text, column)| (text.as_str(), column.as_str()));
        !twins.iter().any(|twin| choose::has_row(cells(), values, &twin.signs))
    };
    let bound: Vec<_> = cells.iter().filter(|(text, _)| has_params(text)).cloned().collect();
    let is_in_its_form = !own.is_listed && twins.is_empty() && own.signs.family() != Family::Pressed;
    if (is_named_by_value && twins.is_empty()) || is_in_its_form {
        return Vec::new();
    }
    if !bound.is_empty() && is_unique(&bound) {
        return bound;
    }
    let is_told_by = |sign| {
        !templated.get(sign).is_empty() && !twins.iter().any(|twin| agrees(&own.signs, &twin.signs, sign))
    };
    let is_told_otherwise =
        !own.is_listed && Sign::ALL.into_iter().filter(|sign| *sign != Sign::Classes).any(is_told_by);
    if (twins.is_empty() && !own.is_alone) || is_told_otherwise {
        return Vec::new();
    }
    let key = |count: usize| {
        cells
            .iter()
            .enumerate()
            .filter(|(place, (text, _))| *place < count || has_params(text))
            .map(|(_, cell)| cell.clone())
            .collect::<Vec<_>>()
    };
    let is_enough =
        |key: &Vec<Cell>| key.iter().any(|(text, _)| text.contains(char::is_alphabetic)) && is_unique(key);
    (1..=cells.len())
        .map(key)
        .find(is_enough)
        .unwrap_or_else(|| if own.is_listed && is_unique(&cells) { cells.clone() } else { bound })
}
