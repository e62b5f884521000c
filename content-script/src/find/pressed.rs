//! Follows what a press does to fields other than its own target: a stepper's, a picker's, a list's, or a whole row of them.

use web_sys::Element;
use wu_core::edit::{Edit, PageField, Shows};
use wu_core::wire::document::FromDocument;

use super::edits::{self, MOST_EDITED, own_value, shows};
use super::field_errors::{self, FIELD};
use crate::aria::describe::caption;
use crate::aria::named;
use crate::dom::form::form_of;
use crate::dom::node::{self, is};
use crate::dom::{layout, tree};
use crate::page::Page;
use crate::state::fields::{DrawnList, PressedRow};

const SUBMIT: &str = "form button:not([type=button]),[type=submit],[type=reset]";
const PRESSABLE: &str = "button,a,[type=button],[role=button]";
const UNDER_BUTTON: &str = "input:not([type=radio]),select,textarea";
const LIST: &str = "[role=combobox]:not(select),[aria-haspopup=listbox]";
const MOST_ROWS: usize = 200;

/// Notes what the press may change. A field that was edited before is left out, since a question tells what the page has made of that.
pub fn watch_around(page: &Page, pressed: &Element) {
    if shows(pressed).is_some() {
        return;
    }
    let button = tree::closest(pressed, PRESSABLE);
    if let Some(row) = button.as_ref().and_then(|button| row_of(page, button)) {
        page.pressed.borrow_mut().row = Some(row);
    }
    if tree::closest(pressed, SUBMIT).is_some() {
        return;
    }
    let last = page.last_target.borrow().clone();
    if let Some(option) = tree::closest(pressed, "[role=option]") {
        open_list(last.as_ref()).into_iter().for_each(|control| watch_list(page, &control, &option));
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

fn watch_list(page: &Page, control: &Element, option: &Element) {
    edits::watch(page, control);
    let list = DrawnList { own: None, ..DrawnList::before_choice(control) };
    page.pressed.borrow_mut().option = Some((list, caption(option)));
}

/// Comes before the watched fields are told of. A page may draw the rows that follow a removed one into its fields, which
/// changes none of them.
pub fn conclude(page: &Page) {
    let pressed = page.pressed.borrow();
    for row in
        pressed.row.iter().filter(|row| is_gone(row)).chain(pressed.removed.iter().filter(|row| is_back(row)))
    {
        page.watched.borrow_mut().retain(|watched| !tree::contains(&row.list, &watched.element));
    }
    drop(pressed);
    tell_choice(page);
}

/// Tells of the option that was pressed, where its list's control does not show it by itself.
fn tell_choice(page: &Page) {
    let is_drawn = |(list, choice): &mut (DrawnList, String)| {
        shows(&list.control).is_none_or(|own| own.is_empty()) && list.has_drawn(choice)
    };
    let chosen = page.pressed.borrow_mut().option.take_if(is_drawn);
    if let Some((list, choice)) = chosen {
        // What was typed into it was only a search.
        if is(&list.control, "input")
            && page
                .edited
                .borrow()
                .iter()
                .any(|edited| edited.element == list.control && edited.drawn.is_none())
        {
            page.link.send(&FromDocument::Undone { reference: page.refs.of(&list.control) });
        }
        list.tell_choice(page, &[choice]);
    }
}

/// The nearest element around the button that has fields, if it is one of a list's rows.
fn row_of(page: &Page, button: &Element) -> Option<PressedRow> {
    let row = tree::ancestors(button).find(|outer| fields_of(outer).next().is_some())?;
    let row = tree::closest(&row, named::ROW).filter(|_| is(&row, "td,td *")).unwrap_or(row);
    let list = tree::parent(&row).filter(|_| !is(&row, "form,dialog,[role=dialog]"))?;
    let all: Vec<_> = tree::children(&list).filter(layout::is_rendered).take(MOST_ROWS).collect();
    let names = |row: &Element| Vec::from_iter(fields_of(row).map(|field| field_errors::name_of(&field)));
    let own = names(&row);
    if !is(&row, "tr,li,[role=row]") && !all.iter().any(|other| *other != row && names(other) == own) {
        return None;
    }
    let texts = fields_of(&row).filter_map(|field| Some(shows(&field)?.told(usize::MAX).text()?.to_owned()));
    let texts: Vec<_> = texts.filter(|text| !text.trim().is_empty()).collect();
    let label = named::of(button).within.filter(|words| {
        row.text_content().is_some_and(|text| text.contains(words.split(' ').next().unwrap_or(words)))
    });
    let field = PageField {
        label: label.or(texts.first().cloned())?,
        shows: Shows::Removed,
        values: texts.clone(),
        ..PageField::default()
    };
    let mut pressed = page.pressed.borrow_mut();
    pressed.count += 1;
    let reference = format!("{}-{}", page.refs.of(&list), pressed.count);
    let removal = Edit { reference, path: edits::path(), was: Shows::Text(texts.join(" · ")), field };
    Some(PressedRow {
        rows: rows_of(&list),
        place: all.iter().position(|other| *other == row)?,
        list,
        removal,
    })
}

fn fields_of(row: &Element) -> impl Iterator<Item = Element> {
    node::select_in(row, FIELD).first(MOST_EDITED).filter(layout::is_rendered)
}

fn rows_of(list: &Element) -> Vec<Vec<String>> {
    let rows = tree::children(list).filter(layout::is_rendered).take(MOST_ROWS);
    rows.map(|row| fields_of(&row).map(|field| own_value(&field)).collect()).collect()
}

/// Tells of the pressed row if its list now lacks just that, and of a removed one that is back. After a write, a row that
/// goes has been removed on the server, and is no change that a later save makes.
pub fn tell_rows(page: &Page, has_sent: bool) {
    let mut pressed = page.pressed.borrow_mut();
    pressed.option = None;
    for row in pressed.removed.extract_if(.., |row| is_back(row)) {
        page.link.send(&FromDocument::Undone { reference: row.removal.reference });
    }
    pressed.removed.retain(|row| node::is_connected(&row.list));
    if has_sent {
        pressed.row = None;
    } else if let Some(row) = pressed.row.take_if(|row| is_gone(row)) {
        page.link.send(&FromDocument::Edited(row.removal.clone()));
        pressed.removed.push(row);
    }
}

fn is_gone(PressedRow { list, rows, place, .. }: &PressedRow) -> bool {
    let rest = rows.iter().enumerate().filter(|(other, _)| other != place).map(|(_, row)| row);
    *place < rows.len() && layout::is_rendered(list) && rows_of(list).iter().eq(rest)
}

fn is_back(PressedRow { list, rows, place, .. }: &PressedRow) -> bool {
    let count = |all: &[Vec<String>]| all.iter().filter(|row| Some(*row) == rows.get(*place)).count();
    count(&rows_of(list)) >= count(rows)
}
