//! Tells whether an element is drawn, and where.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{DomRect, Element, ScrollBehavior, ScrollIntoViewOptions, ScrollLogicalPosition as Align};

use super::names::Tag;
use super::node::{self, is};
use super::style::{self, Display, Keyword};
use super::{shadow, tree};
use crate::dom::image_map;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "checkVisibility"], js_name = call)]
    fn check_visibility(element: &Element, options: &Object) -> bool;
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "getBoundingClientRect"], js_name = call)]
    pub fn bounds(element: &Element) -> DomRect;
}

/// No page scrolls this far, so what stands here was put out of sight.
pub const FAR_LEFT: f64 = -2_000.0;

thread_local! {
    static VISIBLE: Object = options(&["visibilityProperty"]);
    static OPAQUE: Object = options(&["visibilityProperty", "opacityProperty"]);
    static LAID_OUT: Object = options(&["contentVisibilityAuto"]);
}

fn options(names: &[&str]) -> Object {
    let options = Object::new();
    for name in names {
        let _ = Reflect::set(&options, &(*name).into(), &JsValue::TRUE);
    }
    options
}

/// Whether the browser lays the element out and `visibility` does not hide it. It may still be
/// empty, transparent, covered or out of view.
pub fn is_rendered(element: &Element) -> bool {
    VISIBLE.with(|visible| check_visibility(element, visible)) || is_boxless_but_shown(element)
}

/// Whether no `display: none` is on or above the element. Under `visibility: hidden`, a descendant
/// may still show.
pub fn is_displayed(element: &Element) -> bool {
    check_visibility(element, &Object::new()) || is_boxless_but_shown(element)
}

pub fn is_opaque(element: &Element) -> bool {
    OPAQUE.with(|opaque| check_visibility(element, opaque))
}

/// Whether it can be measured without making the browser lay out what `content-visibility` has put off.
pub fn is_laid_out(element: &Element) -> bool {
    LAID_OUT.with(|laid_out| check_visibility(element, laid_out))
}

/// Whether the element is laid out where no eye finds it: clipped away, far off the page, or floating and transparent.
pub fn is_for_screen_readers(element: &Element) -> bool {
    let is_put_away = || {
        let rect = bounds(element);
        (rect.width() <= 1.0 && rect.height() <= 1.0 && clips(element))
            || style::property(element, "clip").starts_with("rect(0px, 0px, 0px")
            || style::property(element, "clip-path") == "inset(50%)"
            || style::property(element, "opacity") == "0"
            || rect.right() < FAR_LEFT
    };
    matches!(style::of(element).position(), Keyword::Absolute | Keyword::Fixed) && is_put_away()
}

/// `display: contents`, the options of a closed select and a canvas's fallback have no box of their own.
fn is_boxless_but_shown(element: &Element) -> bool {
    let has_no_box = |element: &Element| match style::of(element).display() {
        Display::Contents => true,
        _ if node::tag(element) == Tag::Area => {
            image_map::image_of(element).is_some_and(|image| is_rendered(&image))
        }
        Display::None | Display::Detached => false,
        _ => matches!(node::tag(element), Tag::Option | Tag::Optgroup) || is(element, "canvas *"),
    };
    has_no_box(element)
        && style::of(element).is_visible()
        && tree::ancestors(element)
            .find(|ancestor| !has_no_box(ancestor))
            .is_some_and(|holder| check_visibility(&holder, &Object::new()))
}

const BOXES_TRIED: usize = 8;
/// How far to look for the content of an element that has no box of its own.
const DESCENDANTS_TRIED: usize = 50;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// The boxes that the element takes up, or else those of its content.
pub fn boxes(element: &Element) -> Vec<DomRect> {
    let own = image_map::bounds(element).map_or_else(|| own_boxes(element), |area| vec![area]);
    if !own.is_empty() || clips(element) {
        return own;
    }
    let mut inner = tree::descendants(element).take(DESCENDANTS_TRIED).filter(is_rendered);
    inner.find_map(|inner| Some(own_boxes(&inner)).filter(|boxes| !boxes.is_empty())).unwrap_or_else(|| {
        let range = web_sys::Range::new().ok().filter(|range| range.select_node_contents(element).is_ok());
        range.map(|range| range.get_bounding_client_rect()).into_iter().filter(has_area).collect()
    })
}

fn own_boxes(element: &Element) -> Vec<DomRect> {
    let rects = element.get_client_rects();
    (0..rects.length()).filter_map(|index| rects.item(index)).filter(has_area).take(BOXES_TRIED).collect()
}

fn has_area(rect: &DomRect) -> bool {
    rect.width() > 0.0 && rect.height() > 0.0
}

pub fn clips(element: &Element) -> bool {
    style::property(element, "overflow") != "visible"
}

pub fn area(element: &Element) -> f64 {
    let rect = element.get_bounding_client_rect();
    rect.width() * rect.height()
}

pub fn centre(rect: &DomRect) -> Point {
    Point { x: rect.x() + rect.width() / 2.0, y: rect.y() + rect.height() / 2.0 }
}

/// The innermost element that a pointer at this point would touch.
pub fn element_at(point: Point) -> Option<Element> {
    let (x, y) = (point.x as f32, point.y as f32);
    let mut hit = gloo_utils::document().element_from_point(x, y)?;
    while let Some(root) = shadow::root(&hit) {
        // Over slotted text, `elementFromPoint` gives the host again, and only the list goes deeper.
        let stack = node::only_elements(&root.elements_from_point(x, y));
        match stack.into_iter().find(|inner| &inner.get_root_node() == root.unchecked_ref()) {
            Some(inner) => hit = inner,
            None => break,
        }
    }
    image_map::area_at(&hit, point.x, point.y).or(Some(hit))
}

pub fn scroll_into_view(element: &Element, align: Align) {
    let has_box = |element: &Element| element.get_client_rects().length() > 0;
    let mut candidates = image_map::image_of(element)
        .into_iter()
        .chain([element.clone()])
        .chain(tree::descendants(element))
        .chain(tree::lineage(element));
    let options = ScrollIntoViewOptions::new();
    options.set_behavior(ScrollBehavior::Instant);
    options.set_block(align);
    options.set_inline(align);
    if let Some(boxed) = candidates.find(has_box) {
        boxed.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Whether the element is drawn and takes up some room.
pub fn is_visible(element: &Element) -> bool {
    is_rendered(element) && !boxes(element).is_empty()
}
