//! Judges whether a pick took effect. What the call itself typed or hovered is no evidence.

use super::list::List;
use crate::dom::layout::is_visible;
use crate::dom::node::is;
use crate::find::text::{Needle, is_shown};
use crate::input::native_select::Choice;
use crate::page::Page;

pub const SELECTED: &str = "[aria-selected=true],[aria-checked=true]";

#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Chosen,
    /// The control has no way to show it, as with a menu of commands.
    Unseen,
    NotChosen,
}

pub struct BeforePick {
    /// What the control showed before the call, and after the call's own typing.
    at_first: String,
    at_click: String,
    was_selected: bool,
    markup: String,
}

impl BeforePick {
    pub fn note(list: &List, choice: &Choice, at_first: String) -> Self {
        Self {
            at_first,
            at_click: list.shown(),
            was_selected: is(&choice.element, SELECTED),
            markup: choice.element.outer_html(),
        }
    }

    pub fn evidence(&self, page: &Page, list: &List, choice: &Choice) -> Evidence {
        let (shown, label) = (list.shown(), Needle::new(&choice.label.text));
        let has_label = |text: &str| label.fit(text).is_some();
        let is_open = list.is_open(page) && is_visible(&choice.element);
        let has_typed = self.at_click != self.at_first;
        let is_chosen = (is(&choice.element, SELECTED) && !self.was_selected)
            || if list.is_always_open() {
                !choice.element.is_connected() || choice.element.outer_html() != self.markup
            } else if shown == self.at_click {
                // Nothing changed, which is right if the option was the value already.
                !is_open && has_label(&shown) && has_label(&self.at_first)
            } else {
                has_label(&shown) || (!has_typed && !shown.is_empty())
            };
        let may_be_chosen = || {
            !list.control.is_connected()
                || has_label(&shown)
                || (shown != self.at_click && shown != self.at_first && !shown.is_empty())
                || (is_open && (list.was_open || self.was_selected))
                || (!is_open && is_shown(page, &choice.label.text))
                || is(&list.control, "[aria-haspopup=menu],[aria-haspopup=true]")
        };
        match () {
            () if is_chosen => Evidence::Chosen,
            () if may_be_chosen() => Evidence::Unseen,
            () => Evidence::NotChosen,
        }
    }
}
