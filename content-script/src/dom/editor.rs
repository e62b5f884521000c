//! Reads code editors and terminals, which draw their text line by line and may take keys in a hidden field.

use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use super::field::FieldKind;
use super::node::{self, NodeKind, is};
use super::text::inner_text;
use super::tree::{self, Children};
use super::{layout, style};

/// An editor's lines are no deeper than this in the box that shows it.
const DEEPEST_LINES: usize = 8;

/// Finds the box that shows the text, if this field is hidden and only catches the keys.
pub fn display_of(field: &Element) -> Option<Element> {
    let is_sliver = |element: &Element| {
        let rect = element.get_bounding_client_rect();
        rect.width() <= 2.0 || rect.height() <= 2.0
    };
    let is_unseen = || {
        is_sliver(field)
            || style::property(field, "opacity") == "0"
            || field.parent_element().is_some_and(|parent| is_sliver(&parent) && layout::clips(&parent))
    };
    let only_catches_keys =
        matches!(FieldKind::of(field), Some(FieldKind::TextArea | FieldKind::EditContext)) && is_unseen();
    only_catches_keys.then(|| tree::ancestors(field).find(|outer| layout::area(outer) > 1_000.0))?
}

/// A terminal sends each key to a program, so its caret must not be moved. It is recognised by taking one
/// line at a time, or by calling itself a terminal.
pub fn is_terminal(field: &Element) -> bool {
    let says_so = |element: Element| {
        is(&element, "textarea[aria-multiline=false],[aria-label*=terminal i],[class~=terminal i]")
    };
    display_of(field).is_some() && tree::lineage(field).take(4).any(says_so)
}

pub fn is_monospace(element: &Element) -> bool {
    let family = style::property(element, "font-family").to_ascii_lowercase();
    ["mono", "courier", "consolas", "menlo"].iter().any(|name| family.contains(name))
}

/// Finds the element whose children are the lines of this field's editor.
pub fn lines_holder(field: &Element) -> Option<Element> {
    let Some(display) = display_of(field) else {
        return Some(field.clone())
            .filter(|host| FieldKind::of(host) == Some(FieldKind::Rich) && is_monospace(host));
    };
    let (mut best, mut level) = (None, vec![display]);
    for _ in 0..DEEPEST_LINES {
        let mut next = Vec::new();
        for holder in level {
            let children: Vec<_> = tree::children(&holder)
                .filter(|child| layout::is_rendered(child) && is(child, "div,pre"))
                .collect();
            if are_stacked(&children) && is_monospace(&holder) && !node::contains(&holder, field) {
                // Letters tell the text from the gutter, which has only digits.
                let text = text_of_lines(&holder);
                let letters = text.bytes().filter(|byte| *byte > b' ' && !byte.is_ascii_digit()).count();
                // What wraps the lines may have an empty spacer below them.
                let lines = children
                    .iter()
                    .filter(|line| letters == 0 || !node::text_content(line).is_empty())
                    .count();
                let score = (letters, lines, is(&holder, ":has(span)"));
                // In an empty editor the inner element wins, because the outer one also wraps the caret.
                let is_within = |outer: &Element| score.0 == 0 && score.2 && node::contains(outer, &holder);
                best = best
                    .filter(|(most, outer): &((usize, _, _), _)| {
                        *most > score && !(most.0 == 0 && is_within(outer))
                    })
                    .or(Some((score, holder)));
            }
            next.extend(children.into_iter().take(12));
        }
        level = next;
    }
    best.map(|(_, holder)| holder)
}

fn are_stacked(lines: &[Element]) -> bool {
    let tops: Vec<_> = lines.iter().take(3).map(|line| layout::bounds(line).top()).collect();
    !tops.is_empty() && tops.windows(2).all(|pair| (pair[0] - pair[1]).abs() > 4.0)
}

/// Joins the lines that are drawn, and keeps their spaces.
pub fn text_of_lines(holder: &Element) -> String {
    let is_line = |child: &Node| {
        node::kind(child) == NodeKind::Element && !style::of(child.unchecked_ref()).display().is_inline()
    };
    let text = if Children::light(holder)
        .all(|child| is_line(&child) || node::text_content(&child).trim_ascii().is_empty())
    {
        let mut lines: Vec<(f64, String)> = Vec::new();
        for line in tree::children(holder)
            .filter(|line| is_line(line) && layout::is_rendered(line) && !is(line, DECORATION))
        {
            // Lines are sorted by position, because an editor reuses their elements in any order.
            let (bounds, text) = (layout::bounds(&line), text_of_line(&line));
            // The layers of the caret and the selection have no height.
            if bounds.height() > 0.0 || !text.trim().is_empty() {
                lines
                    .insert(lines.partition_point(|(other, _)| *other <= bounds.top()), (bounds.top(), text));
            }
        }
        lines.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n")
    } else {
        inner_text(holder)
    };
    text.replace(['\u{feff}', '\u{200b}', '\u{200c}'], "").replace('\u{a0}', " ")
}

/// Matches placeholders, line numbers and the room kept for lines that are not drawn.
const DECORATION: &str = "[contenteditable=false],[aria-hidden=true]";

fn text_of_line(line: &Element) -> String {
    let (mut text, mut stack) = (String::new(), vec![Children::light(line)]);
    while let Some(children) = stack.last_mut() {
        match children.next() {
            None => drop(stack.pop()),
            Some(child) if node::kind(&child) == NodeKind::Text => text.push_str(&node::text_content(&child)),
            Some(child) if node::kind(&child) != NodeKind::Element => {}
            Some(child) if is(child.unchecked_ref(), "br") => text.push('\n'),
            Some(child)
                if !is(child.unchecked_ref(), DECORATION) && layout::is_rendered(child.unchecked_ref()) =>
            {
                stack.push(Children::light(&child))
            }
            Some(_) => {}
        }
    }
    // The last break only keeps the line open.
    text.strip_suffix('\n').unwrap_or(&text).into()
}

/// Whether this is the column of line numbers beside an editor, or a helper field of the editor's own.
pub fn is_margin(aria_hidden: &Element) -> bool {
    let is_numbers =
        || !node::text_content(aria_hidden).contains(|letter: char| letter.is_ascii_alphabetic());
    let is_gutter = || {
        is(aria_hidden, "div:has(> div)")
            && tree::lineage(aria_hidden)
                .take(1)
                .chain(tree::children(aria_hidden).take(3))
                .any(|part| is_monospace(&part))
            && is_numbers()
            && tree::ancestors(aria_hidden).take(2).any(|editor| is(&editor, ":has(textarea,[role=textbox])"))
    };
    is_gutter() || (is(aria_hidden, "textarea[readonly]") && display_of(aria_hidden).is_some())
}

/// Whether an editor keeps room for lines that it has not drawn.
pub fn draws_part(field: &Element, holder: &Element) -> bool {
    let is_room = |line: &Element| !line.has_child_nodes() && layout::bounds(line).height() > 100.0;
    let lines = tree::children(holder).filter(|line| !is(line, DECORATION) && !is_room(line));
    let (drawn, top) = lines
        .map(|line| layout::bounds(&line))
        .fold((0.0, f64::MAX), |(drawn, top), line| (drawn + line.height(), top.min(line.top())));
    let Some(display) = display_of(field) else {
        return drawn > 300.0 && layout::bounds(holder).height() > drawn + 700.0;
    };
    if drawn > 0.0 && top - layout::bounds(holder).top() > 60.0 {
        return true;
    }
    let shown = layout::bounds(&display).height();
    let tallest =
        tree::descendants(&display).take(60).map(|part| layout::bounds(&part).height()).fold(0.0, f64::max);
    drawn > shown * 0.9 && tallest > drawn + 60.0
}
