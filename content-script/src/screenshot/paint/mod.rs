//! Writes elements into the copy, depth first and without recursion.

mod boxes;
mod container;
mod controls;
mod graphics;
mod media;
mod painter;
mod scrolling;

use std::rc::Rc;

use web_sys::Element;
use webext::js;

use self::painter::Task;
pub use self::painter::{Painter, Parent};
pub use self::scrolling::bar_css;
use crate::dom::node;
use crate::dom::node::is;
use crate::screenshot::layout::{BoxLevel, Child, Item, LayoutStep, Placement};
use crate::screenshot::markup::{MATHML, SVG, XHTML};
use crate::screenshot::style::{Computed, Values, properties};
use crate::state::clock;

impl Painter {
    pub fn paint(&mut self, element: &Element, place: Placement, parent: &Rc<Parent>) {
        self.element(Child::new(element.clone()), place, parent);
        self.work();
    }

    pub fn paint_top_layer(&mut self, viewport: &Rc<Parent>) {
        while !self.top_layer.is_empty() {
            let child = self.top_layer.remove(0);
            let backdrop = Computed::of_pseudo(&child.element, "::backdrop");
            let look = self.drawing.sheet.look(&backdrop, &Values::inherited(&backdrop), None);
            self.raw("<div style=\"isolation:isolate\">");
            self.raw(&format!("<div class=\"{look}\" style=\"position:fixed;inset:0\"/>"));
            self.element(child, Placement::InFlow, viewport);
            self.work();
            self.raw("</div>");
        }
    }

    fn work(&mut self) {
        while let Some((task, parent)) = self.tasks.pop() {
            match task {
                Task::Step(LayoutStep::Markup(markup)) => self.raw(&markup),
                _ if clock::now() > self.deadline => self.is_cut_short = true,
                Task::Graphic(node) => self.graphic(&node, &parent),
                Task::Step(LayoutStep::Paint(Item::Text { text, host, .. }, _)) => {
                    self.text(&text, host.as_ref(), &parent)
                }
                Task::Step(LayoutStep::Paint(Item::Pseudo { style, level, is_first }, place)) => {
                    self.pseudo(&style, is_first && level == BoxLevel::Block, &place, &parent);
                }
                Task::Step(LayoutStep::Paint(Item::Element(child), _)) if is_in_top_layer(&child) => {
                    self.top_layer.push(*child);
                }
                Task::Step(LayoutStep::Paint(Item::Element(child), place)) => {
                    self.element(*child, place, &parent)
                }
            }
        }
    }

    fn element(&mut self, child: Child, place: Placement, parent: &Parent) {
        let copy = self.copy_box(child, &place, parent);
        let name = node::tag_name(&copy.child.element);
        match name.as_str() {
            "svg" => self.outer_graphic(copy, "svg", SVG),
            "math" => self.outer_graphic(copy, "math", MATHML),
            // In an XML document, a tag called `input` is not a field.
            _ if js::get(&copy.child.element, "namespaceURI") != XHTML => self.container(copy, ""),
            "br" | "wbr" => self.raw(&format!("<{name}/>")),
            "img" | "canvas" | "video" => self.picture(copy, &name),
            "iframe" | "frame" | "object" | "embed" | "audio" | "fencedframe" => {
                self.placeholder(copy, &name)
            }
            "input" => self.input(copy),
            "textarea" => self.textarea(copy),
            "select" => self.select(copy),
            "progress" | "meter" => self.gauge(copy, &name),
            _ => self.container(copy, &name),
        }
    }

    fn text(&self, text: &js_sys::JsString, host: Option<&Computed>, parent: &Parent) {
        let Some(host) = host else { return self.drawing.markup.text(text) };
        let classes = self.drawing.sheet.inherited(&Values::inherited(host), parent.inherited.as_ref(), "");
        self.raw(&format!("<span class=\"{classes}\" style=\"display:contents\">"));
        self.drawing.markup.text(text);
        self.raw("</span>");
    }

    /// A pseudo-element is copied as a real one, whose own `::before` holds its content.
    fn pseudo(&mut self, style: &Computed, starts_block: bool, place: &Placement, parent: &Parent) {
        let sheet = &self.drawing.sheet;
        let mut classes = sheet.look(style, &Values::inherited(style), parent.inherited.as_ref());
        classes += &boxes::placing_classes(sheet, style, place);
        let content = style.get("content");
        let has_secret = self.drawing.markup.secrets.take_out(&content) != content;
        properties::with(|groups| {
            classes += &sheet.group(&groups.as_container, style, "");
            if !has_secret {
                classes += &sheet.group(&groups.content, style, "::before");
            }
        });
        let mut css = format!("display:{};{}", style.get("display"), boxes::clipping(style));
        css += &boxes::positioning(style, &style.get("position"), place);
        css += &style.border_box().map(boxes::sizing).unwrap_or_default();
        if starts_block && parent.leaks_margin {
            css += "margin-top:0;";
        }
        self.uses_counters |= content.contains("counter");
        let text = if has_secret { wu_core::mask::FILLED } else { "" };
        self.raw(&format!("<span class=\"{classes}\" style=\"{css}\">{text}</span>"));
    }
}

fn is_in_top_layer(child: &Child) -> bool {
    child.level == BoxLevel::OutOfFlow && is(&child.element, ":modal, :popover-open")
}
