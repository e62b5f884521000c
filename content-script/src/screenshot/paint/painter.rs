//! Holds the state of a copy while it is being written.

use std::rc::Rc;

use crate::screenshot::drawing::Drawing;
use crate::screenshot::frame::Space;
use crate::screenshot::layout::{Child, LayoutStep};
use crate::screenshot::style::Values;
use crate::screenshot::survey::Survey;
use crate::state::clock;

/// XML parsers refuse a document that is nested much deeper.
const MAX_DEPTH: u32 = 600;
/// The page stands still while it is copied.
const MAX_COPYING_MS: f64 = 10_000.0;

/// What children need to know of the copy's element around them.
#[derive(Clone)]
pub struct Parent {
    pub frame: Space,
    pub inherited: Option<Values>,
    /// The inherited properties of SVG, inside an `svg`.
    pub paints: Option<Values>,
    pub whole: bool,
    /// Whether a first child's top margin would collapse out of it.
    pub leaks_margin: bool,
    pub depth: u32,
}

impl Parent {
    pub fn root(frame: Space) -> Rc<Self> {
        Rc::new(Self { frame, inherited: None, paints: None, whole: false, leaks_margin: false, depth: 0 })
    }
}

pub enum Task {
    Step(LayoutStep),
    Graphic(web_sys::Node),
}

pub struct Painter {
    pub drawing: Drawing,
    pub survey: Survey,
    pub tasks: Vec<(Task, Rc<Parent>)>,
    /// Modal dialogs and popovers, which are drawn last.
    pub top_layer: Vec<Child>,
    /// The PNG of each frame, in base64.
    pub frames: Vec<(web_sys::Element, String)>,
    pub skips_start: bool,
    pub uses_counters: bool,
    pub deadline: f64,
    pub is_cut_short: bool,
}

impl Painter {
    pub fn new(survey: Survey) -> Self {
        let drawing = Drawing::default();
        Self {
            drawing,
            survey,
            tasks: Vec::new(),
            top_layer: Vec::new(),
            frames: Vec::new(),
            skips_start: false,
            uses_counters: false,
            deadline: clock::now() + MAX_COPYING_MS,
            is_cut_short: false,
        }
    }

    pub fn finish(mut self) -> Drawing {
        if self.is_cut_short {
            self.drawing.omitted.note("the rest: there is too much to draw, so select a smaller part");
        }
        if self.uses_counters && self.skips_start {
            self.drawing
                .omitted
                .note("CSS counters: they do not count what is out of view, so may be too low");
        }
        self.drawing
    }

    pub fn raw(&self, markup: &str) {
        self.drawing.markup.raw(markup);
    }

    pub fn schedule(&mut self, tasks: Vec<Task>, closing: String, parent: Parent) {
        let parent = Rc::new(Parent { depth: parent.depth + 1, ..parent });
        self.tasks.push((Task::Step(LayoutStep::Markup(closing)), parent.clone()));
        if parent.depth > MAX_DEPTH {
            return self.drawing.omitted.note("content: it is nested too deeply");
        }
        self.tasks.extend(tasks.into_iter().rev().map(|task| (task, parent.clone())));
    }
}
