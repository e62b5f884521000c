//! Enter takes whichever suggestion is on top. In a recipe nobody sees which that was, so it must be the one that was typed.

use web_sys::Element;
use wu_core::matching::WantedOption;
use wu_core::tools::press::EnterTakes;
use wu_core::{Failure, text};

use super::list::List;
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::field;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::text::phrase;

/// Gives the option to click in place of Enter, if the key would take another than the one that the field names.
pub fn before_enter(call: &Call, field: &Element) -> Option<Element> {
    let typed = field::content(field);
    if call.terms.enter == EnterTakes::Any
        || !is(field, "input[aria-expanded=true]")
        || typed.trim().is_empty()
    {
        return None;
    }
    let list = List::of(call, field);
    let options = list.options(call);
    if options.is_empty() {
        call.when_settled(move |call, _| {
            let field = &list.control;
            let is_as_it_was = node::is_connected(field)
                && is(field, "[aria-expanded=true]")
                && field::content(field) == typed;
            if is_as_it_was && list.options(call).is_empty() && !call.has_sent() {
                let typed = text::quote(&text::cut(&typed, 200));
                return Err(Failure::option_not_found(format_args!(
                    "{typed}. {} offers nothing for it",
                    mention(call, field)
                )));
            }
            Ok(())
        });
        return None;
    }
    let named =
        WantedOption::new(&format!("label:{}", typed.trim()), phrase).exactly(&options)?.element.clone();
    let active = node::root(field).by_id(&attribute_text(field, "aria-activedescendant"));
    let first = options.first().filter(|_| call.terms.enter == EnterTakes::Typed).map(|first| &first.element);
    (named != *active.as_ref().or(first)?).then_some(named)
}
