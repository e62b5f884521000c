//! Finds a field by its label.

use std::rc::Rc;

use web_sys::Element;
use wu_core::matching::{Fit, Phrase};

use crate::aria::{hint, name, role};
use crate::dom::facts::Facts;
use crate::dom::layout::{self, is_visible};
use crate::dom::node::{self, attribute_text, is};
use crate::dom::text::{inner_text, phrase};
use crate::dom::{query, tree};
use crate::find::text::{Match, Standing};
use crate::page::Page;

pub const FIELDS: &str = "input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image]),select,textarea,\
    [contenteditable]:not([contenteditable=false]),[role=textbox],[role=searchbox],[role=combobox],[role=listbox],[role=checkbox],\
    [role=radio],[role=switch],[role=slider],[role=spinbutton],[role=radiogroup],[aria-haspopup=listbox]";
const GROUPS: &str = "fieldset,[role=group]";
/// Pages often hide these fields behind a drawing, so a hidden one may still be in use.
const RESTYLED: &str = "select,[type=checkbox],[type=radio],[type=file]";

pub fn matches(page: &Page, label: &str) -> Vec<Match> {
    let found = among_fields(page, label);
    let found =
        if found.is_empty() && page.shadow_roots.finds_more() { among_fields(page, label) } else { found };
    if found.is_empty() { loose_groups(page, label) } else { found }
}

/// Finds radio buttons or checkboxes that are tied to the label only by following it.
fn loose_groups(page: &Page, label: &str) -> Vec<Match> {
    let is_group = |next: &Element| {
        let fields = tree::inside(next, FIELDS);
        !fields.is_empty()
            && fields
                .iter()
                .all(|field| is(field, "[type=radio],[type=checkbox],[role=radio],[role=checkbox]"))
    };
    let after = |holder: Element| {
        let fit = bare(label).fit(&bare(&inner_text(&holder))).filter(|fit| *fit > Fit::Part)?;
        let next = tree::lineage(&holder).take(3).find_map(|outer| outer.next_element_sibling());
        Some(Match { element: next.filter(is_group)?, rank: (fit, Standing::Clickable) })
    };
    super::text::whole_holders(page, label).into_iter().filter_map(after).collect()
}

fn among_fields(page: &Page, label: &str) -> Vec<Match> {
    let (wanted, labels) = (bare(label), Rc::default());
    let fit = |name: String| wanted.whole_fit(&bare(&name));
    let by_name = |field: Element| {
        let name = name::of_indexed(&field, &labels);
        let other_names = || {
            let shown = name::labels(&Facts::indexed(field.clone(), &labels)).map(|label| inner_text(&label));
            let hint = name
                .is_empty()
                .then(|| hint::of(&field, role::of_element(&field).unwrap_or("textbox")))
                .flatten();
            shown.chain(hint).chain([attribute_text(&field, "placeholder")]).filter_map(fit).max()
        };
        let own = fit(name.clone())
            .map(|fit| (fit, if is(&field, GROUPS) { Standing::Clickable } else { Standing::Control }));
        let other = || other_names().map(|fit| (fit, Standing::Clickable));
        let by_attribute =
            (attribute_text(&field, "name") == label.trim()).then_some((Fit::Part, Standing::Plain));
        let rank = own.filter(|(fit, _)| *fit > Fit::Part).or_else(|| own.max(other())).or(by_attribute)?;
        is_in_use(&field).then_some(Match { element: field, rank })
    };
    let mut found: Vec<_> = query::all(&page.shadow_roots, &format!("{FIELDS},{GROUPS}"))
        .into_iter()
        .filter_map(by_name)
        .collect();
    // A select and the widget that is drawn for it are one field.
    let widgets: Vec<_> = found
        .iter()
        .filter(|found| is(&found.element, "select"))
        .filter_map(|select| select.element.next_element_sibling())
        .collect();
    found.retain(|found| {
        is(&found.element, "input:not([role]),select,textarea")
            || !widgets.iter().any(|widget| node::contains(widget, &found.element))
    });
    // An open list has the name of its field, and must not compete with it.
    if found.iter().any(|found| !is(&found.element, "[role=listbox]")) {
        found.retain(|found| !is(&found.element, "[role=listbox]"));
    }
    found
}

/// Strips the marks that forms put around a label, such as `*` and "(required)".
fn bare(label: &str) -> Phrase {
    let trim = |text: &'_ str| text.trim_matches([':', '*', '：', ' ', '\u{a0}', '\n']).to_owned();
    let label = trim(label);
    phrase(
        &["(required)", "(optional)"]
            .iter()
            .find_map(|remark| label.strip_suffix(remark))
            .map_or(label.clone(), trim),
    )
}

pub fn is_in_use(field: &Element) -> bool {
    (layout::is_rendered(field) && is(field, &format!("{FIELDS},{GROUPS}")))
        || (is(field, RESTYLED) && tree::parent(field).is_some_and(|parent| is_visible(&parent)))
}
