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
    let has_twins = call.terms.enter == EnterTakes::Typed
        && gone.iter().filter(|line| line.lower_case == words.lower_case).count() > 1;
    let is_wrong = if shown.text.is_empty() {
        // The field has handed on what it took, as to a list of chosen items.
        let fits = |lines: &[String]| -> Vec<_> {
            lines.iter().filter_map(|line| words.whole_fit(&phrase(line))).collect()
        };
        gone.iter().any(|line| words.fit(line).is_some())
            && fits(&after).into_iter().max().is_none_or(|best| best == Fit::Part && fits(before).len() > 1)
    } else {
        // A text that comes from no line is the page's own spelling of what was typed.
        gone.iter().any(|line| suggestion::may_come_from(&shown, line))
            && suggestion::has_taken_another(&words, &shown, &Vec::from_iter(&gone))
    };
    if is_wrong || has_twins {
        let typed = text::quote(&text::cut(&words.text, 200));
        let field = mention(call, field);
        return Err(Failure::option_not_found(format_args!(
            "{typed}. {field} may have taken another suggestion"
        )));
    }
    Ok(())
}
