//! Finds the part of a page that `within` names: a selector's element, or the row or section around a text.

use js_sys::Set;
use web_sys::Element;
use wu_core::text::squeeze;
use wu_core::{Failure, reference};

use crate::aria::role::HEADING;
use crate::dom::control::CONTROL;
use crate::dom::layout::is_visible;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::query;
use crate::dom::tree::{self, lineage};
use crate::find::text;
use crate::page::Page;

const PART: &str = "tr,li,article,section,fieldset,form,dialog,details,aside,nav,table,[role=row],[role=listitem],[role=option],\
    [role=treeitem],[role=article],[role=region],[role=dialog],[role=alertdialog],[role=tabpanel]";
const WHOLE_PAGE: &str = "main,body,html";
const MOST_HOLDERS: usize = 50;

pub fn narrow(page: &Page, within: Option<&str>, candidates: Vec<Element>) -> Result<Vec<Element>, Failure> {
    Ok(by_part(page, within, candidates)?.concat())
}

/// Keeps the candidates of all the parts that fit, however many those are.
pub fn of_any_part(
    page: &Page,
    within: Option<&str>,
    mut candidates: Vec<Element>,
) -> Result<Vec<Element>, Failure> {
    if let Some(within) = within {
        let roots = Set::default();
        holding_parts(page, within, &candidates, usize::MAX)?
            .iter()
            .flatten()
            .for_each(|root| _ = roots.add(root));
        candidates.retain(|candidate| lineage(candidate).any(|outer| roots.has(&outer)));
    }
    Ok(candidates)
}

/// Groups the candidates by the part that holds them. A part never grows into its neighbours to find one.
pub fn by_part(
    page: &Page,
    within: Option<&str>,
    candidates: Vec<Element>,
) -> Result<Vec<Vec<Element>>, Failure> {
    let Some(within) = within.filter(|_| !candidates.is_empty()) else { return Ok(vec![candidates]) };
    let parts = holding_parts(page, within, &candidates, MOST_HOLDERS)?;
    let inside = |roots: &Vec<Element>| {
        candidates
            .iter()
            .filter(|candidate| lineage(candidate).any(|outer| roots.contains(&outer)))
            .cloned()
            .collect()
    };
    Ok(parts.iter().take(MOST_HOLDERS).map(inside).collect())
}

fn holding_parts(
    page: &Page,
    within: &str,
    candidates: &[Element],
    most: usize,
) -> Result<Vec<Vec<Element>>, Failure> {
    let holding = Set::default();
    for candidate in candidates {
        lineage(candidate).take_while(|outer| !holding.has(outer)).for_each(|outer| _ = holding.add(&outer));
    }
    Ok(match selected(page, within)? {
        Some(elements) => {
            elements.into_iter().filter(|element| holding.has(element)).map(|element| vec![element]).collect()
        }
        None => text::whole_holders(page, within)
            .iter()
            .take(most)
            .filter_map(|holder| part_around(holder, Some(&holding)))
            .collect(),
    })
}

pub fn parts(page: &Page, within: &str) -> Result<Vec<Element>, Failure> {
    let around = |holder: &Element| {
        part_around(holder, None).and_then(|roots| roots.into_iter().next()).unwrap_or_else(|| holder.clone())
    };
    Ok(selected(page, within)?
        .unwrap_or_else(|| text::whole_holders(page, within).iter().take(MOST_HOLDERS).map(around).collect()))
}

/// Resolves a name that is a ref or CSS, and gives None for words. A word like "Details" is valid CSS too.
pub fn selected(page: &Page, name: &str) -> Result<Option<Vec<Element>>, Failure> {
    if reference::parse(name).is_some() {
        return Ok(Some(vec![page.refs.resolve(name)?]));
    }
    let has_marks = name.contains(['#', '.', '[', '>', ':']);
    let may_be_css = has_marks || (name == name.to_ascii_lowercase() && !text::is_shown_exactly(page, name));
    let matches = if may_be_css { query::all(&page.shadow_roots, name) } else { Vec::new() };
    Ok(Some(matches.into_iter().filter(is_visible).collect::<Vec<_>>()).filter(|visible| !visible.is_empty()))
}

/// Finds the smallest part around a text: one element, or all those under a heading. `holding` has the
/// candidates and their ancestors; if it is given, the part must hold a candidate.
fn part_around(holder: &Element, holding: Option<&Set>) -> Option<Vec<Element>> {
    let holds = |element: &Element| holding.is_some_and(|holding| holding.has(element));
    for outer in lineage(holder).take_while(|outer| !is(outer, WHOLE_PAGE)) {
        if holds(&outer) {
            return Some(vec![outer]);
        }
        if let Some(run) = run_under(&outer).filter(|_| holding.is_some()) {
            return run.iter().any(holds).then_some(run);
        }
        if is(&outer, PART) || is_card(&outer, holding) {
            return holding.is_none().then(|| vec![outer]);
        }
    }
    None
}

/// Collects what follows a heading up to the next, for sections that have no element of their own.
fn run_under(heading: &Element) -> Option<Vec<Element>> {
    let tag = is(heading, HEADING).then(|| node::tag_name(heading))?;
    let is_peer = |other: &Element| is(other, HEADING) && node::tag_name(other) <= tag;
    let has_peer = tree::children(&heading.parent_node()?).any(|other| other != *heading && is_peer(&other))
        || is(&heading.parent_element()?, WHOLE_PAGE);
    has_peer.then(|| {
        std::iter::successors(heading.next_element_sibling(), Element::next_element_sibling)
            .take_while(|next| !is_peer(next))
            .collect()
    })
}

/// Whether it is one of several like things, as a card is, and not a cell of one.
fn is_card(element: &Element, holding: Option<&Set>) -> bool {
    let shape = |element: &Element| {
        let class = attribute_text(element, "class").split_ascii_whitespace().next().map(String::from);
        (node::tag_name(element), class, element.first_element_child().map(|first| node::tag_name(&first)))
    };
    let has_own_words = |other: &Element| {
        let in_controls: usize = node::select_in(other, CONTROL)
            .first(20)
            .map(|control| squeeze(&node::text_content(&control)).len() + 1)
            .sum();
        !is(other, CONTROL) && squeeze(&node::text_content(other)).len() > in_controls
    };
    let is_alike = |other: Element| {
        shape(&other) == shape(element)
            && has_own_words(&other)
            && (element.child_element_count() > 1 || holding.is_some_and(|holding| holding.has(&other)))
    };
    [element.previous_element_sibling(), element.next_element_sibling()].into_iter().flatten().any(is_alike)
}
