//! A list of suggestions that is not marked for screen readers is known by the lines of text that go as a key takes one.

use web_sys::Element;
use wu_core::matching::Fit;
use wu_core::tools::press::EnterTakes;
use wu_core::{Failure, suggestion, text};

use super::page_lines::{page_lines, without};
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::field;
use crate::dom::node::{self, is};
use crate::dom::text::phrase;

/// Has the call fail if its key takes a suggestion that the row's text does not name.
pub fn watch(call: &Call, field: &Element, typed: &str) {
    if !is(field, "input:not([type=password])") {
        return;
    }
    let (field, typed, before) = (field.clone(), typed.to_owned(), page_lines());
    call.when_settled(move |call, _| ensure_none_other(call, &field, &typed, &before));
}

/// `before` are the lines that the page showed before the key.
pub fn ensure_none_other(
    call: &Call,
    field: &Element,
    typed: &str,
    before: &[String],
) -> Result<(), Failure> {
    if !node::is_connected(field) {
        return Ok(());
    }
    let (words, shown, after) = (phrase(typed), phrase(&field::content(field)), page_lines());
    let gone: Vec<_> = without(before.to_vec(), &after).iter().map(|line| phrase(line)).collect();
    // A key that searches may take lines of any kind away.
    let only_picks = call.terms.enter == EnterTakes::Typed;
    let exact_gone = gone.iter().filter(|line| line.lower_case == words.lower_case).count();
    let offered: Vec<_> = gone.iter().filter(|line| words.fit(line).is_some()).collect();
    let is_wrong = if shown.text.is_empty() {
        // The field has handed on what it took, as to a list of chosen items, where a line may stand just as it was offered.
        let fits = |lines: &[String]| -> Vec<_> {
            lines.iter().filter_map(|line| words.whole_fit(&phrase(line))).collect()
        };
        // A line that stood elsewhere all along is no sign of the choice.
        match fits(&after).into_iter().filter(|fit| exact_gone == 0 || *fit == Fit::Part).max() {
            Some(best) => !offered.is_empty() && best == Fit::Part && fits(before).len() > 1,
            None => {
                !offered.is_empty()
                    || (only_picks && before.iter().any(|line| words.fit(&phrase(line)).is_some()))
            }
        }
    } else if gone.iter().any(|line| suggestion::may_come_from(&shown, line)) {
        suggestion::has_taken_another(&words, &shown, &Vec::from_iter(&gone))
    } else {
        // A text that comes from no line is the page's own spelling of a number, or the code of a name that was offered.
        let is_code =
            only_picks && words.text.contains(char::is_alphabetic) && suggestion::is_unlike(&words, &shown);
        is_code && (offered.len() > 1 || offered.iter().any(|line| words.whole_fit(line).is_none()))
    };
    if is_wrong || (only_picks && exact_gone > 1) {
        let typed = text::quote(&text::cut(&words.text, 200));
        let field = mention(call, field);
        return Err(Failure::option_not_found(format_args!(
            "{typed}. {field} may have taken another suggestion"
        )));
    }
    Ok(())
}
