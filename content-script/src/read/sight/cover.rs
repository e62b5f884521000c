//! Works out what an element and its ancestors do to the text inside: hide it, or put a colour behind it.

use web_sys::Element;
use wu_core::outline::colour::{self, Colour};

use super::after_all;
use crate::dom::node::is;
use crate::dom::style::{self, Keyword, Style, Usual};
use crate::dom::{layout, root};

const LEAST_OPACITY: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
pub enum Hiding {
    Transparent,
    /// By `clip` or `clip-path`, which nothing inside escapes.
    Cut,
    /// By a box of no size. What is fixed escapes it, and so does what is absolute unless the box holds that.
    Overflowing {
        holds_absolute: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Cover {
    /// How the text is hidden, and the depth of the element that does it.
    pub hiding: Option<(Hiding, usize)>,
    /// This is None where it is not known.
    pub background: Option<Colour>,
}

impl Cover {
    /// A frame shows its parent through, and a dark scheme has the browser's own colour.
    pub fn of_canvas() -> Self {
        let is_light = |page: Element| !style::property(&page, "color-scheme").contains("dark");
        let is_white = root::is_top() && root::root_element().is_some_and(is_light);
        Self { hiding: None, background: is_white.then_some(Colour::WHITE) }
    }

    #[inline(never)]
    pub fn inside(self, element: &Element, style: &Style, is_inline: bool, depth: usize) -> Self {
        let background = match style.background() {
            Usual::Clear => self.background,
            _ => Colour::read(&style.get("background-color")).and_then(|own| own.over(self.background)),
        };
        let position = if is_inline { Keyword::Static } else { style.position() };
        let inherited = self.hiding.and_then(|(hiding, depth)| match (hiding, position) {
            // The top layer is drawn apart from its ancestors.
            (_, Keyword::Fixed | Keyword::Absolute) if is(element, ":modal,:popover-open") => None,
            (Hiding::Overflowing { .. }, Keyword::Fixed)
            | (Hiding::Overflowing { holds_absolute: false }, Keyword::Absolute) => None,
            (Hiding::Overflowing { .. }, _) if position != Keyword::Static => {
                Some((Hiding::Overflowing { holds_absolute: true }, depth))
            }
            _ => Some((hiding, depth)),
        });
        let own = || hiding(element, style, is_inline, position).map(|hiding| (hiding, depth));
        Self { hiding: inherited.or_else(own), background }
    }
}

fn hiding(element: &Element, style: &Style, is_inline: bool, position: Keyword) -> Option<Hiding> {
    let is_cut = || {
        style.get("clip").starts_with("rect(0px, 0px, 0px")
            || style.get("clip") == "rect(1px, 1px, 1px, 1px)"
            || matches!(&*style.get("clip-path"), "inset(50%)" | "inset(100%)")
    };
    let has_no_room = || {
        let rect = layout::bounds(element);
        (rect.height() <= 1.0 || (rect.width() <= 1.0 && style.overflow_x() != Keyword::Visible))
            && !is(element, "html,body")
    };
    let hiding = match () {
        () if matches!(position, Keyword::Absolute | Keyword::Fixed) && is_cut() => Hiding::Cut,
        () if !is_inline
            && style.overflow_y() != Keyword::Visible
            && layout::is_laid_out(element)
            && has_no_room() =>
        {
            Hiding::Overflowing { holds_absolute: position != Keyword::Static }
        }
        () if style.opacity() != Usual::One
            && colour::number(&style.get("opacity")).is_some_and(|opacity| opacity <= LEAST_OPACITY)
            && !after_all::is_waiting_to_fade_in(element, style) =>
        {
            Hiding::Transparent
        }
        () => return None,
    };
    (!after_all::is_animated(element)).then_some(hiding)
}
