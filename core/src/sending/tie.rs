//! Looks for what a page's field shows in the write that is held, so that a question says nothing that the write does not.

use serde::{Deserialize, Serialize};

use crate::edit::{PageField, Shows};
use crate::text;
use crate::write::content::{Carrier, is_telling};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tie {
    /// The write carries what the field shows.
    Carried,
    /// The write has this under the field's name.
    Differs(String),
    /// The page has put this into the field since.
    Replaced(Shows),
    /// The write may carry it in a form that cannot be recognised, or not at all.
    Unseen,
}

/// Also gives the places of the `sent` fields that say no more than this one. `is_form` says that the write goes by
/// the names of the page's fields.
pub fn of(field: &PageField, sent: &[(String, String)], is_form: bool) -> (Tie, Vec<usize>) {
    let places = |fits: &dyn Fn(&str, &str) -> bool| -> Vec<usize> {
        (0..sent.len()).filter(|place| fits(&sent[*place].0, &sent[*place].1)).collect()
    };
    let is_own = |value: &str| field.values.iter().any(|own| text::squeeze(own) == text::squeeze(value));
    // A script may put a form's fields into an object, beside members of its own with the same names.
    let nested = places(&|name, value| {
        name.rsplit_once('.').is_some_and(|(_, last)| last == field.name)
            && is_own(value)
            && is_telling(value)
    });
    let named = places(&|name, _| !field.name.is_empty() && name == field.name);
    if !nested.is_empty() && !named.is_empty() && !named.iter().any(|place| is_own(&sent[*place].1)) {
        return (Tie::Carried, nested);
    }
    let values = || named.iter().map(|place| sent[*place].1.as_str());
    let differs = || Tie::Differs(values().collect::<Vec<_>>().join(", "));
    match &field.shows {
        Shows::Ticked(is_ticked) if !named.is_empty() || is_form => {
            let is_on = |value: &str| {
                is_own(value) || value == "true" || (is_own("on") && ["1", "Y", "yes"].contains(&value))
            };
            // Other boxes may have the same name, and a hidden field often stands in for one that is not ticked.
            let own = places(&|name, value| {
                name == field.name && (is_on(value) || ["", "0", "false"].contains(&value))
            });
            match (values().any(is_on) == *is_ticked, named.is_empty()) {
                (true, _) if !field.name.is_empty() => (Tie::Carried, own),
                (_, true) => (Tie::Unseen, own),
                (_, false) => (differs(), named),
            }
        }
        Shows::Ticked(_) => (Tie::Unseen, Vec::new()),
        // A page may go on sending a row that it has marked for removal.
        Shows::TakenAway(_) => {
            let is_sent = |own: &&String| sent.iter().any(|(_, value)| value == *own);
            let mut telling = field.values.iter().filter(|own| is_telling(own)).peekable();
            let is_kept = telling.peek().is_some() && telling.all(|own| is_sent(&own));
            (if is_kept { Tie::Unseen } else { Tie::Carried }, Vec::new())
        }
        // A form sends nothing for a list with no choice.
        _ if is_form && field.is_choice && field.values.is_empty() && named.is_empty() => {
            (Tie::Carried, named)
        }
        shows if !named.is_empty() => {
            let has_all = field
                .values
                .iter()
                .all(|own| values().any(|value| text::squeeze(own) == text::squeeze(value)));
            let is_same = values().all(|value| is_own(value) || value.is_empty()) && has_all;
            let is_as_shown = values().all(|value| shows.text() == Some(value));
            let own = places(&|name, value| name == field.name && is_own(value));
            match () {
                () if is_same || is_as_shown => (Tie::Carried, named),
                // Other fields may have this name, as in each line of a table.
                () if has_all && !own.is_empty() => (Tie::Carried, own),
                () => (differs(), named),
            }
        }
        shows => {
            let same =
                places(&|_, value| !value.is_empty() && (is_own(value) || shows.text() == Some(value)));
            let carrier = Carrier::of(sent.iter().map(|(_, value)| value.as_str()));
            let has_sign = |own: &str| {
                let is_negative = own.parse::<f64>().is_ok_and(|number| number < 0.0);
                !is_negative
                    || sent
                        .iter()
                        .any(|(_, value)| value.contains(own.trim_end_matches('0').trim_end_matches('.')))
            };
            let is_within =
                field.values.iter().any(|own| is_telling(own) && carrier.carries_whole(own) && has_sign(own));
            // A small number may stand in another field by chance, which must then still be shown.
            let told = same.iter().copied().filter(|place| is_telling(&sent[*place].1)).take(1).collect();
            (if same.is_empty() && !is_within { Tie::Unseen } else { Tie::Carried }, told)
        }
    }
}
