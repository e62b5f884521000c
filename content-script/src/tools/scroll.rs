//! Runs `browser_scroll`.

use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::tools::scroll::{Direction, Scroll, Scrolled};

use crate::call::Call;
use crate::dom::event::Synthetic;
use crate::dom::layout::{self, Point, is_visible};
use crate::dom::node::is;
use crate::dom::tree::{self, descendants, lineage};
use crate::dom::{root, style};
use crate::find::actionable::{self, refusal};
use crate::find::{aim, locator, position};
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
    let query = params.query();
    let (under, point) = match query.position {
        Some(position) => position::reach(call, &query, position)
            .await
            .map(|(_, point)| (layout::element_at(point), Some(point)))?,
        None if query.names_element() => (
            Some(
                locator::when_ready(call, &query, &|element| ensure_scrollable(call, element))
                    .await?
                    .0
                    .element,
            ),
            None,
        ),
        None => (None, None),
    };
    let area = match &under {
        Some(element) => area_for(element, axis),
        None => Some(viewport.clone()).filter(|viewport| axis.scrolls(viewport)).or_else(|| main_area(axis)),
    };
    let sign =
        if matches!(direction, Direction::Down | Direction::Bottom | Direction::Right) { 1.0 } else { -1.0 };
    let (mut moved, mut at_end) = (0.0, true);
    let is_to_end = matches!(direction, Direction::Top | Direction::Bottom);
    call.checkpoint()?;
    let is_taken =
        !turn_wheel(call, under.as_ref(), point, area.as_ref(), axis, sign * f64::from(params.amount)).await;
    if is_taken && !is_to_end {
        at_end = false;
        call.note("The page took the wheel itself, so the position is not known.");
        call.when_settled(|call, changes| {
            call.effects.borrow_mut().unverified = changes.is_empty();
            Ok(())
        });
    } else if let Some(area) = &area {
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

/// Returns whether the page leaves the scrolling to the browser. With no element, a map that happens to be in view
/// must not get what is meant for the page.
async fn turn_wheel(
    page: &Page,
    under: Option<&Element>,
    point: Option<Point>,
    area: Option<&Element>,
    axis: Axis,
    distance: f64,
) -> bool {
    let Some(outer) = under.or(area).cloned().or_else(root::root_element) else { return true };
    let side = |name| js::get(&gloo_utils::window(), name).as_f64().unwrap_or_default() / 2.0;
    let middle = if under.or(area).is_some() {
        layout::centre(&layout::bounds(&outer))
    } else {
        Point { x: side("innerWidth"), y: side("innerHeight") }
    };
    let point = point.or_else(|| aim::point_on(under.or(area)?).ok()).unwrap_or(middle);
    let is_own = |hit: &Element| {
        area.is_none() || (under.is_some() && tree::contains(&outer, hit) && Some(&outer) != area)
    };
    let target = layout::element_at(point).filter(is_own).unwrap_or_else(|| outer.clone());
    let wheel = Synthetic::input("WheelEvent", "wheel").with("clientX", point.x).with("clientY", point.y);
    wheel.with(if axis == Axis::Horizontal { "deltaX" } else { "deltaY" }, distance).send(page, &target).await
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
