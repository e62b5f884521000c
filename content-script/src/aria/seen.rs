//! Reads the text that a person sees in an element, which may differ from its accessible name.

use web_sys::Element;

use super::reader::{MOST_NODES, Reader};
use crate::dom::facts::Facts;
use crate::dom::style::{self, Keyword};
use crate::dom::{layout, node};

/// Reads all that the element shows, including its fields' values and its images' names.
pub fn shown_text(element: &Element) -> String {
    seen_text(element, u32::MAX)
}

/// Reads a cell as it shows without hovering. A tooltip or a text for screen readers counts only where the cell shows no other.
pub fn cell_text(cell: &Element) -> String {
    let read = |skips: fn(&Element) -> bool, gives_hints| {
        let mut reader = Reader::for_sight(cell, u32::MAX);
        (reader.skips, reader.gives_hints) = (skips, gives_hints);
        reader.content(Facts::of(cell));
        reader.take()
    };
    let holds_actions = |part: &Element| is_put_away(part) && node::is(part, "a,button,:has(a,button)");
    read(is_put_away, false).or_else(|| read(holds_actions, true)).unwrap_or_default()
}

/// A box is often hidden behind a drawing of itself.
fn is_put_away(part: &Element) -> bool {
    let style = style::of(part);
    let is_out_of_sight = match style.position() {
        Keyword::Static => style.get("opacity") == "0" && node::is(part, "a,button,:has(a,button)"),
        _ => layout::is_for_screen_readers(part) || layout::bounds(part).right() < layout::FAR_LEFT,
    };
    is_out_of_sight && !node::is(part, "input,select,:has(input:not([type=hidden]),select)")
}

/// Reads the start of `shown_text`, at a cost that does not grow with the element.
pub fn opening_text(element: &Element) -> String {
    seen_text(element, MOST_NODES)
}

/// Whether `opening_text` has anything. It reads no further than the first word.
pub fn has_text(element: &Element) -> bool {
    let mut reader = Reader::for_sight(element, MOST_NODES);
    reader.stops_at_text = true;
    reader.content(Facts::of(element));
    reader.take().is_some()
}

fn seen_text(element: &Element, nodes_left: u32) -> String {
    let mut reader = Reader::for_sight(element, nodes_left);
    reader.content(Facts::of(element));
    reader.take().unwrap_or_default()
}
