//! Locates the areas of an image map, which have no box of their own.

use web_sys::{DomRect, Element};

use crate::dom::names::Tag;
use crate::dom::node::{self, attribute_text};

pub fn image_of(area: &Element) -> Option<Element> {
    let map = (node::tag(area) == Tag::Area).then(|| area.closest("map").ok())??;
    let names = ["name", "id"].map(|name| format!("#{}", attribute_text(map.as_ref().unwrap_or(area), name)));
    node::root(area)
        .select("img[usemap]")
        .iter()
        .find(|image| names.contains(&attribute_text(image, "usemap")))
}

pub fn bounds(area: &Element) -> Option<DomRect> {
    let image = image_of(area)?.get_bounding_client_rect();
    let numbers = coordinates(area);
    let extent = |axis: usize| {
        numbers
            .iter()
            .skip(axis)
            .step_by(2)
            .fold((f64::MAX, f64::MIN), |(least, most), at| (least.min(*at), most.max(*at)))
    };
    let ((left, right), (top, bottom)) = match numbers.as_slice() {
        [] => ((0.0, image.width()), (0.0, image.height())),
        [x, y, radius] => ((x - radius, x + radius), (y - radius, y + radius)),
        _ => (extent(0), extent(1)),
    };
    DomRect::new_with_x_and_y_and_width_and_height(
        image.left() + left,
        image.top() + top,
        right - left,
        bottom - top,
    )
    .ok()
}

/// Finds the area at a point by hand, because Firefox's `elementFromPoint` stops at the image.
pub fn area_at(image: &Element, x: f64, y: f64) -> Option<Element> {
    let rect = image.has_attribute("usemap").then(|| image.get_bounding_client_rect())?;
    let (x, y) = (x - rect.left(), y - rect.top());
    let holds_point = |area: &Element| match coordinates(area).as_slice() {
        [] => true,
        [across, down, radius] => (x - across).powi(2) + (y - down).powi(2) <= radius.powi(2),
        [left, top, right, bottom] => (*left..=*right).contains(&x) && (*top..=*bottom).contains(&y),
        // A ray from a point inside crosses an odd number of sides.
        corners => {
            let sides = corners.chunks_exact(2).zip(corners.chunks_exact(2).cycle().skip(1));
            sides
                .filter(|(a, b)| {
                    (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
                })
                .count()
                % 2
                == 1
        }
    };
    node::root(image)
        .select("area[href]")
        .iter()
        .find(|area| holds_point(area) && image_of(area).as_ref() == Some(image))
}

fn coordinates(area: &Element) -> Vec<f64> {
    attribute_text(area, "coords")
        .split([',', ' ', ';'])
        .map(js_sys::parse_float)
        .filter(|number| number.is_finite())
        .collect()
}
