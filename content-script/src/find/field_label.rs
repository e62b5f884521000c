//! Labels a field for a question or the log, so that a person can tell it from the others.

use web_sys::Element;
use webext::js;
use wu_core::named::{NamedElement, Part};
use wu_core::text::squeeze;

use super::field_errors::{self, FIELD};
use crate::aria::role::HEADING;
use crate::aria::{hint, name, named};
use crate::dom::control::tag_and_id;
use crate::dom::facts::Facts;
use crate::dom::form::form_of;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::text::inner_text;
use crate::dom::{layout, root, tree};

const MOST_IN_ROW: usize = 30;
const MOST_COMPARED: usize = 100;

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
    let mut others = neighbours.flat_map(|other| node::select_in(&other, FIELD).first(MOST_IN_ROW));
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
    let has_others = node::select_in(&group, FIELD).count() as usize > all.len();
    let before = group.previous_element_sibling().filter(|before| {
        is(before, ":is(label,legend,th,dt):not(:has(input,select,textarea))") && !has_others
    })?;
    Some(squeeze(&inner_text(&before)).trim_matches([':', '*', ' ']).into())
}

/// What tells a field from others with its label: the heading of its column, or else the title of its part of the page.
pub fn section(field: &Element) -> String {
    let name = field_errors::name_of(field);
    let row = tree::closest(field, named::ROW).filter(|row| has_namesake(row, field));
    let words = match named::of(field) {
        _ if row.is_some() => hint::column_heading(field),
        NamedElement { part: Part::Row | Part::Item, within: Some(words), .. } => Some(words),
        _ => title_above(field),
    };
    words.filter(|words| *words != name && !label_of(field).contains(words)).unwrap_or_default()
}

/// The nearest heading before the field, or the name of the group around it. A heading that stands with other fields or parts may be
/// theirs or this one's too, so then only a higher one will do.
fn title_above(field: &Element) -> Option<String> {
    let mut lowest = usize::MAX;
    let mut heading_in = |before: Element| {
        let own = (is(&before, HEADING) || is(&before, "legend")).then(|| before.clone());
        let all = own.into_iter().chain(node::select_in(&before, HEADING).iter());
        let shown: Vec<_> = all.filter(layout::is_rendered).collect();
        let highest = shown.iter().min_by_key(|own| level_of(own))?;
        // A subtitle stands directly below its title.
        let is_subtitle = |own: &Element| {
            own.previous_element_sibling()
                .is_some_and(|above| shown.contains(&above) && level_of(&above) <= level_of(own))
        };
        let heading = shown.iter().rfind(|own| !is_subtitle(own))?;
        let has_fields =
            *highest != before && !is(&before, "header") && node::select_in(&before, FIELD).count() > 0;
        if has_fields || tree::parent(heading) != tree::parent(highest) {
            lowest = lowest.min(level_of(highest));
        }
        (level_of(heading) < lowest).then(|| heading.clone())
    };
    let title = |part: Element| {
        let is_group = is(&part, "fieldset,section,form,dialog,[role=group],[role=region],[role=dialog]");
        let given = is_group.then(|| name::given(&Facts::of(&part))).filter(|given| !given.is_empty());
        let before =
            std::iter::successors(part.previous_element_sibling(), Element::previous_element_sibling);
        given.or_else(|| before.take(MOST_COMPARED).find_map(&mut heading_in).as_ref().map(named::name_of))
    };
    tree::lineage(field).find_map(title)
}

fn level_of(heading: &Element) -> usize {
    ["legend,h1", "h2", "h3", "h4", "h5"].iter().take_while(|css| !is(heading, css)).count()
}

/// The same as `section`, but empty where the label is enough.
pub fn section_among_namesakes(field: &Element) -> String {
    let is_needed = |_: &String| {
        form_of(field).or_else(root::root_element).is_some_and(|outer| has_namesake(&outer, field))
    };
    Some(section(field)).filter(|section| !section.is_empty()).filter(is_needed).unwrap_or_default()
}

fn has_namesake(outer: &Element, field: &Element) -> bool {
    let (name, tag) = (field_errors::name_of(field), node::tag(field));
    let group: Vec<_> =
        if is(field, "input[type=radio]") { radios(field).collect() } else { vec![field.clone()] };
    let others = node::select_in(outer, FIELD)
        .iter()
        .filter(|other| node::tag(other) == tag && !group.contains(other));
    others.filter(layout::is_rendered).take(MOST_COMPARED).any(|other| field_errors::name_of(&other) == name)
}

pub fn radios(radio: &Element) -> impl Iterator<Item = Element> {
    let (name, form) = (attribute_text(radio, "name"), js::get(radio, "form"));
    node::root(radio).select("input[type=radio]").iter().filter(move |other| {
        other == radio
            || (!name.is_empty() && attribute_text(other, "name") == name && js::get(other, "form") == form)
    })
}
