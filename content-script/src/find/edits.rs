//! Follows the fields that a call acts on, and tells the worker what became of each, in the page's own words.

use std::cell::LazyCell;

use web_sys::Element;
use webext::js;
use wu_core::edit::{Edit, PageField, Shows};
use wu_core::text::{cut, squeeze};
use wu_core::wire::document::FromDocument;

use super::{field_errors, typing_target};
use crate::aria::describe::caption;
use crate::aria::{named, value};
use crate::dom::control::{labelled_control, tag_and_id};
use crate::dom::facts::Facts;
use crate::dom::field::{self, FieldKind};
use crate::dom::form::form_of;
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
const SUBMIT: &str = "form button:not([type=button]),[type=submit],[type=reset]";
const PRESSABLE: &str = "button,a,[type=button],[role=button]";
const UNDER_BUTTON: &str = "input:not([type=radio]),select,textarea";
const DIALOG: &str = "dialog,[role=dialog]";
const TEXT_CHARS: usize = 100_000;
const MOST_EDITED: usize = 200;
const MOST_IN_ROW: usize = 30;
/// A list that a script draws shows its choice within this many elements around its control.
const WRAPPERS: usize = 3;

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

/// A button that submits nothing may change its form's fields, as a stepper or Clear does, or the field that has opened
/// its picker. One that was edited before is left out, since a question tells what the page has made of that.
pub fn watch_around(page: &Page, pressed: &Element) {
    if shows(pressed).is_some() || tree::closest(pressed, SUBMIT).is_some() {
        return;
    }
    let opener = page.last_target.borrow().clone().filter(|last| is(last, "input[readonly]"));
    let of_form = tree::closest(pressed, PRESSABLE)
        .as_ref()
        .and_then(form_of)
        .map(|form| node::select_in(&form, UNDER_BUTTON).first(MOST_EDITED));
    let is_unedited = |field: &Element| page.edited.borrow().iter().all(|edited| edited.element != *field);
    let fields = of_form.into_iter().flatten().chain(opener).filter(layout::is_rendered).filter(is_unedited);
    fields.for_each(|field| watch(page, &field));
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

/// A list that a script draws, as it stood before a choice.
pub struct DrawnList {
    control: Element,
    label: String,
    /// The nearest element around the control that has a text, and that text.
    drawn: Option<(Element, String)>,
    own: Option<Shows>,
}

impl DrawnList {
    pub fn before_choice(control: &Element) -> Self {
        let (own, label) = (shows(control).filter(|own| !own.is_empty()), label_of(control));
        let is_own = |outer: &Element| {
            !is(outer, ":has(label,[role=option])")
                && node::select_in(outer, field_errors::FIELD).count() <= 1
        };
        let drawn = tree::lineage(control).take(WRAPPERS).take_while(is_own).find_map(|outer| {
            let text = squeeze(&inner_text(&outer));
            (!text.is_empty()).then_some((outer, text))
        });
        // The name of a button that opens a list often ends with its choice.
        let bare = drawn.as_ref().and_then(|(_, text)| label.strip_suffix(text)).map(str::trim);
        let label = bare.filter(|bare| !bare.is_empty()).unwrap_or(&label).into();
        Self { control: control.clone(), label, drawn, own }
    }

    /// It may show its choice anywhere, so a text counts as its old value only if the new one has taken that place.
    pub fn tell_choice(self, page: &Page, chosen: &[String]) {
        page.watched.borrow_mut().retain(|other| other.element != self.control);
        let redrawn = self.drawn.map(|(outer, was)| (was, squeeze(&inner_text(&outer)), outer));
        let (was, now, shown_in) = match redrawn.filter(|(_, now, _)| has_all(now, chosen)) {
            Some((was, now, outer)) if self.own.is_none() => (Shows::Text(was), now, Some(outer)),
            _ => (self.own.unwrap_or(Shows::Unknown), chosen.join(", "), None),
        };
        let field = described(&self.control, self.label, Shows::Text(now));
        let field = PageField { name: String::new(), values: chosen.to_vec(), ..field };
        let drawn = DrawnChoice { shown_in, labels: chosen.to_vec(), own: shows(&self.control) };
        tell_edit(page, &self.control, was, field, Some(drawn));
    }
}

fn has_all(text: &str, labels: &[String]) -> bool {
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

fn tell_edit(page: &Page, element: &Element, was: Shows, field: PageField, drawn: Option<DrawnChoice>) {
    // A group of radio buttons is one field.
    let first = is(element, "input[type=radio]").then(|| radios(element).next()).flatten();
    let (element, mut edited) = (first.as_ref().unwrap_or(element), page.edited.borrow_mut());
    let earlier = edited.iter().position(|other| other.element == *element).map(|place| edited.remove(place));
    let first = earlier.map_or_else(|| was.clone(), |earlier| earlier.first);
    edited.push(EditedField {
        element: element.clone(),
        reference: page.refs.of(element),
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
    page.link.send(&FromDocument::Edited(Edit {
        reference: page.refs.of(element),
        path: path(),
        was,
        field,
    }));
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

/// It is empty where the page gives none.
pub fn label_of(element: &Element) -> String {
    let name = loose_legend(element).unwrap_or_else(|| field_errors::name_of(element));
    let row = row_among_alike(element, &name);
    row.into_iter().chain((name != tag_and_id(element)).then_some(name)).collect::<Vec<_>>().join(" · ")
}

/// The words of a field's row, if the next row has a field of the same name.
fn row_among_alike(field: &Element, name: &str) -> Option<String> {
    let row = tree::closest(field, named::ROW)?;
    let neighbours = [row.previous_element_sibling(), row.next_element_sibling()].into_iter().flatten();
    let sent_as = attribute_text(field, "name");
    let is_alike = |other: Element| {
        field_errors::name_of(&other) == name
            || (sent_as.ends_with("[]") && attribute_text(&other, "name") == sent_as)
    };
    let mut others =
        neighbours.flat_map(|other| node::select_in(&other, field_errors::FIELD).first(MOST_IN_ROW));
    others.any(is_alike).then(|| named::of(field).within)?.filter(|words| !name.contains(words))
}

/// What stands just before radio buttons that are in no named group.
fn loose_legend(radio: &Element) -> Option<String> {
    if !is(radio, "input[type=radio]") {
        return None;
    }
    let all: Vec<_> = radios(radio).collect();
    let group = tree::ancestors(radio).find(|outer| all.iter().all(|each| tree::contains(outer, each)))?;
    if is(&group, "fieldset,[role=radiogroup]") {
        return None;
    }
    let has_others = node::select_in(&group, field_errors::FIELD).count() as usize > all.len();
    let before = group.previous_element_sibling().filter(|before| {
        is(before, ":is(label,legend,th,dt):not(:has(input,select,textarea))") && !has_others
    })?;
    Some(squeeze(&inner_text(&before)).trim_matches([':', '*', ' ']).into())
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
        Shows::Ticked(_) | Shows::Secret | Shows::Unknown => vec![own_value(element)],
    };
    let had_text = js::get(element, "defaultValue").as_string().is_some_and(|text| !text.trim().is_empty())
        || is(element, ":has(option[selected]:not(:checked,[value='']))");
    let is_erased = is(element, UNTICKED) || (had_text && shows.is_empty());
    PageField {
        label,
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

pub fn radios(radio: &Element) -> impl Iterator<Item = Element> {
    let (name, form) = (attribute_text(radio, "name"), js::get(radio, "form"));
    node::root(radio).select("input[type=radio]").iter().filter(move |other| {
        other == radio
            || (!name.is_empty() && attribute_text(other, "name") == name && js::get(other, "form") == form)
    })
}
