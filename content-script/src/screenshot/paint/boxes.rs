//! Writes what every element's copy has: its look, its size and its place.

use super::painter::{Painter, Parent};
use crate::dom::node::is;
use crate::screenshot::geometry;
use crate::screenshot::geometry::{Offset, number, px};
use crate::screenshot::layout::{BoxLevel, Child, Placement};
use crate::screenshot::style::{Computed, Sheet, Values, properties};

pub struct BoxCopy {
    pub child: Child,
    pub classes: String,
    pub css: String,
    /// What this element's children need to know of it.
    pub as_parent: Parent,
}

impl Painter {
    pub(super) fn copy_box(&self, child: Child, place: &Placement, parent: &Parent) -> BoxCopy {
        let (sheet, style) = (&self.drawing.sheet, &child.style);
        let frame = *child.frame(&parent.frame);
        let inherited = Values::inherited(style);
        let classes =
            sheet.look(style, &inherited, parent.inherited.as_ref()) + &placing_classes(sheet, style, place);

        let mut css = format!("display:{};{}", child.display, positioning(style, &child.position, place));
        if frame.zoom != 1.0 {
            css += &format!("zoom:{};", number(frame.zoom));
        }
        if let Some(ordinal) = child.ordinal {
            css += &format!("counter-set:list-item {ordinal};");
        }
        let is_in_pieces = matches!(place, Placement::AsItem(_)) && geometry::is_in_pieces(&child.element);
        css += &match child.display.as_str() {
            "table" | "inline-table" => format!("box-sizing:border-box;width:{};", px(frame.width)),
            "table-cell" => {
                format!("box-sizing:border-box;width:{0};min-width:{0};max-width:{0};", px(frame.width))
            }
            "table-row" => format!("height:{};", px(frame.height)),
            display if is_in_pieces || display.ends_with("-group") || display == "table-column" => {
                String::new()
            }
            _ => sizing((frame.width, frame.height)),
        };

        let is_unseen_on_a_line = child.level == BoxLevel::Inline && !self.survey.shows(&child.element);
        let as_parent = Parent {
            frame,
            inherited: Some(inherited),
            paints: None,
            whole: parent.whole || is_unseen_on_a_line,
            leaks_margin: matches!(place, Placement::Measured(css) if css.starts_with("margin")),
            depth: parent.depth,
        };
        BoxCopy { child, classes, css, as_parent }
    }

    /// Writes the start tag but for its `>`, so that attributes can follow.
    pub(super) fn open(&self, tag: &str, copy: &BoxCopy) {
        self.raw(&format!("<{tag} class=\"{}\" style=\"{}\"", copy.classes, copy.css));
        if is(&copy.child.element, "[lang]") {
            self.copy_attributes(copy, &["lang"]);
        }
    }

    pub(super) fn copy_attributes(&self, copy: &BoxCopy, names: &[&str]) {
        for name in names {
            if let Some(value) = copy.child.element.get_attribute(name) {
                self.drawing.markup.attribute(name, &value.into());
            }
        }
    }
}

pub fn sizing((width, height): Offset) -> String {
    format!("box-sizing:border-box;flex:none;width:{};height:{};", px(width), px(height))
}

pub fn placing_classes(sheet: &Sheet, style: &Computed, place: &Placement) -> String {
    properties::with(|groups| match place {
        Placement::Measured(_) => String::new(),
        Placement::InFlow => sheet.group(&groups.in_flow, style, ""),
        Placement::AsItem(_) => {
            sheet.group(&groups.in_flow, style, "") + &sheet.group(&groups.as_item, style, "")
        }
    })
}

/// The computed offsets of a positioned box are always lengths, however the page gave them.
pub fn positioning(style: &Computed, position: &str, place: &Placement) -> String {
    let offsets = |(left, top)| format!("left:{};top:{};", px(left), px(top));
    match (position, place) {
        ("static", Placement::Measured(css)) => css.clone(),
        (_, Placement::Measured(css)) => format!("position:relative;{css}{}", stacking(style, position)),
        ("static", _) => String::new(),
        ("sticky", Placement::AsItem(shift)) => {
            format!("position:relative;{}{}", offsets(*shift), stacking(style, position))
        }
        ("sticky", Placement::InFlow) => "position:relative;".into(),
        _ => format!("position:{position};{}", offsets((style.px("left"), style.px("top")))),
    }
}

/// Sticky and fixed boxes are stacking contexts, and a relative one is not.
fn stacking(style: &Computed, position: &str) -> &'static str {
    if matches!(position, "sticky" | "fixed") && style.get("z-index") == "auto" { "z-index:0;" } else { "" }
}

/// The copy cannot scroll, so it only clips.
pub fn clipping(style: &Computed) -> String {
    match style.get("overflow").as_str() {
        "visible" => String::new(),
        clipped if clipped.contains("clip") => format!("overflow:{clipped};"),
        _ => "overflow:hidden;".into(),
    }
}
