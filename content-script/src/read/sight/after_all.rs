//! Finds the reasons why a person sees a text that its styles seem to hide. Each only keeps text in a read.

use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element};
use webext::js;
use wu_core::outline::colour::Colour;

use crate::dom::node::{self, is};
use crate::dom::style::{self, Keyword, Pseudo, Style};
use crate::dom::{layout, root, tree};

/// So many neighbours on each side, and so many elements inside each, are looked at.
const NEAR: usize = 20;
/// A ribbon is often drawn as a border of more than this.
const THICK_PX: f64 = 10.0;
const MEDIA: &str = "img,video,canvas,svg,iframe,object,embed";

pub fn is_animated(element: &Element) -> bool {
    let animations = js::invoke(element, "getAnimations", &[]).map(JsCast::unchecked_into::<Array>);
    animations.iter().flat_map(Array::iter).any(|animation| js::get(&animation, "playState") != "finished")
}

/// Whether a transparent element is set to appear: when it is scrolled to, or as a carousel's next slide.
pub fn is_waiting_to_fade_in(element: &Element, style: &Style) -> bool {
    let has_transition = style.get("transition-duration").contains(|digit| matches!(digit, '1'..='9'))
        && style.get("transition-property").split(", ").any(|name| matches!(name, "all" | "opacity"));
    // A script that reveals content as it scrolls into view also holds it a little out of place.
    let is_held_below = || {
        (style.get("transform") != "none" || style.get("will-change").contains("opacity"))
            && root::root_element()
                .is_some_and(|page| layout::bounds(element).bottom() > f64::from(page.client_height()))
    };
    has_transition || is_held_below() || is_slide(element)
}

/// Whether a neighbour of its kind and width, at its height, is on show.
fn is_slide(element: &Element) -> bool {
    let (own, tag) = (layout::bounds(element), node::tag_name(element));
    let page_width = root::root_element().map_or(0.0, |page| f64::from(page.client_width()));
    let is_shown_twin = |other: Element| {
        let rect = layout::bounds(&other);
        node::tag_name(&other) == tag
            && (rect.top() - own.top()).abs() < 1.0
            && (rect.width() - own.width()).abs() < 1.0
            && rect.right() > 0.0
            && rect.left() < page_width
            && layout::is_opaque(&other)
    };
    own.width() > 1.0 && !style::of(element).display().is_inline() && neighbours(element).any(is_shown_twin)
}

fn neighbours(element: &Element) -> impl Iterator<Item = Element> + use<> {
    let side = |step: fn(&Element) -> Option<Element>| std::iter::successors(step(element), step).take(NEAR);
    side(Element::previous_element_sibling).chain(side(Element::next_element_sibling))
}

/// The part of the page that scrolling can bring into the window, by the window's own coordinates.
#[derive(Clone, Copy)]
pub struct Reach {
    left: f64,
    right: f64,
    top: f64,
}

impl Reach {
    const ALL: Self = Self { left: f64::MIN, right: f64::MAX, top: f64::MIN };

    pub fn has(self, text: &DomRect) -> bool {
        text.right() > self.left && text.bottom() > self.top && text.left() < self.right
    }
}

/// Whether scrolling, or a carousel or a canvas that pans, brings a text from outside the window into it.
pub fn is_within_reach(holder: &Element, text: &DomRect) -> bool {
    reach_inside(holder).has(text) || tree::lineage(holder).any(|outer| is_slide(&outer))
}

pub fn reach_inside(holder: &Element) -> Reach {
    let (window, page) = (gloo_utils::window(), root::root_element());
    let width = page.as_ref().map_or(0.0, |page| f64::from(page.client_width()));
    let (mut left, mut right, mut up) =
        (window.scroll_x().unwrap_or(0.0), 0.0, window.scroll_y().unwrap_or(0.0));
    let (mut is_on_track, mut is_page_locked) = (false, false);
    for outer in tree::lineage(holder) {
        let (style, is_page) = (style::of(&outer), Some(&outer) == page.as_ref());
        let clips = style.overflow_x() != Keyword::Visible;
        if is_on_track && (clips || style.position() == Keyword::Fixed) {
            return Reach::ALL;
        }
        is_on_track |= outer != *holder && style.get("transform") != "none";
        is_page_locked |=
            is(&outer, "html,body") && matches!(style.overflow_x(), Keyword::Hidden | Keyword::Clip);
        if !clips && !is_page {
            continue;
        }
        let range = f64::from(outer.scroll_width() - outer.client_width());
        let is_reversed = style.get("flex-direction").ends_with("reverse");
        let starts_at_right = is_reversed
            || style.get("direction") == "rtl"
            || style.get("writing-mode").ends_with("rl")
            || (is_page && is(&outer, ":has(> body:dir(rtl))"));
        left += if starts_at_right { range } else { f64::from(outer.scroll_left()) };
        right += if is_page_locked { 0.0 } else { range };
        if !is_page {
            up += f64::from(if is_reversed { outer.scroll_height() } else { outer.scroll_top() });
        }
    }
    Reach { left: -left, right: width + right, top: -up }
}

/// Whether the letters are outlined or cut from a background, or lie on something other than a plain colour.
pub fn is_painted_otherwise(holder: &Element, text: Option<&DomRect>, is_clear: bool) -> bool {
    let own = style::of(holder);
    if own.get("text-shadow") != "none"
        || own.get("-webkit-text-stroke-width") != "0px"
        || is(holder, "svg *")
    {
        return true;
    }
    for outer in tree::lineage(holder) {
        let style = style::of(&outer);
        let has_layer = |pseudo| {
            let layer = style::of_pseudo(&outer, pseudo);
            layer.content_keyword() != Keyword::None && layer.position() != Keyword::Static && paints(&layer)
        };
        let has_backdrop = || {
            style.get("background-image") != "none"
                || js_sys::parse_float(&style.get("border-bottom-width")) > THICK_PX
                || style.get("mix-blend-mode") != "normal"
                || style.get("box-shadow").contains("inset")
                || [Pseudo::Before, Pseudo::After].into_iter().any(has_layer)
        };
        if style.get("background-clip").contains("text")
            || is_animated(&outer)
            || (!is_clear && has_backdrop())
        {
            return true;
        }
        let is_backed = Colour::read(&style.get("background-color")).is_some_and(Colour::is_opaque);
        // Clear text on a picture stands for the words in it, as on a page of a PDF.
        let is_behind = |other: Element| text.is_none_or(|text| lies_behind(&other, text, is_clear));
        if (outer == *holder && tree::children(holder).take(NEAR).any(is_behind))
            || (!is_backed && neighbours(&outer).any(is_behind))
        {
            return true;
        }
        if is_backed {
            // A label may stand outside the box whose colour it has.
            let is_outside = |text: &DomRect| !holds(&layout::bounds(&outer), text);
            return !is_clear && !is(&outer, "html,body") && text.is_some_and(is_outside);
        }
    }
    false
}

fn holds(outer: &DomRect, text: &DomRect) -> bool {
    let middle = layout::centre(text);
    (outer.left()..outer.right()).contains(&middle.x) && (outer.top()..outer.bottom()).contains(&middle.y)
}

fn paints(style: &Style) -> bool {
    style.get("background-image") != "none"
        || !Colour::read(&style.get("background-color")).is_some_and(Colour::is_clear)
}

fn lies_behind(neighbour: &Element, text: &DomRect, must_be_picture: bool) -> bool {
    let is_behind = |part: Element| {
        let (rect, style) = (layout::bounds(&part), style::of(&part));
        // The text scrolls over a fixed backdrop.
        let is_backdrop = || {
            style::of(neighbour).position() == Keyword::Fixed && rect.width() > 400.0 && rect.height() > 400.0
        };
        (holds(&rect, text) || is_backdrop()) && (is(&part, MEDIA) || (!must_be_picture && paints(&style)))
    };
    std::iter::once(neighbour.clone()).chain(node::by_tag(neighbour, "*").first(NEAR)).any(is_behind)
}
