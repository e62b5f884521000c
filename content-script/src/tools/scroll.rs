//! `browser_scroll`.

use web_sys::Element;
use wu_core::Failure;
use wu_core::tools::scroll::{Direction, Scroll, Scrolled};

use crate::call::Call;
use crate::dom::layout::{Point, is_visible};
use crate::dom::node::is;
use crate::dom::tree::{descendants, lineage};
use crate::dom::{layout, style};
use crate::find::actionable::refusal;
use crate::find::locator::Locator;
use crate::find::{actionable, aim, locator};
use crate::input::scrolling::Axis;
use crate::page::Page;

/// The viewport is sampled on a grid of this many points a side, to find its main area.
const GRID: u32 = 7;

pub async fn run(call: &Call, params: Scroll) -> Result<Scrolled, Failure> {
    let direction = params.direction;
    let axis = if matches!(direction, Direction::Left | Direction::Right) {
        Axis::Horizontal
    } else {
        Axis::Vertical
    };
    let viewport = gloo_utils::document()
        .scrolling_element()
        .ok_or_else(|| Failure::not_actionable("the page has nothing to scroll"))?;
    let area = match &params.selector {
        Some(selector) => {
            let (found, ()) = locator::when_ready(call, Locator::selector(selector)?, &|element| {
                ensure_scrollable(call, element)
            })
            .await?;
            area_for(&found.element, axis)
        }
        None => Some(viewport.clone()).filter(|viewport| axis.scrolls(viewport)).or_else(|| main_area(axis)),
    };
    let sign =
        if matches!(direction, Direction::Down | Direction::Bottom | Direction::Right) { 1.0 } else { -1.0 };
    let (mut moved, mut at_end) = (0.0, true);
    if let Some(area) = &area {
        call.checkpoint()?;
        let is_to_end = matches!(direction, Direction::Top | Direction::Bottom);
        let distance = if is_to_end { axis.range(area) + 1.0 } else { params.amount.into() };
        moved = axis.scroll_by(call, area, sign * distance).await.abs();
        at_end = room(area, axis, sign) < 1.0;
    }
    Ok(Scrolled {
        scrolled: direction,
        amount: params.amount,
        current_scroll: axis.position(area.as_ref().unwrap_or(&viewport)).round() as i32,
        at_end,
        moved: (moved.round() != f64::from(params.amount)).then_some(moved.round() as i32),
    })
}

fn ensure_scrollable(page: &Page, element: &Element) -> Result<(), Failure> {
    if is(element, "iframe") {
        return Err(refusal(
            page,
            element,
            "is a frame. Use the ref of an element inside it, from browser_read",
        ));
    }
    actionable::ensure_rendered(page, element)
}

/// The element or its nearest scrolling ancestor. A wrapper that has neither is scrolled inside.
fn area_for(element: &Element, axis: Axis) -> Option<Element> {
    axis.area_around(element)
        .or_else(|| descendants(element).find(|inner| axis.scrolls(inner) && is_visible(inner)))
}

/// The scrolling area that shows in most of the viewport, so one behind a dialog does not count.
fn main_area(axis: Axis) -> Option<Element> {
    let root = gloo_utils::document().document_element()?;
    let along = |step: u32, axis: Axis| {
        (f64::from(step) + 0.5) / f64::from(GRID)
            * axis.page(&gloo_utils::document().scrolling_element().unwrap_or_else(|| root.clone()))
    };
    let points = (0..GRID * GRID)
        .map(|cell| Point { x: along(cell % GRID, Axis::Horizontal), y: along(cell / GRID, Axis::Vertical) });
    let areas: Vec<_> = points
        .filter_map(|point| lineage(&layout::element_at(point)?).filter(|area| axis.scrolls(area)).last())
        .collect();
    let most_seen =
        areas.iter().max_by_key(|area| areas.iter().filter(|other| other == area).count()).cloned();
    most_seen.or_else(|| descendants(&root).find(|area| axis.scrolls(area) && aim::point_on(area).is_ok()))
}

/// How much further the area could go. One that starts at its far end counts down from zero.
fn room(area: &Element, axis: Axis, sign: f64) -> f64 {
    let starts_at_far_end = match axis {
        Axis::Horizontal => {
            (style::property(area, "direction") == "rtl")
                != (style::property(area, "flex-direction") == "row-reverse")
        }
        Axis::Vertical => style::property(area, "flex-direction") == "column-reverse",
    };
    let (position, range) = (axis.position(area), axis.range(area));
    let from_start = if starts_at_far_end || position < 0.0 { position + range } else { position };
    if sign > 0.0 { range - from_start } else { from_start }
}
