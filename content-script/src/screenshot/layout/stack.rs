//! Stacks blocks one under another. Spacers of measured height stand in for margins and for the blocks that
//! are left out. It stays a normal flow, so that text still wraps around floats.

use super::container::{Container, LayoutStep, Placement};
use super::items::{BoxLevel, Child, Item};
use super::lines;
use crate::screenshot::geometry::px;
use crate::screenshot::survey::child_elements;

/// A margin that collapses out of a block is looked for this many last children deep.
const COLLAPSE_DEPTH: usize = 8;

pub fn starts_with_lines(items: &[Item]) -> bool {
    items.iter().take_while(|item| !item.is_block()).any(Item::takes_a_line)
}

pub fn arrange(container: &Container, items: Vec<Item>) -> Vec<LayoutStep> {
    let mut stack = Stack { container, steps: Vec::new(), reached: 0.0, run_top: Some(0.0) };
    let mut run = Vec::new();
    let mut items = items.into_iter().peekable();
    while let Some(item) = items.next() {
        let block = match item {
            Item::Element(child) if child.level == BoxLevel::Block => child,
            other => {
                run.push(other);
                continue;
            }
        };
        stack.add_run(std::mem::take(&mut run), Some(&block));
        run.extend(std::iter::from_fn(|| items.next_if(|item| !item.is_block())));
        if run.iter().any(Item::takes_a_line) {
            stack.run_top = stack.below(&block);
        }
        stack.add_block(block);
    }
    stack.add_run(run, None);
    if container.aligns_content() {
        // Content that fills its box is not moved by being centred in it.
        let bottom =
            container.frame.height - container.style.border("bottom") - container.style.padding("bottom");
        stack.advance_to(bottom - container.origin.1);
    }
    stack.steps
}

struct Stack<'a> {
    container: &'a Container<'a>,
    steps: Vec<LayoutStep>,
    /// How far down the content box the copy has come.
    reached: f64,
    /// Where the next lines start, or None if that is past what shows.
    run_top: Option<f64>,
}

impl Stack<'_> {
    /// The spacer has a height, so that its margin never collapses with another.
    fn advance_to(&mut self, y: f64) {
        let gap = y - self.reached;
        if gap.abs() > 0.01 {
            self.markup(format!("<div style=\"height:1px;margin-bottom:{}\"/>", px(gap - 1.0)));
            self.reached = y;
        }
    }

    fn markup(&mut self, markup: String) {
        self.steps.push(LayoutStep::Markup(markup));
    }

    fn add_block(&mut self, block: Box<Child>) {
        if !self.container.keeps(&block) {
            return;
        }
        let (frame, (x, y)) = self.container.measure(&block);
        self.advance_to(y);
        self.reached += frame.height * frame.zoom;
        // Right-to-left layout goes by the right margin instead.
        let right = format!("calc(100% - {})", px(x / frame.zoom + frame.width));
        let place = Placement::Measured(format!("margin:0 {right} 0 {};", px(x / frame.zoom)));
        // A table finds its own height, and any error in it must not move what follows.
        let is_table = block.display.starts_with("table");
        if is_table {
            self.markup(format!("<div style=\"height:{}\">", px(frame.height * frame.zoom)));
        }
        self.steps.push(LayoutStep::Paint(Item::Element(block), place));
        if is_table {
            self.markup("</div>".into());
        }
    }

    fn add_run(&mut self, run: Vec<Item>, next: Option<&Child>) {
        let container = self.container;
        let has_lines = run.iter().any(Item::takes_a_line);
        let ends_above = || next.is_some_and(|block| block.rect().top < container.survey.reach.top);
        let has_shown = run
            .iter()
            .filter_map(Item::child)
            .any(|child| child.level != BoxLevel::OutOfFlow && container.keeps(child));
        match self.run_top.filter(|_| has_lines && (container.whole || has_shown || !ends_above())) {
            Some(top) => {
                self.advance_to(top);
                // With no height of their own, the lines cannot move the blocks after them.
                let only_pseudos =
                    run.iter().all(|item| matches!(item, Item::Pseudo { .. }) || !item.takes_a_line());
                let display = if only_pseudos { "flow-root" } else { "block" };
                self.markup(format!("<div style=\"height:0;display:{display};text-overflow:inherit\">"));
                self.steps.extend(lines::arrange(container, run));
                self.markup("</div>".into());
            }
            None => run.into_iter().for_each(|item| self.add_alone(item)),
        }
    }

    /// Adds a float or a positioned box that has no lines around it.
    fn add_alone(&mut self, item: Item) {
        match &item {
            Item::Pseudo { level: BoxLevel::OutOfFlow, .. } => {}
            Item::Element(child) if self.container.keeps(child) => {
                if child.level != BoxLevel::OutOfFlow {
                    let (_, (_, y)) = self.container.measure(child);
                    let offset = if child.position == "relative" { child.style.px("top") } else { 0.0 };
                    self.advance_to(y - offset - child.style.px("margin-top"));
                }
            }
            _ => return,
        }
        self.steps.push(LayoutStep::Paint(item, Placement::InFlow));
    }

    /// Where lines start after a block: past its margin, or that of a last child which collapses with it.
    fn below(&self, block: &Child) -> Option<f64> {
        let bottom = block.rect().bottom();
        if !self.container.whole && bottom > self.container.survey.reach.bottom() {
            return None;
        }
        let last_child = |parent: &Child| {
            let last = child_elements(&parent.element).last().map(Child::new)?;
            (last.level == BoxLevel::Block && (last.rect().bottom() - bottom).abs() < 0.1).then_some(last)
        };
        let descendants = std::iter::successors(last_child(block), last_child).take(COLLAPSE_DEPTH);
        let margins = descendants.map(|last| last.style.px("margin-bottom")).filter(|&margin| margin > 0.0);
        let (frame, (_, y)) = self.container.measure(block);
        Some(y + frame.height * frame.zoom + margins.fold(block.style.px("margin-bottom"), f64::max))
    }
}
