//! Scrolls areas. A hidden tab sends no scroll events, so there they are sent from here.

use gloo_utils::document;
use web_sys::{Element, ScrollBehavior, ScrollToOptions};
use webext::js;

use crate::dom::event::Synthetic;
use crate::dom::node::is;
use crate::dom::style;
use crate::dom::tree::lineage;
use crate::page::Page;
use crate::state::clock;

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    fn pick(self, horizontal: &'static str, vertical: &'static str) -> &'static str {
        if self == Self::Horizontal { horizontal } else { vertical }
    }

    fn measure(self, area: &Element, horizontal: &'static str, vertical: &'static str) -> f64 {
        js::get(area, self.pick(horizontal, vertical)).as_f64().unwrap_or(0.0)
    }

    pub fn position(self, area: &Element) -> f64 {
        self.measure(area, "scrollLeft", "scrollTop")
    }

    pub fn page(self, area: &Element) -> f64 {
        self.measure(area, "clientWidth", "clientHeight")
    }

    /// How far the area scrolls from end to end.
    pub fn range(self, area: &Element) -> f64 {
        self.measure(area, "scrollWidth", "scrollHeight") - self.page(area)
    }

    fn overflow(self, element: &Element) -> String {
        style::property(element, self.pick("overflow-x", "overflow-y"))
    }

    pub fn scrolls(self, element: &Element) -> bool {
        if is_page(element) {
            return self.range(element) > 0.0 && !matches!(self.page_overflow().as_str(), "hidden" | "clip");
        }
        let lends_overflow_to_page = || {
            is(element, "body")
                && document().document_element().is_some_and(|root| self.overflow(&root) == "visible")
        };
        self.range(element) > 0.0
            && matches!(self.overflow(element).as_str(), "auto" | "scroll")
            && !lends_overflow_to_page()
    }

    /// The viewport takes the root's overflow, or the body's:
    /// <https://drafts.csswg.org/css-overflow/#overflow-propagation>.
    fn page_overflow(self) -> String {
        let holders = document().document_element().into_iter().chain(document().body().map(Into::into));
        holders
            .map(|holder| self.overflow(&holder))
            .find(|overflow| overflow != "visible")
            .unwrap_or_default()
    }

    pub fn area_around(self, element: &Element) -> Option<Element> {
        lineage(element).find(|area| self.scrolls(area))
    }

    /// Scrolls at once, and returns by how much.
    pub async fn scroll_by(self, page: &Page, area: &Element, distance: f64) -> f64 {
        let (positions, before) = (Positions::around(area), self.position(area));
        let options = ScrollToOptions::new();
        options.set_behavior(ScrollBehavior::Instant);
        js::set(&options, self.pick("left", "top"), &distance.into());
        area.scroll_by_with_scroll_to_options(&options);
        let moved = self.position(area) - before;
        positions.settle(page).await;
        moved
    }
}

fn is_page(element: &Element) -> bool {
    document().scrolling_element().as_ref() == Some(element)
}

/// The scroll positions around an element, noted before something that may change them.
pub struct Positions(Vec<(Element, [f64; 2])>);

impl Positions {
    pub fn around(element: &Element) -> Self {
        Self(lineage(element).map(|area| (area.clone(), position_of(&area))).collect())
    }

    /// Sends the events that the browser will not, and returns whether anything moved.
    pub fn announce(self) -> bool {
        let moved: Vec<_> =
            self.0.into_iter().filter(|(area, before)| position_of(area) != *before).collect();
        for name in ["scroll", "scrollend"].into_iter().filter(|_| clock::is_hidden()) {
            for (area, _) in &moved {
                let event = Synthetic::plain("Event", name);
                if is_page(area) {
                    event.with("bubbles", true).fire(&document())
                } else {
                    event.fire(area)
                };
            }
        }
        !moved.is_empty()
    }

    /// Lets the page see what moved, which it does in its next frame.
    pub async fn settle(self, page: &Page) {
        if self.announce() {
            page.clock.next_frame().await;
        }
    }
}

fn position_of(area: &Element) -> [f64; 2] {
    [Axis::Horizontal.position(area), Axis::Vertical.position(area)]
}
