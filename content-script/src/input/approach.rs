//! Brings an element into view, and the pointer onto it.

use web_sys::{Element, ScrollLogicalPosition};
use wu_core::Failure;
use wu_core::tools::element::ElementQuery;

use super::device::pointer::Pointer;
use super::scrolling::Positions;
use crate::aria::named::{ITEM, ROW};
use crate::call::Call;
use crate::dom::layout;
use crate::dom::node::is;
use crate::dom::tree::closest;
use crate::find::locator::{self, Found};
use crate::find::stand_in::{self, PointerTarget};
use crate::find::{actionable, aim, position, within};
use crate::page::Page;

/// A page that puts something new under the pointer each time gets no more tries than this.
pub const APPROACHES: usize = 3;

/// Scrolls an element to where the pointer reaches it. The flag says whether anything moved.
pub fn reveal(page: &Page, element: &Element) -> Result<(PointerTarget, bool), Failure> {
    let positions = Positions::around(element);
    let spot = stand_in::spot(page, element);
    let has_scrolled = positions.announce();
    Ok((spot?, has_scrolled))
}

pub fn reveal_usable(page: &Page, element: &Element) -> Result<(PointerTarget, bool), Failure> {
    actionable::ensure_usable(page, element)?;
    // A select's options are drawn by the browser, where no pointer of ours goes.
    let select = is(element, "option").then(|| closest(element, "select")).flatten();
    reveal(page, select.as_ref().unwrap_or(element))
}

/// Scrolls to an element that takes keys. It may stay covered, since keys reach it anyway.
pub async fn show(page: &Page, element: &Element) {
    let positions = Positions::around(element);
    let has_size = !layout::boxes(element).is_empty();
    if has_size && aim::point_on(element).is_err() {
        layout::scroll_into_view(element, ScrollLogicalPosition::Center);
    }
    positions.settle(page).await;
}

/// Waits for an element and moves the pointer onto it. Scrolling and hovering can both change the
/// page, so it looks again after each.
pub async fn approach(
    call: &Call,
    pointer: &mut Pointer<'_>,
    query: &ElementQuery,
) -> Result<(Found, Element), Failure> {
    if let Some(position) = query.position {
        let (found, point) = position::reach(call, query, position).await?;
        let hit = layout::element_at(point).unwrap_or_else(|| found.element.clone());
        actionable::ensure_usable(call, &hit)?;
        call.checkpoint()?;
        pointer.is_fixed = true;
        pointer.move_to(point).await;
        call.clock.next_task().await;
        return Ok((found, hit));
    }
    if let Some((spot, has_scrolled)) = row_to_hover(call, query).and_then(|row| reveal(call, &row).ok()) {
        land(call, pointer, &spot, has_scrolled).await?;
    }
    for _ in 0..APPROACHES {
        let (found, (spot, has_scrolled)) =
            locator::when_ready(call, query, &|element| reveal_usable(call, element)).await?;
        if land(call, pointer, &spot, has_scrolled).await? {
            return Ok((found, spot.surface));
        }
    }
    Err(Failure::not_actionable("the element moves away, or is covered, whenever the pointer reaches it"))
}

/// A row may show its controls only while the pointer is over it.
fn row_to_hover(call: &Call, query: &ElementQuery) -> Option<Element> {
    query.within.as_ref().or(query.selector.as_ref())?;
    let row_of = |element: &Element| closest(element, &format!("{ROW},{ITEM}"));
    match locator::look(call, query).ok()? {
        Some(Found { element, .. }) => {
            let is_out_of_sight =
                !layout::is_visible(&element) || layout::bounds(&element).right() < layout::FAR_LEFT;
            is_out_of_sight.then(|| row_of(&element))?
        }
        None => {
            let parts = within::parts(call, query.within.as_deref()?).ok()?;
            row_of(parts.first().filter(|first| parts.iter().all(|part| part == *first))?)
        }
    }
}

/// Returns whether the pointer has ended up on the spot's element.
pub async fn land(
    call: &Call,
    pointer: &mut Pointer<'_>,
    spot: &PointerTarget,
    has_scrolled: bool,
) -> Result<bool, Failure> {
    if has_scrolled {
        call.clock.next_frame().await;
    }
    call.checkpoint()?;
    pointer.move_to(spot.point).await;
    call.clock.next_task().await;
    Ok(follow(pointer, &spot.surface).await)
}

/// Keeps the pointer on an element that the page may have shifted.
pub async fn follow(pointer: &mut Pointer<'_>, surface: &Element) -> bool {
    let is_on = |point| layout::element_at(point).is_some_and(|hit| aim::reaches(&hit, surface));
    if pointer.is_fixed || is_on(pointer.point) {
        return true;
    }
    let Ok(point) = aim::point_on(surface) else { return false };
    pointer.move_to(point).await;
    is_on(point)
}
