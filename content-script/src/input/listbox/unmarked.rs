//! A list of suggestions that is not marked for screen readers is known by the lines of text that go as a key takes one.

use web_sys::Element;
use wu_core::matching::Fit;
use wu_core::tools::press::EnterTakes;
use wu_core::{Failure, suggestion, text};

use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::node::{self, is};
use crate::dom::text::{inner_text, phrase};
use crate::dom::{field, root};

/// Has the call fail if its key takes a suggestion that the row's text does not name.
pub fn watch(call: &Call, field: &Element, typed: &str) {
    if !is(field, "input:not([type=password])") {
        return;
    }
    let (field, words, before) = (field.clone(), phrase(typed), page_lines());
    call.when_settled(move |call, _| {
        if !node::is_connected(&field) {
            return Ok(());
        }
        let (shown, after) = (phrase(&field::content(&field)), page_lines());
        let gone: Vec<_> = without(before.clone(), &after).iter().map(|line| phrase(line)).collect();
        // A key that searches may take lines of any kind away.
        let has_twins = call.terms.enter == EnterTakes::Typed
            && gone.iter().filter(|line| line.lower_case == words.lower_case).count() > 1;
        let is_wrong = if shown.text.is_empty() {
            // The field has handed on what it took, as to a list of chosen items.
            let fits = |lines: &[String]| -> Vec<_> {
                lines.iter().filter_map(|line| words.whole_fit(&phrase(line))).collect()
            };
            gone.iter().any(|line| words.fit(line).is_some())
                && fits(&after)
                    .into_iter()
                    .max()
                    .is_none_or(|best| best == Fit::Part && fits(&before).len() > 1)
        } else {
            // A text that comes from no line is the page's own spelling of what was typed.
            gone.iter().any(|line| suggestion::may_come_from(&shown, line))
                && suggestion::has_taken_another(&words, &shown, &Vec::from_iter(&gone))
        };
        if is_wrong || has_twins {
            let typed = text::quote(&text::cut(&words.text, 200));
            let field = mention(call, &field);
            return Err(Failure::option_not_found(format_args!(
                "{typed}. {field} may have taken another suggestion"
            )));
        }
        Ok(())
    });
}

/// The page's lines in sorted order, apart from those that only repeat a suggestion for a screen reader.
fn page_lines() -> Vec<String> {
    let lines = |text: String| {
        let mut lines: Vec<_> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
        lines.sort_unstable();
        lines
    };
    let Some(body) = root::body() else { return Vec::new() };
    let spoken = node::select_in(&body, "[aria-live],[role=status]").iter();
    without(lines(inner_text(&body)), &lines(spoken.map(|region| inner_text(&region) + "\n").collect()))
}

/// Takes one line out of `lines` for each of `others`. Both are sorted.
fn without(mut lines: Vec<String>, others: &[String]) -> Vec<String> {
    let mut others = others.iter().peekable();
    lines.retain(|line| {
        while others.next_if(|other| *other < line).is_some() {}
        others.next_if(|other| *other == line).is_none()
    });
    lines
}
