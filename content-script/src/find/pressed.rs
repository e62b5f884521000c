//! Follows what a press does to fields other than its own target: a stepper's, a picker's, a list's, or a whole row of them.

use web_sys::Element;
use wu_core::wire::document::FromDocument;

use super::edits::{self, MOST_EDITED, shows};
use super::removed_row::{self, PRESSABLE};
use crate::aria::describe::caption;
use crate::dom::form::form_of;
use crate::dom::node::{self, is};
use crate::dom::{layout, tree};
use crate::page::Page;
use crate::state::fields::{DrawnList, EditedField};

const SUBMIT: &str = "form button:not([type=button]),[type=submit],[type=reset]";
const UNDER_BUTTON: &str = "input:not([type=radio]),select,textarea";
const LIST: &str = "[role=combobox]:not(select),[aria-haspopup=listbox]";

/// Notes what the press may change. A field that was edited before is left out, since a question tells what the page has made of that.
pub fn watch_around(page: &Page, pressed: &Element) {
    if shows(pressed).is_some() {
        if is(pressed, "input[role=combobox]") {
            note_list(page, pressed, None);
        }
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
        note_list(page, &control, Some(caption(&option)));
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

fn note_list(page: &Page, control: &Element, option: Option<String>) {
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
    // What was typed into it was only a search.
    let is_search = |edited: &EditedField, list: &DrawnList| {
        edited.element == list.control && edited.drawn.is_none() && is(&list.control, "input")
    };
    let drawn = |(list, option): &(DrawnList, Option<String>)| {
        let searched = || {
            let edited = page.edited.borrow();
            let search = edited.iter().find(|edited| is_search(edited, list) && !edited.last.is_empty())?;
            search.last.text().map(String::from)
        };
        let option = option.clone().or_else(searched)?;
        list.drawn_choice(&option).filter(|_| shows(&list.control).is_none_or(|own| own.is_empty()))
    };
    let choice = page.pressed.borrow().option.as_ref().and_then(drawn);
    if let Some(choice) = choice
        && let Some((list, _)) = page.pressed.borrow_mut().option.take()
    {
        for search in page.edited.borrow_mut().extract_if(.., |edited| is_search(edited, &list)) {
            page.link.send(&FromDocument::Undone { reference: search.reference });
        }
        list.tell_choice(page, &[choice]);
    }
}
