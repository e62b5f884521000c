//! Paints what the viewport itself draws: the page's background and its scroll bars.

use gloo_utils::document;
use webext::js;

use super::geometry::{Rect, px};
use super::paint::{Painter, bar_css};
use super::style::{Computed, properties};
use super::viewport::rect;

/// Positions the background in `area`, and carries it on over the whole region.
pub fn paint_background(painter: &Painter, style: &Computed, area: Rect, region: Rect) {
    let beyond = [
        area.top - region.top,
        region.right() - area.right(),
        region.bottom() - area.bottom(),
        area.left - region.left,
    ];
    let [top, right, bottom, left] = beyond.map(|length| length.max(0.0).ceil());
    let covering = Rect {
        left: area.left - left,
        top: area.top - top,
        width: area.width + left + right,
        height: area.height + top + bottom,
    };
    let image = properties::with(|groups| painter.drawing.sheet.gated(&groups.background, style));
    painter.raw(&format!(
        "<div class=\"{image}\" style=\"{}padding:{};background-origin:content-box;background-color:{}\"/>",
        covering.css(),
        [top, right, bottom, left].map(px).join(" "),
        style.get("background-color"),
    ));
}

pub fn paint_scroll_bars(painter: &Painter) {
    let Some(scroller) = document().scrolling_element() else { return };
    let (screen, read) = (rect(), |name| js::get(&scroller, name).as_f64().unwrap_or_default());
    let (width, height) = (read("clientWidth"), read("clientHeight"));
    let bars = [
        (
            Rect { left: width, width: screen.width - width, ..screen },
            true,
            "scrollTop",
            height,
            "scrollHeight",
        ),
        (
            Rect { top: height, height: screen.height - height, width, left: 0.0 },
            false,
            "scrollLeft",
            width,
            "scrollWidth",
        ),
    ];
    for (track, is_vertical, scrolled, port, content) in bars.into_iter().filter(|bar| !bar.0.is_empty()) {
        let bar = bar_css(is_vertical, read(scrolled), port, read(content));
        painter.raw(&format!("<div style=\"{}{bar}\"/>", track.css()));
    }
}
