//! Follows the fields that a call acts on, and tells the worker what became of each, in the page's own words.

use web_sys::Element;
use webext::js;
use wu_core::edit::{Edit, FormFields, PageField, Shows};
use wu_core::text::{cut, squeeze};
use wu_core::wire::document::FromDocument;

use super::{field_errors, typing_target};
use crate::aria::describe::caption;
use crate::aria::value;
use crate::dom::control::{form_of, labelled_control, tag_and_id};
use crate::dom::facts::Facts;
use crate::dom::field::{self, FieldKind};
use crate::dom::node::{self, attribute_text, is};
use crate::dom::secret::is_secret;
use crate::dom::text::inner_text;
use crate::dom::{editor, layout, query, tree};
use crate::page::Page;

const BOX: &str = "input[type=checkbox],[role=checkbox],[role=switch],[role=radio]";
const BUTTON: &str = "input:is([type=submit],[type=button],[type=reset],[type=image],[type=hidden])";
const TEXT_CHARS: usize = 100_000;
const MOST_FIELDS: usize = 300;

/// Notes what the field that `element` stands for shows, before a tool changes it.
pub fn watch(page: &Page, element: &Element) {
    let control = labelled_control(element).unwrap_or_else(|| element.clone());
    let is_watched = page.watched.borrow().iter().any(|(other, ..)| *other == control);
    if let Some(was) = shows(&control).filter(|_| !is_watched) {
        // The change may make the page draw its form anew, and a field that has been removed has no label.
        let label = label_of(&control);
        page.watched.borrow_mut().push((control, label, was));
    }
}

/// A list that a script draws may show its choice anywhere, so the tool that chose says what that was.
pub fn tell_choice(page: &Page, control: &Element, chosen: String, was: Option<Shows>) {
    page.watched.borrow_mut().retain(|(other, ..)| other != control);
    let field = PageField {
        values: vec![chosen.clone()],
        ..described(control, label_of(control), Shows::Text(chosen))
    };
    tell_edit(
        page,
        control,
        was.unwrap_or(Shows::Text(String::new())),
        PageField { name: String::new(), ..field },
    );
}

/// Tells of the watched fields that have changed since they were last told of.
pub fn tell(page: &Page) {
    for (element, label, was) in page.watched.borrow_mut().iter_mut() {
        let Some(now) = shows(element).filter(|now| now != was || now.is_secret()) else { continue };
        tell_edit(page, element, std::mem::replace(was, now.clone()), described(element, label.clone(), now));
    }
}

/// The same, after which the page may reset or remove them.
pub fn conclude(page: &Page) {
    tell(page);
    page.watched.take();
}

fn tell_edit(page: &Page, element: &Element, was: Shows, field: PageField) {
    // A group of radio buttons is one field.
    let first = is(element, "input[type=radio]").then(|| radios(element).next()).flatten();
    page.link.send(&FromDocument::Edited(Edit {
        reference: page.refs.of(first.as_ref().unwrap_or(element)),
        was,
        field,
    }));
}

/// The fields that a person can see, of those with these names, and which of the `edited` refs lie in another form.
pub fn fields_named(page: &Page, names: &[String], edited: Vec<String>) -> FormFields {
    let is_wanted = |element: &Element| {
        names.contains(&attribute_text(element, "name"))
            && !is(element, "[type=radio]:not(:checked)")
            && (layout::is_rendered(element) || is(element, "select"))
    };
    let form = page.last_target.borrow().as_ref().and_then(form_of);
    let is_elsewhere =
        |element: &Element| form.is_some() && form_of(element).is_some_and(|own| Some(own) != form);
    let all = query::all(&page.shadow_roots, "input[name],select[name],textarea[name]").into_iter();
    let own = all.filter(|element| is_wanted(element) && !is_elsewhere(element)).take(MOST_FIELDS);
    FormFields {
        fields: own
            .filter_map(|element| Some(described(&element, label_of(&element), shows(&element)?)))
            .collect(),
        elsewhere: edited
            .into_iter()
            .filter(|edited| page.refs.resolve(edited).is_ok_and(|field| is_elsewhere(&field)))
            .collect(),
    }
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
fn label_of(element: &Element) -> String {
    let name = loose_legend(element).unwrap_or_else(|| field_errors::name_of(element));
    if name == tag_and_id(element) { String::new() } else { name }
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

fn described(element: &Element, label: String, shows: Shows) -> PageField {
    let values = match &shows {
        _ if is(element, "select") => {
            node::select_in(element, "option:checked").iter().map(|option| own_value(&option)).collect()
        }
        _ if is(element, "input[type=radio]") => {
            radios(element).filter(|radio| is(radio, ":checked")).map(|radio| own_value(&radio)).collect()
        }
        Shows::Text(text) => vec![text.clone()],
        Shows::Ticked(_) | Shows::Secret => vec![own_value(element)],
    };
    PageField { label, shows, name: attribute_text(element, "name"), values }
}

fn own_value(element: &Element) -> String {
    js::get(element, "value").as_string().unwrap_or_default()
}

fn radios(radio: &Element) -> impl Iterator<Item = Element> {
    let (name, form) = (attribute_text(radio, "name"), js::get(radio, "form"));
    node::root(radio).select("input[type=radio]").iter().filter(move |other| {
        other == radio
            || (!name.is_empty() && attribute_text(other, "name") == name && js::get(other, "form") == form)
    })
}
