//! Finds what a user points at when a control is hidden behind its label or a styled stand-in.

use web_sys::Element;
use wu_core::Failure;

use super::{actionable, aim};
use crate::dom::control::{CONTROL, labels};
use crate::dom::layout::{Point, is_visible};
use crate::dom::node::is;
use crate::dom::text::inner_text;
use crate::dom::tree::lineage;
use crate::dom::{layout, tree};
use crate::page::Page;

const OFTEN_RESTYLED: &str = "input[type=checkbox],input[type=radio],input[type=file],select,[role=combobox]";
/// A stand-in is the size of a control. Anything taller is an overlay, or a section of the page.
const TALLEST_PX: f64 = 100.0;
const WRAPPERS_TRIED: usize = 3;

pub struct PointerTarget {
    /// The element itself, or what is drawn in its place.
    pub surface: Element,
    pub point: Point,
}

/// Scrolls the element, or what is drawn in its place, to where the pointer can reach it.
pub fn spot(page: &Page, element: &Element) -> Result<PointerTarget, Failure> {
    let refusal = match reach(page, element) {
        Ok(spot) => return Ok(spot),
        Err(refusal) if is(element, OFTEN_RESTYLED) => refusal,
        Err(refusal) => return Err(refusal),
    };
    let labels = labels(element).into_iter().filter(|_| is(element, "input:not([role=combobox])"));
    labels.chain(stand_in(element)).find_map(|surface| reach(page, &surface).ok()).ok_or(refusal)
}

fn reach(page: &Page, surface: &Element) -> Result<PointerTarget, Failure> {
    actionable::ensure_rendered(page, surface)?;
    Ok(PointerTarget { surface: surface.clone(), point: aim::bring_into_reach(page, surface)? })
}

fn stand_in(control: &Element) -> Option<Element> {
    let is_small = |element: &Element| element.get_bounding_client_rect().height() <= TALLEST_PX;
    let is_drawing = |sibling: &Element| {
        is_visible(sibling)
            && is_small(sibling)
            && !is(sibling, CONTROL)
            && tree::inside(sibling, CONTROL).is_empty()
            && inner_text(sibling).trim().chars().count() <= 1
    };
    let drawing = control.next_element_sibling().filter(is_drawing);
    if drawing.is_some() || !layout::is_rendered(control) {
        return drawing;
    }
    let wraps_only_it = |wrapper: &Element| {
        is_small(wrapper) && !is(wrapper, "body,form") && tree::inside(wrapper, OFTEN_RESTYLED).len() == 1
    };
    let mut wrappers = lineage(control).skip(1).take(WRAPPERS_TRIED).take_while(wraps_only_it);
    wrappers.find(|wrapper| {
        let hit = aim::point_on(wrapper).ok().and_then(layout::element_at);
        hit.is_some_and(|hit| is_small(&hit))
    })
}
