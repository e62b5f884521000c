//! Finds the edits that a write does not have, because the page has put something else under their fields' names.
//!
//! A late refresh of a form does that. A choice is sent as an id, so looking for its words in the write cannot tell.

use super::content::{Carrier, words};
use super::edits::means_the_same;
use crate::edit::{Edit, Shows};
use crate::text::squeeze;

const NOTHING: [&str; 4] = ["", "0", "false", "null"];

/// The labels of their fields. `is_form` says that the write spells values as the page's fields do.
pub fn labels(edits: &[Edit], sent: &[(String, String)], is_form: bool) -> Vec<String> {
    let is_last_of_name =
        |place: usize| edits[place + 1..].iter().all(|later| later.field.name != edits[place].field.name);
    let lost =
        (0..edits.len()).filter(|place| is_last_of_name(*place) && is_lost(&edits[*place], sent, is_form));
    lost.map(|place| edits[place].field.label.clone()).collect()
}

fn is_lost(Edit { was, field, .. }: &Edit, sent: &[(String, String)], is_form: bool) -> bool {
    let named: Vec<_> =
        sent.iter().filter(|(name, _)| *name == field.name).map(|(_, value)| value.as_str()).collect();
    if field.name.is_empty() || named.is_empty() {
        return false;
    }
    let is_nothing = named.iter().all(|value| NOTHING.contains(value));
    // A field may be reset because it has handed its value on, as to a new line of an order.
    let is_handed_on = || {
        let all = Carrier::of(sent.iter().map(|(_, value)| value.as_str()));
        field.values.iter().all(|own| !own.trim().is_empty() && all.carries(own))
    };
    // An id or a tick may stand anywhere by chance, so it must be under a name like its own.
    let noun = words(&field.name).into_iter().rfind(|word| word != "id" && word.parse::<u32>().is_err());
    let of_kin = || {
        let is_kin = |name: &str| noun.as_ref().is_some_and(|noun| name.to_lowercase().contains(noun));
        sent.iter().filter(move |(name, _)| *name != field.name && is_kin(name)).map(|(_, value)| value)
    };
    match &field.shows {
        Shows::Ticked(_) if of_kin().next().is_some() => false,
        Shows::Ticked(true) => is_nothing,
        Shows::Ticked(false) => named.iter().any(|value| *value == "true" || field.values == [*value]),
        // A page may respell a text in any way, so only its old one is a sign.
        Shows::Text(now) if field.values == [now.as_str()] => {
            let is_back =
                |old: &str| !old.is_empty() && named.iter().all(|value| squeeze(value) == squeeze(old));
            was.text().is_some_and(is_back) && !means_the_same(&field.shows, was) && !is_handed_on()
        }
        Shows::Text(_) if is_nothing => {
            is_form && field.values.iter().any(|own| !NOTHING.contains(&own.as_str())) && !is_handed_on()
        }
        Shows::Text(shown) => {
            let own_field = Carrier::of(named.iter().copied());
            let is_missing = |own: &String| own.is_empty() || !own_field.carries(own);
            is_form
                && field.values.iter().any(is_missing)
                && named != [shown]
                && !of_kin().any(|value| field.values.contains(value))
        }
        Shows::Secret | Shows::Unknown => false,
    }
}
