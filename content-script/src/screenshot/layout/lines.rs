//! Lays out text and inline elements, which the browser breaks into lines again. Of a long run, such as a
//! highlighted source file, the lines far above and below what shows are left out.

use js_sys::JsString;

use super::container::{Container, LayoutStep, Placement};
use super::items::{BoxLevel, Child, Item};
use crate::screenshot::geometry::px;

/// Skipping fewer items than this is not worth the chance of misplacing a line.
const WORTH_SKIPPING: usize = 40;

pub fn arrange(container: &Container, mut items: Vec<Item>) -> Vec<LayoutStep> {
    let paint = |item| LayoutStep::Paint(item, Placement::InFlow);
    if container.whole {
        return items.into_iter().map(paint).collect();
    }
    drop_below(container, &mut items);
    items.dedup_by(join_texts);
    let Some(skip) = Skip::find(container, &items) else { return items.into_iter().map(paint).collect() };

    let mut steps = Vec::new();
    for (index, mut item) in items.into_iter().enumerate() {
        if let Item::Text { text, .. } = &mut item {
            if index + 1 == skip.from {
                *text = text.slice(0, after_last_newline(text));
            } else if index + 1 == skip.to {
                *text = text.slice(after_last_newline(text), text.length());
            }
        }
        if index == skip.from {
            steps.push(LayoutStep::Markup(format!("<div style=\"height:{}\"/>", px(skip.height))));
        }
        let indents_next_line = index + 1 == skip.to && matches!(item, Item::Text { .. });
        if !(skip.from..skip.to).contains(&index) || indents_next_line || is_shown_apart(container, &item) {
            steps.push(paint(item));
        }
    }
    steps
}

fn is_shown_apart(container: &Container, item: &Item) -> bool {
    match item {
        Item::Pseudo { level, .. } => *level == BoxLevel::OutOfFlow,
        _ => item.child().is_some_and(|child| child.level == BoxLevel::OutOfFlow && container.keeps(child)),
    }
}

fn in_flow(item: &Item) -> Option<&Child> {
    item.child().filter(|child| child.level != BoxLevel::OutOfFlow)
}

fn is_shown_in_flow(container: &Container, item: &Item) -> bool {
    in_flow(item).is_some_and(|child| container.keeps(child))
}

/// Dropping a positioned element, such as a line number, can leave one text in two pieces.
fn join_texts(next: &mut Item, first: &mut Item) -> bool {
    let (
        Item::Text { text, host: None, is_blank },
        Item::Text { text: more, host: None, is_blank: is_more_blank },
    ) = (first, next)
    else {
        return false;
    };
    (*text, *is_blank) = (text.concat(more), *is_blank && *is_more_blank);
    true
}

fn drop_below(container: &Container, items: &mut Vec<Item>) {
    let last_shown = items.iter().rposition(|item| is_shown_in_flow(container, item));
    let is_below =
        |item: &Item| in_flow(item).is_some_and(|child| child.rect().top > container.survey.reach.bottom());
    let start = last_shown.map_or(0, |index| index + 1);
    let end = items.iter().skip(start).position(is_below).map_or(items.len(), |offset| start + offset);
    let mut index = 0;
    items.retain(|item| {
        index += 1;
        let is_out_of_flow = item.child().is_some_and(|child| child.level == BoxLevel::OutOfFlow);
        is_shown_apart(container, item) || (index <= end && !is_out_of_flow)
    });
}

/// Whole lines to leave out: from one element that starts a line up to another.
struct Skip {
    from: usize,
    to: usize,
    height: f64,
}

impl Skip {
    fn find(container: &Container, items: &[Item]) -> Option<Self> {
        if items.len() < WORTH_SKIPPING {
            return None;
        }
        let keeps_newlines = container.style.get("white-space-collapse") != "collapse";
        let line_top = |index| Some((index, top_if_first_on_line(items, index, keeps_newlines)?));
        let first_shown = items.iter().position(|item| is_shown_in_flow(container, item));
        let starts = (0..first_shown.unwrap_or(items.len())).filter_map(line_top);
        let mut above = starts.filter(|&(_, top)| top < container.survey.reach.top);
        let (to, to_top) = above.next_back()?;
        // A float and a word on the same line have different tops.
        let level = |index| items.get(index).and_then(Item::child).map(|child: &Child| child.level);
        let (from, from_top) = above.find(|&(index, _)| level(index) == level(to))?;
        let (_, height) = container.frame.to_screen.undo((0.0, to_top - from_top));
        (to - from >= WORTH_SKIPPING).then_some(Self { from, to, height })
    }
}

/// The top of the element at `index`, if at most text after a newline is before it on its line.
fn top_if_first_on_line(items: &[Item], index: usize, keeps_newlines: bool) -> Option<f64> {
    let child = in_flow(items.get(index)?)?;
    let top = child.rect().top;
    let before = items.get(..index)?.iter().rev().find(|item| item.takes_a_line())?;
    let is_first = match before {
        Item::Text { text, .. } => {
            keeps_newlines && after_last_newline(text) > 0 && std::ptr::eq(before, items.get(index - 1)?)
        }
        Item::Element(previous) => {
            child.level == BoxLevel::Inline && (previous.is("br") || previous.rect().bottom() <= top)
        }
        Item::Pseudo { .. } => false,
    };
    is_first.then_some(top)
}

fn after_last_newline(text: &JsString) -> u32 {
    (text.last_index_of("\n", i32::MAX) + 1) as u32
}
