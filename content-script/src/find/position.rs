//! Reaches the point that a caller names by `x` and `y`.

use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::tools::element::ElementQuery;

use crate::aria::describe::mention;
use crate::aria::named;
use crate::call::Call;
use crate::dom::layout::{self, Point};
use crate::dom::node::is;
use crate::dom::style::{self, Keyword};
use crate::dom::tree;
use crate::find::actionable::{self, refusal};
use crate::find::aim;
use crate::find::locator::{self, Found};
use crate::page::Page;

/// Waits for the element, and scrolls the point into view. With no element, it is whatever lies at the point.
pub async fn reach(call: &Call, query: &ElementQuery, [x, y]: [f64; 2]) -> Result<(Found, Point), Failure> {
    if query.names_element() {
        return locator::when_ready(call, query, &|element| on_element(call, element, Point { x, y })).await;
    }
    let point = Point { x: x - call.terms.aim.frame_offset[0], y: y - call.terms.aim.frame_offset[1] };
    let hit = layout::element_at(point)
        .ok_or_else(|| Failure::invalid_params("'x' and 'y' are outside the viewport"))?;
    if is(&hit, "iframe,frame") {
        return Err(refusal(call, &hit, "is at that point, and is a frame that cannot be entered"));
    }
    call.will_act_on(&hit, named::of);
    Ok((Found::only(hit), point))
}

fn on_element(page: &Page, element: &Element, offset: Point) -> Result<Point, Failure> {
    actionable::ensure_rendered(page, element)?;
    actionable::ensure_not_inert(page, element)?;
    let (width, height) = (layout::bounds(element).width(), layout::bounds(element).height());
    if !(0.0..=width).contains(&offset.x) || !(0.0..=height).contains(&offset.y) {
        return Err(refusal(
            page,
            element,
            &format!("is {} by {} pixels, so 'x' and 'y' are outside it", width as u32, height as u32),
        ));
    }
    let point = || Point {
        x: layout::bounds(element).left() + offset.x.min(width - 0.5),
        y: layout::bounds(element).top() + offset.y.min(height - 0.5),
    };
    // A drawing is often several canvases, one over another.
    let is_layer = |hit: &Element| {
        is(hit, "canvas") && is(element, "canvas") && layout::area(hit) == layout::area(element)
    };
    let is_reached =
        || layout::element_at(point()).is_some_and(|hit| aim::reaches(&hit, element) || is_layer(&hit));
    let page_area = gloo_utils::document().scrolling_element();
    for area in tree::ancestors(element).take_while(|_| !is_reached()) {
        let middle =
            Point { x: f64::from(area.client_width()) / 2.0, y: f64::from(area.client_height()) / 2.0 };
        let centre =
            if Some(&area) == page_area.as_ref() { middle } else { layout::centre(&layout::bounds(&area)) };
        let distance = js::object(&[
            ("left", &(point().x - centre.x).into()),
            ("top", &(point().y - centre.y).into()),
            ("behavior", &"instant".into()),
        ]);
        if Some(&area) == page_area.as_ref()
            || matches!(style::of(&area).overflow_y(), Keyword::Auto | Keyword::Scroll)
        {
            js::invoke(&area, "scrollBy", &[distance]);
        }
    }
    match layout::element_at(point()) {
        _ if is_reached() => Ok(point()),
        Some(hit) => {
            Err(refusal(page, element, &format!("is covered at that point by {}", mention(page, &hit))))
        }
        None => {
            Err(refusal(page, element, "has that point outside the viewport, where no scrolling reaches"))
        }
    }
}
