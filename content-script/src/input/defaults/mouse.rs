//! Carries out a mouse button's default actions: moving the focus, the caret and a slider's thumb.

use web_sys::Element;
use webext::js;
use wu_core::keys::Modifiers;
use wu_core::tools::click::Button;

use crate::dom::layout::{self, Point};
use crate::dom::node::{attribute_text, is};
use crate::dom::tree::lineage;
use crate::dom::{field, shadow, style};
use crate::input::editing::caret;
use crate::input::send::value_moved;
use crate::page::Page;

const SLIDER: &str = "input[type=range]:enabled";
/// The width of the browsers' own thumb. Its centre stops half of this short of each end.
const THUMB_PX: f64 = 16.0;

pub async fn down(page: &Page, target: &Element, point: Point, button: Button, count: u32, held: Modifiers) {
    let delegates =
        |host: &Element| shadow::root(host).is_some_and(|root| js::get(&root, "delegatesFocus").is_truthy());
    let mut takers = lineage(target).filter(|outer| field::is_focusable(outer) || delegates(outer));
    if !takers.any(|taker| page.focus.give(&taker)) {
        page.focus.clear();
    }
    if button == Button::Left {
        caret::place_at(target, point, count, held.shift);
        drag(page, target, point).await;
    }
    page.focus.react().await;
}

fn bounds_of(slider: &Element) -> (f64, f64) {
    let bound = |name, default| {
        Some(js_sys::parse_float(&attribute_text(slider, name)))
            .filter(|bound| bound.is_finite())
            .unwrap_or(default)
    };
    (bound("min", 0.0), bound("max", 100.0))
}

pub fn thumb_at(slider: &Element, value: f64) -> Point {
    let ((min, max), rect) = (bounds_of(slider), slider.get_bounding_client_rect());
    let along = (value - min) / (max - min);
    let along = if style::property(slider, "direction") == "rtl" { 1.0 - along } else { along };
    let offset = |length: f64| THUMB_PX / 2.0 + along * (length - THUMB_PX);
    let centre = layout::centre(&rect);
    if rect.height() > rect.width() {
        Point { y: rect.top() + offset(rect.height()), ..centre }
    } else {
        Point { x: rect.left() + offset(rect.width()), ..centre }
    }
}

pub async fn drag(page: &Page, pressed: &Element, point: Point) {
    if !is(pressed, SLIDER) {
        return;
    }
    let ((min, max), rect) = (bounds_of(pressed), pressed.get_bounding_client_rect());
    let (offset, length) = if rect.height() > rect.width() {
        (point.y - rect.top(), rect.height())
    } else {
        (point.x - rect.left(), rect.width())
    };
    let along = (offset - THUMB_PX / 2.0) / (length - THUMB_PX).max(1.0);
    let along = if style::property(pressed, "direction") == "rtl" { 1.0 - along } else { along };
    let before = js::get(pressed, "value");
    js::set(pressed, "valueAsNumber", &(min + along * (max - min)).into());
    if js::get(pressed, "value") != before {
        value_moved(page, pressed).await;
        page.focus.change.note(pressed, before.as_string().unwrap_or_default());
    }
}

pub async fn up(page: &Page, pressed: &Element) {
    if is(pressed, SLIDER) {
        page.focus.change.commit();
        page.focus.react().await;
    }
}
