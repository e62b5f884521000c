//! Walks the rendered tree in reading order, with a stack of its own, and feeds the builder.
//!
//! The hot functions here and below are `inline(never)`: the content script also ships as JavaScript,
//! and V8 does not optimise a function that has grown very large.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};
use wu_core::outline::builder::{Builder, Shape};
use wu_core::outline::line::Line;
use wu_core::outline::{Reach, invisible, prose};

use super::labels::Labels;
use super::partial;
use super::plan::{self, Surroundings};
use super::sight::judge::{Sight, Styled, Verdict};
use super::unseen::{self, Unseen};
use crate::aria::role;
use crate::dom::control::CONTROL;
use crate::dom::facts::Facts;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::{self, NodeKind, is};
use crate::dom::style::{self, Display, Keyword, Pseudo};
use crate::dom::tree::Children;
use crate::dom::{editor, image_map, layout, secret};
use crate::page::Page;

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub urls: bool,
    /// Each root gets its own line, with its full name, whatever it is.
    pub names_roots: bool,
    /// Text that no person could see is given too, and marked.
    pub gives_unseen: bool,
    /// Lines get their origin, and hints are left out.
    pub is_for_changes: bool,
    /// The roots have just been hidden or removed, and are read as if they had not.
    pub is_recalling: bool,
    /// The walk stops this many elements after the reach.
    pub limit: Option<(Reach, usize)>,
    /// The walk also stops once its lines have this many tokens.
    pub enough_tokens: Option<usize>,
    /// When to give up, in milliseconds since 1970.
    pub deadline: Option<f64>,
}

pub struct Walked {
    pub lines: Vec<Line>,
    pub stopped_at: Option<Element>,
    pub elements: usize,
    pub partly_drawn: Vec<Element>,
    pub unseen: Unseen,
}

struct Level {
    own: Rc<Styled>,
    children: Children,
    display: Display,
    has_line: bool,
    is_visible: bool,
    is_empty: bool,
    inside: Surroundings,
}

struct Walker<'a> {
    page: &'a Page,
    options: Options,
    builder: Builder,
    labels: Labels,
    sight: Sight,
    unseen: Unseen,
    elements: usize,
    partly_drawn: Vec<Element>,
    /// The element that holds the last editor's lines. It is skipped, since the field's line gave them.
    told_lines: Option<Element>,
    /// The token count when the reach's lines were passed, and the element count when its tokens were.
    passed: (Option<usize>, Option<usize>),
}

#[inline(never)]
pub fn walk(page: &Page, roots: &[Element], options: Options) -> Walked {
    let labels = Labels::within(roots);
    // Each action walks the page twice. A read judges every text afresh.
    let sight = if options.is_for_changes { Sight::remembering(page.kinds.take()) } else { Sight::default() };
    let mut walker = Walker {
        page,
        options,
        builder: Builder::hiding(page.secrets.borrow().clone()),
        labels,
        sight,
        unseen: Unseen::default(),
        elements: 0,
        partly_drawn: Vec::new(),
        told_lines: None,
        passed: (None, None),
    };
    let stopped_at = roots.iter().find_map(|root| walker.subtree(root));
    let mut lines = if stopped_at.is_some() { walker.builder.stop() } else { walker.builder.finish() };
    if options.is_for_changes && walker.sight.kinds.is_worth_keeping() {
        page.kinds.replace(walker.sight.kinds);
    }
    let mut unseen = walker.unseen;
    for line in &mut lines {
        unseen.in_names +=
            usize::from(invisible::remove(&mut line.name)) + usize::from(invisible::remove(&mut line.value));
    }
    Walked { lines, stopped_at, elements: walker.elements, partly_drawn: walker.partly_drawn, unseen }
}

impl Walker<'_> {
    fn subtree(&mut self, root: &Element) -> Option<Element> {
        self.sight.start_at(root);
        let mut stack = Vec::from_iter(self.enter(root.clone(), &Surroundings::around(root), true));
        while let Some(level) = stack.last_mut() {
            let Some(child) = level.children.next() else {
                stack.pop().into_iter().for_each(|level| self.leave(&level));
                continue;
            };
            level.is_empty = false;
            match node::kind(&child) {
                NodeKind::Text if level.is_visible && !level.inside.is_unseen => {
                    self.text(&child, level, root)
                }
                NodeKind::Element if self.is_done() => return Some(child.unchecked_into()),
                NodeKind::Element => {
                    let inner = self.enter(child.unchecked_into(), &level.inside, false);
                    stack.extend(inner);
                }
                _ => {}
            }
        }
        self.builder.end_text();
        None
    }

    fn is_done(&mut self) -> bool {
        if self.elements & 0x3ff == 0
            && self.options.deadline.is_some_and(|deadline| js_sys::Date::now() > deadline)
        {
            return true;
        }
        if self.options.enough_tokens.is_some_and(|enough| self.builder.least_tokens() >= enough) {
            return true;
        }
        let Some((reach, beyond)) = self.options.limit else { return false };
        if self.builder.line_count() < reach.lines {
            return false;
        }
        let tokens = self.builder.least_tokens();
        if tokens < *self.passed.0.get_or_insert(tokens) + reach.tokens {
            return false;
        }
        // Only a read that a cursor may continue has to stop where its lines are final.
        self.elements >= *self.passed.1.get_or_insert(self.elements) + beyond
            && (self.options.is_for_changes || self.builder.is_settled())
    }

    #[inline(never)]
    fn text(&mut self, node: &Node, level: &Level, root: &Element) {
        let mut text = node::text_content(node);
        let solid = text.trim_ascii();
        if !solid.is_empty() {
            let is_told = level.inside.told.as_ref().is_some_and(|told| told.covers(solid));
            // A selected element's name may be made of text that does not show.
            let is_judged = !is_told || (self.options.names_roots && level.own.element == *root);
            if (is_judged && !self.keeps(node, solid, level)) || is_told {
                return self.builder.space();
            }
            if let Some((shown, hidden)) = invisible::split(&text) {
                self.leave_out(&hidden, &level.own.element);
                text = shown;
            }
        }
        let solid = text.trim_ascii();
        // Asking for the style is slow, so it is done only where white space would show.
        let is_spaced = text != " " && (solid.len() < text.len() || prose::has_loose_space(solid));
        let is_preformatted = is_spaced
            && !(solid.is_empty() && self.builder.is_between_texts())
            && level.own.style.keeps_white_space();
        if solid.is_empty() && !is_preformatted {
            return self.builder.space();
        }
        self.builder.text(&text, is_preformatted, self.origin(&level.own.element));
    }

    fn keeps(&mut self, node: &Node, text: &str, level: &Level) -> bool {
        // What has gone cannot be measured, and a space of any kind has nothing to hide.
        if self.options.is_recalling
            || text.chars().all(|letter| letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}'))
        {
            return true;
        }
        match self.sight.verdict(node, text.len()) {
            Verdict::Seen => self.unseen.has_seen_text = true,
            Verdict::Label => {}
            Verdict::Unseen => {
                self.leave_out(text, &level.own.element);
                return false;
            }
        }
        true
    }

    fn leave_out(&mut self, text: &str, holder: &Element) {
        if self.options.gives_unseen {
            self.leaf(unseen::line(text), holder);
        } else {
            self.unseen.add(holder);
        }
    }

    fn enter(&mut self, element: Element, around: &Surroundings, is_root: bool) -> Option<Level> {
        self.elements += 1;
        let style = style::of(&element);
        let is_recalled = is_root && self.options.is_recalling;
        let display = match style.display() {
            Display::None if image_map::image_of(&element).is_some() => Display::Inline,
            Display::None if !is_recalled => return None,
            Display::Detached => guess_display(&element)?,
            display => display,
        };
        let facts = Facts::indexed(element, &self.labels.index);
        let is_margin =
            || facts.is(Attr::AriaHidden, "true") && !is_root && editor::is_margin(&facts.element);
        if facts.is_never_drawn() || self.told_lines.as_ref() == Some(&facts.element) || is_margin() {
            return None;
        }
        let display = if facts.tag == Tag::Br { Display::Block } else { display };
        self.separate(display);
        let is_visible = self.options.is_recalling || style.is_visible();
        let is_named_root = is_root && self.options.names_roots;
        let (mut inside, mut has_line) = (around.clone(), false);
        if is_visible {
            if let Some(control) = self.labels.enter(&facts, &mut inside) {
                self.leaf(plan::hidden_control(self.page, &control), &control.element);
            }
            let look = plan::Look { style: &style, display, is_named_root, urls: self.options.urls };
            if let Some((mut line, shape)) = plan::plan(self.page, &facts, &look, &mut inside) {
                if shape == Shape::Field && facts.tag != Tag::Input {
                    self.read_editor(&facts, &mut line, &mut inside);
                } else if !self.options.is_for_changes {
                    self.note_if_partial(&facts.element, &line);
                }
                let hint = plan::placeholder(&facts, &line).filter(|_| !self.options.is_for_changes);
                self.builder.open(Line { origin: self.origin(&facts.element), ..line }, shape);
                hint.into_iter().for_each(|hint| self.leaf(hint, &facts.element));
                has_line = true;
            }
        }
        if self.options.is_for_changes
            && !self.options.is_recalling
            && !inside.is_in_control
            && (facts.has(Attr::Class) || facts.has(Attr::Style))
        {
            inside.is_unseen |= matches!(style.position(), Keyword::Absolute | Keyword::Fixed)
                && layout::is_for_screen_readers(&facts.element);
        }
        let children = match facts.tag {
            Tag::Pre if is_visible && is_drawn_by_line(&facts.element) => {
                self.builder.text(&editor::text_of_lines(&facts.element), true, self.origin(&facts.element));
                Children::NONE
            }
            Tag::Select if is_named_root || role::of(&facts) == Some("listbox") => {
                Children::light(&facts.element)
            }
            Tag::Option => Children::NONE,
            _ if std::mem::take(&mut inside.is_all_told) => Children::NONE,
            _ if !display.is_inline() && style.content_visibility() == Keyword::Hidden => Children::NONE,
            _ => Children::noting(&facts, |root| self.page.shadow_roots.note(root)),
        };
        let is_empty = facts.has(Attr::Class) && matches!(facts.tag, Tag::Span | Tag::Div | Tag::P | Tag::Td);
        Some(Level {
            own: self.sight.enter(facts, style, display.is_inline()),
            children,
            display,
            has_line,
            is_visible,
            is_empty,
            inside,
        })
    }

    #[inline(never)]
    fn read_editor(&mut self, field: &Facts, line: &mut Line, inside: &mut Surroundings) {
        let is_main = !field.is(Attr::AriaHidden, "true") && !secret::is_secret(&field.element);
        let Some(holder) = is_main.then(|| editor::lines_holder(&field.element)).flatten() else { return };
        line.value = editor::text_of_lines(&holder).trim_end_matches('\n').into();
        inside.is_all_told = true;
        self.partly_drawn.extend(editor::draws_part(&field.element, &holder).then(|| field.element.clone()));
        self.told_lines = Some(holder);
    }

    fn note_if_partial(&mut self, element: &Element, line: &Line) {
        let is_partial = (matches!(line.role, "table" | "grid" | "treegrid")
            && partial::counts_more_rows(element))
            || (line.states.contains(&"scrollable") && partial::keeps_empty_room(element));
        if is_partial && !self.partly_drawn.last().is_some_and(|outer| node::contains(outer, element)) {
            self.partly_drawn.push(element.clone());
        }
    }

    fn leave(&mut self, level: &Level) {
        // Generated text is slow to ask for, so it is read only where it is all that an element shows.
        if level.is_empty && level.is_visible && level.inside.told.is_none() {
            for text in [Pseudo::Before, Pseudo::After]
                .map(|pseudo| style::generated_text(&level.own.element, pseudo))
            {
                self.builder.text(&text.unwrap_or_default(), false, self.origin(&level.own.element));
            }
        }
        self.sight.leave();
        if level.has_line {
            self.builder.close();
        }
        self.separate(level.display);
    }

    fn leaf(&mut self, line: Line, element: &Element) {
        self.builder.open(Line { origin: self.origin(element), ..line }, Shape::Kept);
        self.builder.close();
    }

    fn separate(&mut self, display: Display) {
        if display.is_inline_box() {
            self.builder.gap();
        } else if !display.is_inline() {
            self.builder.end_text();
        }
    }

    fn origin(&self, element: &Element) -> u32 {
        if self.options.is_for_changes { self.page.ids.of(element) } else { 0 }
    }
}

fn is_drawn_by_line(code: &Element) -> bool {
    node::select_in(code, "div,br").count() > 0 && node::select_in(code, CONTROL).count() == 0
}

/// A removed element has no styles, only its markup to go by.
fn guess_display(element: &Element) -> Option<Display> {
    use Tag::*;
    let is_hidden =
        is(element, "[hidden],[style*='display: none'],[style*='display:none'],dialog:not([open])");
    let is_inline =
        matches!(node::tag(element), Span | A | B | I | Em | Strong | Code | Mark | Sub | Sup | Time);
    (!is_hidden).then_some(if is_inline { Display::Inline } else { Display::Block })
}
