//! Follows what a press does to fields other than its own target: a stepper's, a picker's, a list's, or a whole row of them.

use web_sys::Element;
use wu_core::wire::document::FromDocument;

use super::edits::{self, MOST_EDITED, own_value, shows};
use super::removed_row::{self, PRESSABLE};
use crate::aria::describe::caption;
use crate::dom::form::form_of;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::{layout, tree};
use crate::page::Page;
use crate::state::fields::{DrawnList, EditedField};

const SUBMIT: &str = "form button:not([type=button]),[type=submit],[type=reset]";
const UNDER_BUTTON: &str = "input:not([type=radio]),select,textarea";
const LIST: &str = "[role=combobox]:not(select),[aria-haspopup=listbox]";

/// Notes what the press may change. A field that was edited before is left out, since a question tells what the page has made of that.
pub fn watch_around(page: &Page, pressed: &Element) {
    removed_row::note_press(page, pressed);
    if shows(pressed).is_some() {
        return;
    }
    let button = tree::closest(pressed, PRESSABLE);
    button.as_ref().and_then(|button| removed_row::watch(page, button));
    if tree::closest(pressed, SUBMIT).is_some() {
        return;
    }
    let last = page.last_target.borrow().clone();
    if let Some(option) = tree::closest(pressed, "[role=option]")
        && let Some(control) = open_list(last.as_ref())
    {
        edits::watch(page, &control);
        note_list(page, &control, caption(&option));
    }
    let opener = last.filter(|last| is(last, "input[readonly]"));
    let of_form =
        button.as_ref().and_then(form_of).map(|form| node::select_in(&form, UNDER_BUTTON).first(MOST_EDITED));
    let is_unedited = |field: &Element| page.edited.borrow().iter().all(|edited| edited.element != *field);
    let fields = of_form.into_iter().flatten().chain(opener).filter(layout::is_rendered).filter(is_unedited);
    fields.for_each(|field| edits::watch(page, &field));
}

/// The control of the list that is open, if it has the focus or was acted on last.
fn open_list(last: Option<&Element>) -> Option<Element> {
    let near = tree::active_element().into_iter().chain(last.cloned());
    near.filter_map(|near| tree::closest(&near, LIST)).find(|control| is(control, "[aria-expanded=true]"))
}

/// Enter or Tab may take the option that an open list marks, or else the one that was searched for.
pub fn watch_key(page: &Page, field: &Element) {
    if is(field, "input[role=combobox][aria-expanded=true]") {
        let active = node::root(field).by_id(&attribute_text(field, "aria-activedescendant"));
        let option = active.as_ref().map_or_else(|| own_value(field), caption);
        if !option.is_empty() {
            note_list(page, field, option);
        }
    }
}

fn note_list(page: &Page, control: &Element, option: String) {
    page.pressed.borrow_mut().option =
        Some((DrawnList { own: None, ..DrawnList::before_choice(control) }, option));
}

/// Comes before the watched fields are told of.
pub fn conclude(page: &Page) {
    removed_row::unwatch_fields(page);
    tell_choice(page);
}

/// Comes when the page has settled.
pub fn end(page: &Page, has_sent: bool) {
    page.pressed.borrow_mut().option = None;
    removed_row::tell(page, has_sent);
}

/// Tells of the option that was pressed, where its list's control does not show it by itself.
fn tell_choice(page: &Page) {
    let drawn = |(list, option): &(DrawnList, String)| {
        list.drawn_choice(option).filter(|_| shows(&list.control).is_none_or(|own| own.is_empty()))
    };
    let choice = page.pressed.borrow().option.as_ref().and_then(drawn);
    if let Some(choice) = choice
        && let Some((list, _)) = page.pressed.borrow_mut().option.take()
    {
        // What was typed into it was only a search.
        let is_search = |edited: &mut EditedField| {
            edited.element == list.control && edited.drawn.is_none() && is(&list.control, "input")
        };
        for search in page.edited.borrow_mut().extract_if(.., is_search) {
            page.link.send(&FromDocument::Undone { reference: search.reference });
        }
        list.tell_choice(page, &[choice]);
    }
}
