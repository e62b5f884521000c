//! Paints scrolled boxes. An image cannot be scrolled, so the content goes in an inner box that is moved.

use webext::js;

use super::boxes::BoxCopy;
use crate::screenshot::geometry::{Offset, Rect, px};

pub struct Scrolling {
    scrolled: Offset,
    /// The padding box, without scroll bars.
    port: Offset,
    content: Offset,
    /// The room that the vertical and the horizontal bar take.
    gutter: Offset,
    /// In right-to-left text the vertical bar is on the left.
    left_gutter: f64,
}

impl Scrolling {
    /// Gives None if the element is not scrolled and shows no bars.
    pub fn of(copy: &BoxCopy) -> Option<Self> {
        let (element, style, frame) = (&copy.child.element, &copy.child.style, &copy.as_parent.frame);
        if copy.child.display == "inline" || copy.child.display.contains("table") {
            return None;
        }
        let pair = |x, y| [x, y].map(|name| js::get(element, name).as_f64().unwrap_or_default()).into();
        let inside = (
            frame.width - style.border("left") - style.border("right"),
            frame.height - style.border("top") - style.border("bottom"),
        );
        let client: Offset = pair("clientWidth", "clientHeight");
        // Client sizes are rounded, so a small difference is no scroll bar.
        let bar = |room: f64| if room > 2.0 { room.round() } else { 0.0 };
        let gutter = (bar(inside.0 - client.0), bar(inside.1 - client.1));
        let scrolled: Offset = pair("scrollLeft", "scrollTop");
        (scrolled != (0.0, 0.0) || gutter != (0.0, 0.0)).then(|| Self {
            scrolled,
            port: (inside.0 - gutter.0, inside.1 - gutter.1),
            content: pair("scrollWidth", "scrollHeight"),
            gutter,
            left_gutter: if style.get("direction") == "rtl" { gutter.0 } else { 0.0 },
        })
    }

    pub fn content_shift(&self) -> Offset {
        (self.left_gutter - self.scrolled.0, -self.scrolled.1)
    }

    pub fn content_css(&self, copy: &BoxCopy, layout: &str) -> String {
        let style = &copy.child.style;
        // What is positioned against the scroller scrolls with it.
        let position =
            if copy.child.position != "static" || style.is_transformed() { "relative" } else { "static" };
        let padding = style.get("padding");
        let (x, y) = self.content_shift();
        let port = Rect { left: x, top: y, width: self.port.0, height: self.port.1 };
        format!("{layout}position:{position};padding:{padding};{}", in_padding_box(copy, port))
    }

    pub fn bars(&self, copy: &BoxCopy) -> String {
        let left = if self.left_gutter > 0.0 { 0.0 } else { self.port.0 };
        let vertical = Rect { left, top: 0.0, width: self.gutter.0, height: self.port.1 };
        // The horizontal bar also covers the corner between the two.
        let width = self.port.0 + self.gutter.0;
        let horizontal = Rect { left: 0.0, top: self.port.1, width, height: self.gutter.1 };
        let draw = |track: Rect, thumb| match track.is_empty() {
            true => String::new(),
            false => format!("<div style=\"position:relative;{}{thumb}\"/>", in_padding_box(copy, track)),
        };
        draw(vertical, bar_css(true, self.scrolled.1, self.port.1, self.content.1))
            + &draw(horizontal, bar_css(false, self.scrolled.0, self.port.0, self.content.0))
    }
}

fn in_padding_box(copy: &BoxCopy, rect: Rect) -> String {
    let style = &copy.child.style;
    let [left, top, width, height] =
        [rect.left - style.padding("left"), rect.top - style.padding("top"), rect.width, rect.height].map(px);
    format!(
        "grid-area:1/1;place-self:start left;box-sizing:border-box;margin:{top} 0 0 {left};width:{width};height:{height};"
    )
}

/// A plain scroll bar as a background, with its thumb where the real one is.
pub fn bar_css(is_vertical: bool, scrolled: f64, port: f64, content: f64) -> String {
    let track = "light-dark(#fcfcfc,#2c2c2c)";
    if content <= port {
        return format!("background:{track};");
    }
    let length = (port * port / content).max(20.0);
    let start = px(scrolled.rem_euclid(content - port + 1.0) / (content - port) * (port - length));
    let length = px(length);
    let place =
        if is_vertical { format!("50% {start}/60% {length}") } else { format!("{start} 50%/{length} 60%") };
    format!("background:linear-gradient(#8b8b8b,#8b8b8b) {place} no-repeat {track};")
}
