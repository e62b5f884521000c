//! What a page can say of the fields of a write that it holds.

use web_sys::Element;
use wu_core::edit::{FieldChange, FormFields, Overwritten, PageField, Shows};
use wu_core::recipe::foreseen::ShownField;
use wu_core::write::content::is_telling;
use wu_core::write::is_token;

use super::edits::{BESIDE_CHOICE, UNTICKED, described, own_value, path, shows, written_over};
use super::field_label::{self, label_of, radios};
use super::{field_errors, removed_row};
use crate::aria::named::ROW;
use crate::dom::form::form_of;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::secret::is_secret;
use crate::dom::{layout, query, tree};
use crate::page::Page;
use crate::state::fields::{EditedField, HiddenValues};

const MOST_FIELDS: usize = 300;
const MOST_FORMS: usize = 50;
const SEARCH: &str =
    ":is([type=search],[role=searchbox],[role=search] input,search input):not([role=combobox])";
const SHORT_VALUED: &str = "select,input:is(:not([type]),[type=text],[type=number])";
const EMPTIED_LIST: &str = "select:has(option[selected]):not(:has(option:checked))";

/// The fields that a person can see, of those with these names, and which of the `edited` refs lie in another form.
pub fn fields_named(page: &Page, names: &[String], edited: Vec<String>) -> FormFields {
    let form = page.last_target.borrow().as_ref().and_then(form_of);
    let row = page.last_target.borrow().as_ref().and_then(|target| tree::closest(target, ROW));
    let is_wanted = |element: &Element| {
        // A form sends nothing for a box that has been unticked, or a list with no choice left.
        (names.contains(&attribute_text(element, "name"))
            || (form.is_some()
                && (is(element, UNTICKED) || is(element, EMPTIED_LIST))
                && form_of(element) == form))
            && !is(element, "[type=radio]:not(:checked)")
            && (layout::is_rendered(element) || is(element, "select"))
    };
    let is_elsewhere = |element: &Element| {
        (form.is_some() && form_of(element).is_some_and(|own| Some(own) != form))
            || row.as_ref().filter(|_| form.is_none()).is_some_and(|row| is_in_other_row(element, row))
    };
    let all = query::all(&page.shadow_roots, "input[name],select[name],textarea[name]");
    let sent = all.iter().filter(|element| names.contains(&attribute_text(element, "name")));
    let mut sent_forms: Vec<_> = sent.filter_map(form_of).collect();
    sent_forms.dedup();
    let element_of = |edited: &str| {
        let field = page.refs.resolve(edited.trim_end_matches(BESIDE_CHOICE)).ok();
        field.or_else(|| removed_row::list_of(page, edited))
    };
    let edited_that = |fits: &dyn Fn(&Element) -> bool| {
        edited.iter().filter(|edited| element_of(edited).is_some_and(|field| fits(&field))).cloned().collect()
    };
    let own =
        all.into_iter().filter(|element| is_wanted(element) && !is_elsewhere(element)).take(MOST_FIELDS);
    let gone: Vec<_> = edited.iter().filter(|edited| element_of(edited).is_none()).cloned().collect();
    let present =
        if gone.is_empty() { Vec::new() } else { query::all(&page.shadow_roots, field_errors::FIELD) };
    let known = page.edited.borrow();
    let overwritten = |edited: &EditedField| {
        let now = described(&edited.element, edited.label.clone(), written_over(edited)?);
        let is_early = edited.overwritten_with.as_ref() == Some(&now.shows);
        Some(Overwritten { reference: edited.reference.clone(), now, is_early })
    };
    let valued = query::all(&page.shadow_roots, SHORT_VALUED).into_iter().take(MOST_FIELDS);
    FormFields {
        values: valued
            .filter(|field| layout::is_rendered(field) && !is_secret(field) && !is_elsewhere(field))
            .map(|field| own_value(&field))
            .filter(|value| !is_telling(value))
            .collect(),
        labels: present
            .iter()
            .filter(|field| layout::is_rendered(field))
            .take(MOST_FIELDS)
            .map(label_of)
            .collect(),
        fields: told_apart(own),
        removed: form.as_ref().map(|form| removed_values(page, form)).unwrap_or_default(),
        overwritten: known.iter().filter_map(overwritten).collect(),
        closed: known
            .iter()
            .filter(|edited| edited.closed_with.is_some())
            .map(|edited| edited.reference.clone())
            .collect(),
        taken_away: gone.iter().filter(|edited| edited.contains(removed_row::TAKEN)).cloned().collect(),
        gone,
        path: path(),
        in_sent_form: edited_that(&|field| form_of(field).is_some_and(|own| sent_forms.contains(&own))),
        in_pressed_form: edited_that(&|field| form.is_some() && form_of(field) == form),
        searches: edited_that(&|field| is(field, SEARCH)),
        elsewhere: edited_that(&is_elsewhere),
    }
}

fn told_apart(fields: impl Iterator<Item = Element>) -> Vec<PageField> {
    let labelled: Vec<_> = fields.map(|field| (label_of(&field), field)).collect();
    let describe = |(label, field): &(String, Element)| {
        let has_namesake = labelled.iter().filter(|(other, _)| other == label).count() > 1;
        let section = if has_namesake { field_label::section(field) } else { String::new() };
        Some(PageField { section, ..described(field, label.clone(), shows(field)?) })
    };
    labelled.iter().filter_map(describe).collect()
}

/// A list that a script draws is among them once it has been chosen in, since only then is it known where its choice shows.
pub fn shown(page: &Page) -> Vec<ShownField> {
    let known = page.edited.borrow();
    let edited = known.iter().filter(|edited| {
        edited.drawn.is_some() && node::is_connected(&edited.element) || layout::is_rendered(&edited.element)
    });
    let edited = edited.map(|edited| {
        let now = written_over(edited).unwrap_or_else(|| edited.last.clone());
        (edited.reference.clone(), described(&edited.element, edited.label.clone(), now))
    });
    let is_other = |field: &Element| {
        known.iter().all(|edited| edited.element != *field)
            && !is(field, "[role=combobox]:not(select)")
            && layout::is_rendered(field)
            && (!is(field, "input[type=radio]") || radios(field).next().as_ref() == Some(field))
    };
    let others =
        query::all(&page.shadow_roots, field_errors::FIELD).into_iter().filter(is_other).take(MOST_FIELDS);
    let other =
        |field: Element| Some((page.refs.of(&field), described(&field, label_of(&field), shows(&field)?)));
    edited.chain(others.filter_map(other)).collect()
}

/// Where each row has a field of one name and a button of its own, and no form joins them, only that button's row is sent.
fn is_in_other_row(field: &Element, row: &Element) -> bool {
    let name = attribute_text(field, "name");
    let is_beside = |own: Element| own != *row && own.parent_element() == row.parent_element();
    !name.is_empty()
        && !name.ends_with("[]")
        && tree::closest(field, ROW).is_some_and(is_beside)
        && node::select_in(row, "[name]").iter().any(|twin| attribute_text(&twin, "name") == name)
}

/// A picker keeps its choice in a hidden field, which has no record of what it held. A form that has changed by other means
/// than a removal in it may show another record now, so its earlier values are forgotten.
pub fn note_hidden_values(page: &Page) {
    let earlier = page.hidden_values.take();
    let note = |form: Element| {
        let now = hidden_values(&form);
        let is_removal = |known: &&HiddenValues| {
            known.form == form
                && (known.last == now
                    || (page.last_form.borrow().as_ref() == Some(&form)
                        && now.iter().all(|pair| known.last.contains(pair))))
        };
        let first = earlier.iter().find(is_removal).map_or_else(|| now.clone(), |known| known.first.clone());
        HiddenValues { form, first, last: now }
    };
    let forms = query::all(&page.shadow_roots, "form").into_iter().take(MOST_FORMS);
    page.hidden_values.replace(forms.map(note).collect());
}

fn hidden_values(form: &Element) -> Vec<(String, String)> {
    let all = node::select_in(form, "input[type=hidden][name]").first(MOST_FIELDS);
    all.map(|field| (attribute_text(&field, "name"), attribute_text(&field, "value")))
        .filter(|(name, value)| !value.is_empty() && !is_token(name))
        .collect()
}

/// The hidden fields that have lost a value and gained none.
fn removed_values(page: &Page, form: &Element) -> Vec<FieldChange> {
    let known = page.hidden_values.borrow();
    let Some(HiddenValues { first: before, .. }) = known.iter().find(|known| known.form == *form) else {
        return Vec::new();
    };
    let (now, mut names) = (hidden_values(form), Vec::new());
    for pair @ (name, _) in before {
        let has_gained = now.iter().any(|own| own.0 == *name && !before.contains(own));
        names.extend((!now.contains(pair) && !has_gained && !names.contains(&name)).then_some(name));
    }
    let values = |all: &[(String, String)], name: &String| {
        let own: Vec<_> =
            all.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect();
        Shows::Text(own.join(", "))
    };
    let change = |name: &String| FieldChange {
        label: name.clone(),
        was: values(before, name),
        now: values(&now, name),
    };
    names.into_iter().map(change).collect()
}
