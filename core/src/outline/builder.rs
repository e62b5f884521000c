//! Turns a stream of elements and text into few lines: runs of text are joined, a table's cells
//! share a line, and wrappers that add nothing are dropped.

use super::line::Line;
use super::prose::{self, LINE_BYTES};
use crate::secrets::Secrets;

/// From this many lines inside it, nothing that follows changes what becomes of an element. That
/// lets a read stop early and still agree, line for line, with one that goes on.
const SETTLED_LINES: usize = 50;
/// A run of text is not held back beyond this, so that a read can stop within it.
const LONGEST_RUN: usize = 32 * LINE_BYTES;

/// What becomes of an element's line once its content is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Kept,
    /// The line is dropped when the element is empty.
    Region,
    /// Takes its opening text as its name, and is dropped when it is empty.
    Titled,
    /// Takes its text as its name.
    Captioned,
    /// The line is treated as `Captioned`, but dropped when all that it holds is one control.
    Clickable,
    /// Takes its text as its value.
    Field,
    /// The line is treated as `Titled`, but dropped around a single line.
    Row,
    /// Has no line. If it holds only text, that joins the text of the cell before.
    Cell,
    /// Kept only to tie a field or a button to the text around it.
    Item,
}

#[derive(Default)]
pub struct Builder {
    lines: Vec<Line>,
    /// Each open element, with the index of the first line inside it.
    open: Vec<(Shape, usize)>,
    depth: usize,
    run: String,
    run_origin: u32,
    /// The run began with white space that the page keeps.
    is_indented: bool,
    has_gap: bool,
    /// The line count after the last text cell, and how many empty cells wait for their line to begin.
    last_cell: Option<(usize, usize)>,
    least_tokens: usize,
    secrets: Secrets,
}

impl Builder {
    /// A secret or a URL that is split could not be masked afterwards, so a long text is masked first.
    pub fn hiding(secrets: Secrets) -> Self {
        Self { secrets, ..Self::default() }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Estimates the tokens so far, on the low side.
    pub fn least_tokens(&self) -> usize {
        self.least_tokens
    }

    /// Whether `stop` may be called now.
    pub fn is_settled(&self) -> bool {
        self.open.last().is_none_or(|&(_, start)| self.lines.len() >= start + SETTLED_LINES)
    }

    /// Whether no run of text has begun, so that white space would not show.
    pub fn is_between_texts(&self) -> bool {
        self.run.is_empty()
    }

    pub fn text(&mut self, text: &str, is_preformatted: bool, origin: u32) {
        if self.run.is_empty() {
            (self.run_origin, self.is_indented) = (origin, is_preformatted);
        }
        if std::mem::take(&mut self.has_gap) && !text.starts_with(['.', ',', ';', ':', '!', '?', ')']) {
            self.space();
        }
        if is_preformatted {
            self.run.push_str(text);
        } else {
            prose::push_collapsed(&mut self.run, text);
        }
        if self.run.len() > LONGEST_RUN {
            self.end_text();
        }
    }

    /// Keeps the text before from running into the text after.
    pub fn space(&mut self) {
        if !self.run.is_empty() && !self.run.ends_with([' ', '\n']) {
            self.run.push(' ');
        }
    }

    /// Adds a space before the next text, unless punctuation shows that the texts belong together.
    pub fn gap(&mut self) {
        self.has_gap = !self.run.ends_with('(');
    }

    pub fn end_text(&mut self) {
        if !self.run.is_empty() {
            let mut run = std::mem::take(&mut self.run);
            let start = if self.is_indented { run.trim_start_matches('\n') } else { run.trim_ascii_start() };
            self.push_text(start.trim_ascii_end(), self.run_origin);
            run.clear();
            self.run = run;
        }
    }

    fn push_text(&mut self, text: &str, origin: u32) {
        let masked = if text.len() > LINE_BYTES { self.secrets.hide(text) } else { text.into() };
        let mut rest = &*masked;
        while !rest.is_empty() {
            let (first, after) = prose::split_long(rest);
            if !first
                .chars()
                .all(|unseen| unseen.is_whitespace() || matches!(unseen, '\u{200b}' | '\u{feff}'))
            {
                self.push(Line { origin, ..Line::text(first) });
            }
            rest = after;
        }
    }

    fn push(&mut self, line: Line) {
        self.least_tokens += 2 + (line.name.len() + line.value.len()) / 6;
        self.lines.push(Line { depth: self.depth, ..line });
    }

    /// Starts an element. What does not fit its line, of a name or a value, follows as text.
    pub fn open(&mut self, mut line: Line, shape: Shape) {
        self.end_text();
        if shape == Shape::Cell {
            return self.open.push((shape, self.lines.len()));
        }
        let rest_of_name = take_overflow(&mut line.name, &self.secrets);
        let rest_of_value =
            if line.role == "link" { String::new() } else { take_overflow(&mut line.value, &self.secrets) };
        let origin = line.origin;
        self.push(line);
        self.open.push((shape, self.lines.len()));
        self.depth += 1;
        self.push_text(&rest_of_name, origin);
        self.push_text(&rest_of_value, origin);
    }

    #[inline(never)]
    pub fn close(&mut self) {
        self.end_text();
        let Some((shape, start)) = self.open.pop() else { return };
        if shape == Shape::Cell {
            return self.close_cell(start);
        }
        self.depth -= 1;
        if shape == Shape::Row {
            self.last_cell = None;
        }
        let Some((own, inside)) = self.lines.get(start - 1..).and_then(<[Line]>::split_first) else { return };
        let is_bare = own.name.is_empty() && own.reference.is_none() && own.states.is_empty();
        let is_needed = match (shape, inside) {
            (Shape::Region | Shape::Titled | Shape::Row, []) | (Shape::Row, [_]) => !is_bare,
            (Shape::Clickable, [only]) => {
                only.reference.is_none() || !own.name.is_empty() || !own.states.is_empty()
            }
            (Shape::Item, _) => !is_bare || inside.len() >= SETTLED_LINES || ties_a_control(inside),
            _ => true,
        };
        if !is_needed {
            self.lines.remove(start - 1);
            self.lines.iter_mut().skip(start - 1).for_each(|line| line.depth -= 1);
        } else if shape == Shape::Field && own.value.is_empty() {
            self.lines[start - 1].value = self.take_all_text(start, "\n").unwrap_or_default();
        } else if own.name.is_empty() {
            self.lines[start - 1].name = self.take_name(shape, start).unwrap_or_default();
        }
    }

    fn take_name(&mut self, shape: Shape, start: usize) -> Option<String> {
        match (shape, self.lines.get(start..)?) {
            (Shape::Captioned | Shape::Clickable, [only])
                if only.role == "img" && only.reference.is_none() =>
            {
                self.lines.pop().map(|image| image.name)
            }
            (Shape::Captioned | Shape::Clickable | Shape::Titled | Shape::Row, [first, ..])
                if first.is_text() =>
            {
                self.take_all_text(start, " ").or_else(|| Some(self.lines.remove(start).name))
            }
            _ => None,
        }
    }

    /// Removes and joins the lines from `start`, if they are all text and fit one line.
    fn take_all_text(&mut self, start: usize, separator: &str) -> Option<String> {
        let inside = self.lines.get(start..).filter(|inside| inside.len() < SETTLED_LINES)?;
        let bytes: usize = inside.iter().map(|line| line.name.len() + separator.len()).sum();
        if bytes > LINE_BYTES + separator.len() || !inside.iter().all(Line::is_text) {
            return None;
        }
        Some(self.lines.drain(start..).map(|line| line.name).collect::<Vec<_>>().join(separator))
    }

    fn close_cell(&mut self, start: usize) {
        let origin = self.lines.get(start).map_or(0, |line| line.origin);
        let before = self.last_cell.take().filter(|&(end, _)| end == start).map(|(_, empty)| empty);
        let Some(text) = self.take_all_text(start, " ") else { return };
        let mut empty_cells = 0;
        match (before, self.lines.last_mut()) {
            (Some(0), Some(line)) if line.is_text() && line.name.len() + text.len() < LINE_BYTES => {
                line.name.extend([" | ", &text]);
            }
            _ if text.is_empty() => empty_cells = before.unwrap_or(0).min(SETTLED_LINES) + 1,
            _ => {
                let name = " | ".repeat(before.unwrap_or(0)) + &text;
                self.lines.push(Line { depth: self.depth, origin, ..Line::text(name) });
            }
        }
        self.last_cell = Some((self.lines.len(), empty_cells));
    }

    pub fn finish(mut self) -> Vec<Line> {
        self.end_text();
        while !self.open.is_empty() {
            self.close();
        }
        self.lines
    }

    /// Ends early, and keeps only the lines that more content could not have changed.
    pub fn stop(mut self) -> Vec<Line> {
        self.run.clear();
        let mut lines = self.finish();
        lines.pop();
        lines
    }
}

fn take_overflow(text: &mut String, secrets: &Secrets) -> String {
    if text.len() <= LINE_BYTES {
        return String::new();
    }
    let masked = secrets.hide(text).into_owned();
    let (first, rest) = prose::split_long(&masked);
    *text = first.into();
    rest.into()
}

fn ties_a_control(inside: &[Line]) -> bool {
    let top = inside.first().map_or(0, |first| first.depth);
    let at_top = || inside.iter().filter(|line| line.depth == top);
    at_top().count() > 1 && at_top().any(|line| line.reference.is_some() && line.role != "link")
}

#[cfg(test)]
#[path = "builder_tests.rs"]
mod tests;
