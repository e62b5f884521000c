//! Finds a point of the viewport at which an element is really on top.

use web_sys::{DomRect, Element, ScrollLogicalPosition as Align};
use wu_core::Failure;

use super::actionable::refusal;
use crate::aria::describe::mention;
use crate::dom::control::{CONTROL, labelled_control};
use crate::dom::layout::{Point, area, boxes, centre, element_at, scroll_into_view};
use crate::dom::node::is;
use crate::dom::text::inner_text;
use crate::dom::tree::{closest, lineage};
use crate::dom::{style, tree};
use crate::page::Page;

/// Where to try within a box, as fractions of its sides. The centre comes first.
const FRACTIONS: [f64; 5] = [0.5, 0.25, 0.75, 0.04, 0.96];

/// Whether a pointer on `hit` acts on `element`.
pub fn reaches(hit: &Element, element: &Element) -> bool {
    let is_its_label = |label: Element| labelled_control(&label).as_ref() == Some(element);
    // The text and icons of a control often leave the pointer to the control itself.
    let is_in_control = || closest(element, CONTROL).is_some_and(|control| tree::contains(&control, hit));
    let is_its_caption = || {
        style::property(hit, "cursor") == "pointer" && inner_text(hit).trim() == inner_text(element).trim()
    };
    let passes_up = || {
        !is(element, CONTROL)
            && tree::contains(hit, element)
            && style::property(element, "pointer-events") == "none"
            && (is_in_control() || is_its_caption())
    };
    // A drawing cannot put text inside a shape, so it lays the text over it, in one group.
    let is_its_shape = || {
        is(element, "text,tspan")
            && style::property(element, "pointer-events") == "none"
            && hit.parent_element().is_some_and(|group| {
                is(&group, "g") && tree::ancestors(element).take(3).any(|outer| outer == group)
            })
    };
    tree::contains(element, hit)
        || closest(hit, "label").is_some_and(is_its_label)
        || passes_up()
        || is_its_shape()
}

/// Finds a point on the element without scrolling, clear of the controls inside it if it can. The error is
/// the element that lies in the way.
pub fn point_on(element: &Element) -> Result<Point, Option<Element>> {
    let (mut on_inner_control, mut obstacle) = (None, None);
    for point in boxes(element).iter().flat_map(points_in) {
        let Some(hit) = element_at(point) else { continue };
        if !reaches(&hit, element) {
            obstacle.get_or_insert(hit);
        } else if is_other_control(&hit, element) {
            on_inner_control.get_or_insert(point);
        } else {
            return Ok(point);
        }
    }
    on_inner_control.ok_or(obstacle)
}

/// A control that fills most of its wrapper is what the wrapper stands for. A small one, such as
/// the delete button of a row, is something else.
fn is_other_control(hit: &Element, element: &Element) -> bool {
    let mut between = lineage(hit).take_while(|inner| inner != element);
    between.find(|inner| is(inner, CONTROL)).is_some_and(|control| {
        let acts_itself = is(element, &format!("{CONTROL},label,[onclick],[tabindex]"))
            || style::property(element, "cursor") == "pointer";
        acts_itself && tree::contains(element, &control) && area(&control) < area(element) / 2.0
    })
}

fn points_in(rect: &DomRect) -> Vec<Point> {
    let window = gloo_utils::window();
    let side =
        |side: Result<wasm_bindgen::JsValue, _>| side.ok().and_then(|side| side.as_f64()).unwrap_or(0.0);
    let (left, top) = (rect.left().max(0.0), rect.top().max(0.0));
    let width = rect.right().min(side(window.inner_width())) - left;
    let height = rect.bottom().min(side(window.inner_height())) - top;
    if width <= 0.0 || height <= 0.0 {
        return Vec::new();
    }
    let row = |down: f64| FRACTIONS.map(|across| Point { x: left + width * across, y: top + height * down });
    FRACTIONS.into_iter().flat_map(row).collect()
}

/// Finds a point on the element, and scrolls it into view and clear of sticky bars if need be.
pub fn bring_into_reach(page: &Page, element: &Element) -> Result<Point, Failure> {
    let Some(first_box) = boxes(element).into_iter().next() else {
        return Err(refusal(page, element, "is hidden: it has no size"));
    };
    if element_at(centre(&first_box)).is_some_and(|hit| reaches(&hit, element))
        && let Ok(point) = point_on(element)
    {
        return Ok(point);
    }
    let mut obstacle = None;
    for align in [Align::Center, Align::End, Align::Start, Align::Center] {
        scroll_into_view(element, align);
        match point_on(element) {
            Ok(point) => return Ok(point),
            Err(hit) => obstacle = hit,
        }
    }
    let why = match obstacle {
        None => "is hidden outside the viewport, where no scrolling reaches".into(),
        Some(hit) if !tree::contains(&hit, element) => {
            format!("is covered by {}", mention(page, &cover(&hit, element)))
        }
        Some(_) if style::property(element, "pointer-events") == "none" => {
            "is disabled by pointer-events: none".into()
        }
        Some(hit) => format!("is hidden or covered by {}", mention(page, &hit)),
    };
    Err(refusal(page, element, &why))
}

/// Finds the whole of what covers the element, such as a banner, since `hit` may be a small part of it.
fn cover(hit: &Element, element: &Element) -> Element {
    let mut outside = lineage(hit).take_while(|outer| !tree::contains(outer, element));
    outside.find(|outer| style::property(outer, "position") != "static").unwrap_or_else(|| hit.clone())
}
