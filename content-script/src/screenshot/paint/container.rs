//! Paints the elements that are drawn by their children.

use super::boxes::BoxCopy;
use super::painter::{Painter, Task};
use super::scrolling::Scrolling;
use super::{boxes, controls};
use crate::screenshot::geometry::Offset;
use crate::screenshot::layout::{BoxLevel, Container, Item, Layout, LayoutStep, ONE_CELL, Placement};
use crate::screenshot::style::{Computed, Values, properties};
use crate::screenshot::{survey, viewport};

impl Painter {
    pub(super) fn container(&mut self, copy: BoxCopy, name: &str) {
        self.container_of(copy, name, None);
    }

    /// `text` takes the place of the element's children.
    pub(super) fn container_of(&mut self, mut copy: BoxCopy, name: &str, text: Option<js_sys::JsString>) {
        if copy.child.display == "inline" && copy.child.level == BoxLevel::Block {
            // Its own edges and background are around its lines only, and not around the blocks.
            copy.child.display = "block".into();
            copy.css += "display:block;padding:0;border:0;background:none;";
        }
        let (element, style) = (&copy.child.element, &copy.child.style);
        // The viewport takes over the scrolling and the background of `html`, or else of `body`.
        let clipping =
            if viewport::lends_overflow(element, name) { String::new() } else { boxes::clipping(style) };
        if viewport::lends_background(element, name) {
            copy.css += "background:none;";
        }
        if style.get("content-visibility") == "auto" {
            copy.css += "contain:layout;";
            let is_skipped = |child| survey::has_box(&child) && !survey::is_laid_out(&child);
            if self.survey.shows(element) && survey::child_elements(element).next().is_some_and(is_skipped) {
                self.drawing
                    .omitted
                    .note("layout: a part waits for its tab to be shown, so it may overlap others");
            }
        }
        let scrolling = if clipping.is_empty() { None } else { Scrolling::of(&copy) };
        let origin = content_corner(&copy, scrolling.as_ref());
        copy.as_parent.leaks_margin &=
            clipping.is_empty() && origin.1 == 0.0 && copy.child.display == "block";
        let mut layout = self.lay_out(&copy, origin);
        if let Some(text) = text {
            layout.steps =
                vec![LayoutStep::Paint(Item::Text { text, host: None, is_blank: false }, Placement::InFlow)];
        }

        let sheet = &self.drawing.sheet;
        let inner_classes = match layout.is_natural && copy.child.display != "inline" {
            true => properties::with(|groups| sheet.group(&groups.as_container, style, "")),
            false => String::new(),
        };
        if copy.child.display == "list-item" {
            copy.classes += &self.marker_classes(&copy);
        }
        copy.css += &clipping;
        if name == "button" {
            controls::keep_native_look(&mut copy);
        }

        let tag = tag_for(name);
        let mut closing = format!("</{tag}>");
        if let Some(scrolling) = scrolling {
            copy.css +=
                if copy.child.level == BoxLevel::Inline { "display:inline-block;" } else { "display:block;" };
            self.open(tag, &copy);
            let content = scrolling.content_css(&copy, &layout.css);
            self.raw(&format!("><div style=\"height:100%;display:{ONE_CELL}\">"));
            self.raw(&format!("<div class=\"{inner_classes}\" style=\"{content}\">"));
            closing = format!("</div>{}</div>{closing}", scrolling.bars(&copy));
        } else {
            copy.classes += &inner_classes;
            copy.css += &layout.css;
            self.open(tag, &copy);
            match tag {
                "td" => self.copy_attributes(&copy, &["colspan", "rowspan"]),
                "col" | "colgroup" => self.copy_attributes(&copy, &["span"]),
                "button" => self.copy_attributes(&copy, &["disabled"]),
                _ => {}
            }
            self.raw(">");
        }
        self.schedule(layout.steps.into_iter().map(Task::Step).collect(), closing, copy.as_parent);
    }

    fn lay_out(&mut self, copy: &BoxCopy, origin: Offset) -> Layout {
        let container = Container {
            element: &copy.child.element,
            style: &copy.child.style,
            display: &copy.child.display,
            frame: &copy.as_parent.frame,
            origin,
            survey: &self.survey,
            whole: copy.as_parent.whole,
        };
        let layout = container.lay_out();
        self.skips_start |= layout.skips_start;
        layout
    }

    fn marker_classes(&self, copy: &BoxCopy) -> String {
        let (sheet, marker) = (&self.drawing.sheet, Computed::of_pseudo(&copy.child.element, "::marker"));
        sheet.inherited(&Values::inherited(&marker), copy.as_parent.inherited.as_ref(), "::marker")
            + &properties::with(|groups| sheet.group(&groups.content, &marker, "::marker"))
    }
}

/// A `span` has no style or behaviour of its own, so it stands for any element whose tag adds none.
fn tag_for(name: &str) -> &'static str {
    match name {
        "td" | "th" => "td",
        _ => ["button", "fieldset", "legend", "col", "colgroup"]
            .into_iter()
            .find(|tag| *tag == name)
            .unwrap_or("span"),
    }
}

fn content_corner(copy: &BoxCopy, scrolling: Option<&Scrolling>) -> Offset {
    let (style, display) = (&copy.child.style, copy.child.display.as_str());
    if display == "inline"
        || display == "table-row"
        || display.ends_with("-group")
        || copy.css.contains("padding:0")
    {
        return (0.0, 0.0);
    }
    // Neighbours share a collapsed border.
    let share =
        if display.contains("table") && style.get("border-collapse") == "collapse" { 0.5 } else { 1.0 };
    let edge = |side| style.border(side) * share + style.padding(side);
    let (x, y) = scrolling.map_or((0.0, 0.0), Scrolling::content_shift);
    (edge("left") + x, edge("top") + y)
}
