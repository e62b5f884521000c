//! Moves the focus as Tab does: <https://html.spec.whatwg.org/#sequential-focus-navigation>.

use web_sys::{Element, ScrollLogicalPosition};
use webext::js;

use super::controls::radio_group;
use crate::dom::field::FieldKind;
use crate::dom::node::is;
use crate::dom::tree::closest;
use crate::dom::{field, layout, shadow, tree};
use crate::find::actionable;
use crate::input::scrolling::Positions;
use crate::page::Page;
use crate::state::focus;

pub async fn advance(page: &Page, backwards: bool) {
    let Some(root) = gloo_utils::document().document_element() else { return };
    let from = focus::current().or_else(|| page.last_hovered()).filter(|from| !is(from, "html,body"));
    let modal = from.as_ref().and_then(|from| closest(from, "dialog:modal"));
    let mut order = sequence(modal.as_ref().unwrap_or(&root), from.as_ref());
    if backwards {
        order.reverse();
    }
    let place = order.iter().position(|stop| Some(stop) == from.as_ref());
    let (passed, ahead) = order.split_at(place.map_or(0, |place| place + 1));
    // Past the last stop the focus leaves for the browser's own controls, which a modal does not allow here.
    let candidates =
        ahead.iter().chain(passed.iter().filter(|_| modal.is_some() || focus::current().is_none()));
    let Some(next) =
        candidates.filter(|stop| is_stop(page, stop, from.as_ref())).find(|stop| page.focus.give(stop))
    else {
        return page.focus.clear();
    };
    if FieldKind::of(next) == Some(FieldKind::Line) {
        js::invoke(next, "select", &[]);
    }
    let positions = Positions::around(next);
    layout::scroll_into_view(next, ScrollLogicalPosition::Nearest);
    positions.settle(page).await;
}

/// Lists the possible stops and the starting point in tab order: positive `tabindex` first, then the rest.
fn sequence(scope: &Element, from: Option<&Element>) -> Vec<Element> {
    let (mut numbered, mut rest) = (Vec::<(f64, Element)>::new(), Vec::new());
    for element in
        tree::descendants(scope).filter(|element| Some(element) == from || field::is_focusable(element))
    {
        match tab_index(&element) {
            index if index > 0.0 => {
                numbered.insert(numbered.partition_point(|(other, _)| *other <= index), (index, element))
            }
            _ => rest.push(element),
        }
    }
    numbered.into_iter().map(|(_, element)| element).chain(rest).collect()
}

fn tab_index(element: &Element) -> f64 {
    element.get_attribute("tabindex").map_or(0.0, |index| js_sys::parse_int(&index, 10))
}

fn is_stop(page: &Page, element: &Element, from: Option<&Element>) -> bool {
    let is_skipped_host = |host: Element| shadow::root(&host).is_some() && tab_index(&host) < 0.0;
    let delegates = shadow::root(element).is_some_and(|root| js::get(&root, "delegatesFocus").is_truthy());
    field::is_focusable(element)
        && !(tab_index(element) < 0.0 || delegates || tree::lineage(element).any(is_skipped_host))
        && layout::is_rendered(element)
        && actionable::ensure_not_inert(page, element).is_ok()
        && (!is(element, "input[type=radio]") || stands_for_its_group(element, from))
}

/// A group of radio buttons is one stop: its ticked button, if it has one.
fn stands_for_its_group(radio: &Element, from: Option<&Element>) -> bool {
    let group = radio_group(radio);
    !from.is_some_and(|from| group.contains(from))
        && (is(radio, ":checked") || !group.iter().any(|other| is(other, ":checked")))
}
