//! Enter takes whichever suggestion is on top. In a recipe nobody sees which that was, so it must be the one that was typed.

use web_sys::Element;
use wu_core::matching::{BY_LABEL, Fit, WantedOption};
use wu_core::tools::press::EnterTakes;
use wu_core::{Failure, text};

use super::list::List;
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::field;
use crate::dom::form::form_of;
use crate::dom::layout::is_visible;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::text::{inner_text, phrase};
use crate::dom::tree::closest;
use crate::input::native_select::Choice;

/// Gives the option to click in place of Enter, if the key might take another than the one that the field names. It fails if
/// the key would take one, and the field names none.
pub fn before_enter(call: &Call, field: &Element) -> Result<Option<Element>, Failure> {
    let typed = field::content(field).trim().to_owned();
    if call.terms.enter == EnterTakes::Any || !has_open_list(field) || typed.is_empty() {
        return Ok(None);
    }
    let list = List::of(call, field);
    let options = list.options(call);
    let active = node::root(field).by_id(&attribute_text(field, "aria-activedescendant"));
    let only_picks = call.terms.enter == EnterTakes::Typed;
    // A list's own search box has no use for its text. Another field may take that as it is, as a new tag.
    let takes_one = active.is_some()
        || call.terms.enter == EnterTakes::TypedRecord
        || (only_picks && is(field, "[role=searchbox],[type=search]"));
    let named = match WantedOption::new(&format!("{BY_LABEL}{typed}"), phrase).exactly(&options) {
        Some(exact)
            if (takes_one || only_picks)
                && options.iter().filter(|other| other.label == exact.label).count() > 1 =>
        {
            return Err(Failure::ambiguous(format_args!(
                "several suggestions are {}",
                text::quote(&text::cut(&typed, 200))
            )));
        }
        Some(exact) => exact,
        None if takes_one && !options.is_empty() => only_holder(&typed, &options)?,
        None => {
            call.when_settled(move |call, _| check_taken(call, &list, &typed, &options));
            return Ok(None);
        }
    };
    Ok((active.as_ref() != Some(&named.element) && (takes_one || only_picks)).then(|| named.element.clone()))
}

/// The search box inside a list's popup names the list, and leaves it to the list's button to say that it is open.
fn has_open_list(field: &Element) -> bool {
    let list = || node::root(field).by_id(&attribute_text(field, "aria-controls"));
    is(field, "input[aria-expanded=true]")
        || (is(field, "input:not([aria-expanded])")
            && list().is_some_and(|list| is(&list, "[role=listbox],[role=tree]") && is_visible(&list)))
}

/// An option may say more than its name, such as an address.
fn only_holder<'a>(typed: &str, options: &'a [Choice]) -> Result<&'a Choice, Failure> {
    let words = phrase(typed);
    let mut holders = options.iter().filter(|option| words.whole_fit(&option.label).is_some());
    holders
        .next()
        .filter(|_| holders.next().is_none())
        .ok_or_else(|| WantedOption::new(typed, phrase).not_found(options))
}

/// Fails if Enter did nothing for want of an option, or took one of `offered` that the text did not name.
fn check_taken(call: &Call, list: &List, typed: &str, offered: &[Choice]) -> Result<(), Failure> {
    let field = &list.control;
    let shown = phrase(&field::content(field));
    let words = phrase(typed);
    let is_wrong = if shown.text.is_empty() {
        // The field has handed on what it took, as to a list of chosen items.
        let around = form_of(field).or_else(|| closest(field, "body"));
        call.terms.enter == EnterTakes::Typed
            && !offered.is_empty()
            && around.is_some_and(|around| words.whole_fit(&phrase(&inner_text(&around))).is_none())
    } else {
        // The field may get only an option's name, without its detail.
        words.fit(&shown) <= Some(Fit::Part)
            && offered.iter().any(|option| shown.whole_fit(&option.label).is_some())
            && (words.whole_fit(&shown).is_none()
                || shown.whole_fit(&only_holder(typed, offered)?.label).is_none())
    };
    if is_wrong {
        return Err(WantedOption::new(typed, phrase).not_found(offered));
    }
    let is_as_it_was = node::is_connected(field) && has_open_list(field) && shown == words;
    if is_as_it_was && offered.is_empty() && list.options(call).is_empty() && !call.has_sent() {
        let typed = text::quote(&text::cut(typed, 200));
        return Err(Failure::option_not_found(format_args!(
            "{typed}. {} offers nothing for it",
            mention(call, field)
        )));
    }
    Ok(())
}
