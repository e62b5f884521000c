//! Follows the fields that a call acts on, and tells the worker what became of each, in the page's own words.

use std::cell::LazyCell;

use web_sys::Element;
use webext::js;
use wu_core::edit::{Edit, PageField, Shows};
use wu_core::text::{cut, squeeze};
use wu_core::wire::document::FromDocument;

use super::field_label::{self, label_of, radios};
use super::{field_errors, typing_target};
use crate::aria::describe::caption;
use crate::aria::value;
use crate::dom::control::labelled_control;
use crate::dom::facts::Facts;
use crate::dom::field::{self, FieldKind};
use crate::dom::node::{self, attribute_text, is};
use crate::dom::secret::is_secret;
use crate::dom::text::inner_text;
use crate::dom::{editor, layout, query, tree};
use crate::page::Page;
use crate::state::fields::{DrawnChoice, EditedField, WatchedField};

const BOX: &str = "input[type=checkbox],[role=checkbox],[role=switch],[role=radio]";
pub const UNTICKED: &str = "[type=checkbox][checked]:not(:checked)";
const DRAWN_RADIOS: &str = "[role=radiogroup]:not(:has(input[type=radio]))";
const BUTTON: &str = "input:is([type=submit],[type=button],[type=reset],[type=image],[type=hidden])";
const DIALOG: &str = "dialog,[role=dialog]";
const TEXT_CHARS: usize = 100_000;
/// It follows a field's ref, to name the text that is typed beside its choice.
pub(super) const BESIDE_CHOICE: &str = "-text";
pub(super) const MOST_EDITED: usize = 200;

/// Notes what the field that `element` stands for shows, before a tool changes it.
pub fn watch(page: &Page, element: &Element) {
    let label = tree::closest(element, "label").filter(|_| shows(element).is_none());
    let control = label.and_then(|label| labelled_control(&label)).unwrap_or_else(|| element.clone());
    // A group of radio buttons is one field.
    let group = is(&control, "[role=radio]").then(|| tree::closest(&control, DRAWN_RADIOS)).flatten();
    let control = group.unwrap_or(control);
    let is_watched = page.watched.borrow().iter().any(|other| other.element == control);
    if let Some(was) = shows(&control).filter(|_| !is_watched) {
        // The change may make the page draw its form anew, and a field that has been removed has no label.
        let label = label_of(&control);
        let secret = secret_of(&control, &was);
        page.watched.borrow_mut().push(WatchedField { element: control, label, was, secret });
    }
}

/// Tells of a field that is set, since a save must have it so even where that changes nothing.
pub fn tell_setting(page: &Page, field: &Element) {
    if let Some(shows) =
        is(field, "[name]").then(|| shows(field)).flatten().filter(|shows| !shows.is_secret())
    {
        let (reference, field) = (page.refs.of(field), described(field, label_of(field), shows));
        page.link.send(&FromDocument::Setting { reference, field });
    }
}

/// An editor may draw a field anew as it is typed in, as when an empty paragraph gets its first letter.
pub fn note_redrawn(page: &Page, old: &Element, new: &Element) {
    let mut watched = page.watched.borrow_mut();
    if let Some(own) = watched.iter_mut().find(|own| own.element == *old && !node::is_connected(old)) {
        (own.element, own.label) = (new.clone(), label_of(new));
    }
}

/// Tells of a text whose lines an editor has made into blocks of their own. `block` is the one that is watched.
pub fn tell_spread(page: &Page, block: &Element, text: &str) {
    let place = page.watched.borrow().iter().position(|own| own.element == *block);
    if let Some(WatchedField { label, was, .. }) = place.map(|place| page.watched.borrow_mut().remove(place))
    {
        tell_edit(page, block, was, described(block, label, Shows::Text(cut(text, TEXT_CHARS).into())), None);
        page.edited.borrow_mut().last_mut().into_iter().for_each(|edited| edited.is_spread = true);
    }
}

pub(super) fn has_all(text: &str, labels: &[String]) -> bool {
    labels.iter().all(|label| text.contains(label))
}

/// What the page has put in the place of the last edit, if it has.
pub fn written_over(edited: &EditedField) -> Option<Shows> {
    match &edited.drawn {
        None => shows(&edited.element).filter(|now| *now != edited.last && !edited.is_spread),
        Some(DrawnChoice { shown_in: Some(outer), labels, .. }) => {
            let text = squeeze(&inner_text(outer));
            (layout::is_rendered(outer) && !has_all(&text, labels)).then_some(Shows::Text(text))
        }
        Some(DrawnChoice { own, labels, .. }) => shows(&edited.element).filter(|now| {
            let is_chosen = |shows: &Shows| shows.text().is_some_and(|text| has_all(text, labels));
            own.as_ref().is_some_and(is_chosen) && !is_chosen(now)
        }),
    }
}

/// Tells of the watched fields that have changed since they were last told of.
pub fn tell(page: &Page) {
    for WatchedField { element, label, was, secret } in page.watched.borrow_mut().iter_mut() {
        let Some(now) = shows(element).filter(|now| now != was || secret_of(element, now) != *secret) else {
            continue;
        };
        *secret = secret_of(element, &now);
        tell_edit(
            page,
            element,
            std::mem::replace(was, now.clone()),
            described(element, label.clone(), now),
            None,
        );
    }
}

fn fingerprint_of(dialog: &Element) -> u32 {
    let fields = node::select_in(dialog, "input,select,textarea").first(MOST_EDITED);
    let held: Vec<_> =
        fields.map(|field| format!("{} {}", own_value(&field), is(&field, ":checked"))).collect();
    wu_core::text::fingerprint(&[&held.join("\n"), &node::text_content(dialog)])
}

fn secret_of(field: &Element, shows: &Shows) -> Option<String> {
    shows.is_secret().then(|| own_value(field))
}

/// Tells of the edits that the page has taken back since, as Reset and a dialog's Cancel do. A typed text may leave its field
/// and still be sent, as a tag is, so there it only counts that its dialog was closed and then filled anew.
pub fn tell_undone(page: &Page) {
    let in_dialogs = LazyCell::new(|| fields_in_dialogs(page));
    page.edited.borrow_mut().retain_mut(|edited| {
        edited.overwritten_with = written_over(edited);
        let (field, is_there) = (&edited.element, node::is_connected(&edited.element));
        let is_reset = is_there
            && FieldKind::of(field).is_none()
            && edited.first != edited.last
            && shows(field).as_ref() == Some(&edited.first);
        let mut is_refilled = false;
        if let Some(own) = &edited.dialog {
            // Many pages make a dialog anew each time.
            let twin = (!node::is_connected(own))
                .then(|| in_dialogs.iter().find(|twin| twin.label == edited.label))
                .flatten();
            let open = twin.map(|twin| &twin.dialog).or(Some(own).filter(|own| layout::is_rendered(own)));
            let holds =
                (open.is_none() || edited.closed_with.is_some()).then(|| fingerprint_of(open.unwrap_or(own)));
            is_refilled = (edited.closed_with.is_some() && holds != edited.closed_with)
                || twin.is_some_and(|twin| shows(&twin.field).is_some_and(|now| now != edited.last));
            edited.closed_with = holds.filter(|_| open.is_none());
        }
        if is_reset || is_refilled {
            page.link.send(&FromDocument::Undone { reference: edited.reference.clone() });
        }
        let has_lost_dialog = edited.dialog.as_ref().is_some_and(|dialog| !node::is_connected(dialog));
        !is_reset && !is_refilled && (is_there || has_lost_dialog)
    });
}

struct InDialog {
    label: String,
    field: Element,
    dialog: Element,
}

/// The fields of the dialogs that are open.
fn fields_in_dialogs(page: &Page) -> Vec<InDialog> {
    let open = query::all(&page.shadow_roots, DIALOG).into_iter().filter(layout::is_rendered);
    let labelled = |dialog: Element| {
        let fields = node::select_in(&dialog, field_errors::FIELD).first(MOST_EDITED);
        fields.map(move |field| InDialog { label: label_of(&field), field, dialog: dialog.clone() })
    };
    open.flat_map(labelled).collect()
}

/// The same, after which the page may reset or remove them.
pub fn conclude(page: &Page) {
    tell(page);
    page.watched.take();
}

pub(super) fn tell_edit(
    page: &Page,
    element: &Element,
    was: Shows,
    mut field: PageField,
    drawn: Option<DrawnChoice>,
) {
    field.section = field_label::section_among_namesakes(element);
    // A group of radio buttons is one field.
    let first = is(element, "input[type=radio]").then(|| radios(element).next()).flatten();
    let (element, mut edited) = (first.as_ref().unwrap_or(element), page.edited.borrow_mut());
    let mut reference = page.refs.of(element);
    // A text that is typed beside a list's choice does not replace that, and may be only the search for the next one.
    let has_choice = |other: &EditedField| other.element == *element && other.drawn.is_some();
    let beside = format!("{reference}{BESIDE_CHOICE}");
    if drawn.is_none()
        && ((was.is_empty() && edited.iter().any(has_choice))
            || edited.iter().any(|other| other.reference == beside))
    {
        reference = beside;
    }
    let earlier =
        edited.iter().position(|other| other.reference == reference).map(|place| edited.remove(place));
    let first = earlier.map_or_else(|| was.clone(), |earlier| earlier.first);
    edited.push(EditedField {
        element: element.clone(),
        reference: reference.clone(),
        label: field.label.clone(),
        dialog: tree::closest(element, DIALOG),
        first,
        last: field.shows.clone(),
        drawn,
        is_spread: false,
        overwritten_with: None,
        closed_with: None,
    });
    let spare = edited.len().saturating_sub(MOST_EDITED);
    edited.drain(..spare);
    page.link.send(&FromDocument::Edited(Edit { reference, path: path(), was, field }));
}

/// Some applications keep their route in the query or the fragment.
pub fn path() -> String {
    let location = gloo_utils::window().location();
    [location.pathname(), location.search(), location.hash()].map(Result::unwrap_or_default).concat()
}

/// What a field shows, or the one inside a wrapper that a caller has named.
pub fn held_by(page: &Page, element: &Element) -> Option<Shows> {
    shows(element).or_else(|| shows(&typing_target::for_typing(page, element).ok()?))
}

/// It is None for an element that is no field.
pub fn shows(element: &Element) -> Option<Shows> {
    let text = match FieldKind::of(element) {
        _ if is(element, BUTTON) => return None,
        _ if is(element, BOX) => return Some(Shows::Ticked(is(element, ":checked,[aria-checked=true]"))),
        _ if is(element, "input[type=radio]") => radios(element)
            .find(|radio| is(radio, ":checked"))
            .map(|radio| caption(&radio))
            .unwrap_or_default(),
        _ if is(element, DRAWN_RADIOS) => node::select_in(element, "[role=radio][aria-checked=true]")
            .at(0)
            .as_ref()
            .map(caption)
            .unwrap_or_default(),
        _ if is_secret(element) && !own_value(element).is_empty() => return Some(Shows::Secret),
        _ if is(element, "select,input[type=file]") => value::of(&Facts::of(element), None)?,
        Some(_) if editor::is_terminal(element) => return None,
        Some(kind) => match editor::lines_holder(element) {
            Some(holder) => editor::text_of_lines(&holder),
            None if kind.is_text_control() => field::content(element),
            None => field::content(element).trim_matches(['\n', '\u{feff}', '\u{200b}']).into(),
        },
        None if is(element, "[role=combobox]") => squeeze(&inner_text(element)),
        None => return None,
    };
    Some(Shows::Text(cut(&text, TEXT_CHARS).into()))
}

pub fn described(element: &Element, label: String, shows: Shows) -> PageField {
    let values = match &shows {
        _ if is(element, "select") => {
            node::select_in(element, "option:checked").iter().map(|option| own_value(&option)).collect()
        }
        _ if is(element, "input[type=radio]") => {
            radios(element).filter(|radio| is(radio, ":checked")).map(|radio| own_value(&radio)).collect()
        }
        Shows::Text(text) => vec![text.clone()],
        Shows::Ticked(_) | Shows::Secret | Shows::Unknown | Shows::TakenAway(_) => vec![own_value(element)],
    };
    let had_text = js::get(element, "defaultValue").as_string().is_some_and(|text| !text.trim().is_empty())
        || is(element, ":has(option[selected]:not(:checked,[value='']))");
    let is_erased = is(element, UNTICKED) || (had_text && shows.is_empty());
    PageField {
        label,
        section: String::new(),
        shows,
        name: attribute_text(element, "name"),
        values,
        is_erased,
        is_choice: is(element, "select,input[type=radio]"),
    }
}

pub fn own_value(element: &Element) -> String {
    js::get(element, "value").as_string().unwrap_or_default()
}
