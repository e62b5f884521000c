//! Chooses what a screenshot shows, and draws a stand-in for the browser's viewport around it.

use gloo_utils::{document, window};
use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::secrets::Secrets;

use super::drawing::Drawing;
use super::frame::{Matrix, Space};
use super::geometry::{Rect, number};
use super::layout::{ONE_CELL, Placement};
use super::markup::{SVG, XHTML};
use super::paint::{Painter, Parent};
use super::style::Computed;
use super::survey::Survey;
use super::{backdrop, survey, viewport};
use crate::aria::describe::describe;
use crate::dom::{node, tree};
use crate::page::Page;

pub struct Scene {
    /// The part of the screen that the picture shows. It may reach outside the viewport.
    pub region: Rect,
    /// The element that is drawn, without its siblings.
    subject: Element,
    root: Element,
}

impl Scene {
    pub fn of_viewport() -> Result<Self, Failure> {
        let root = document().document_element().ok_or_else(|| Failure::new("The page is empty"))?;
        if viewport::rect().is_empty() {
            return Err(Failure::new("The page has no viewport to draw"));
        }
        Ok(Self { region: viewport::rect(), subject: root.clone(), root })
    }

    pub fn of_element(page: &Page, element: &Element) -> Result<Self, Failure> {
        let viewport = Self::of_viewport()?;
        let rect =
            if survey::has_box(element) { Some(Rect::of(element)) } else { Rect::of_contents(element) };
        let Some(rect) =
            rect.filter(|rect| !rect.is_empty() && Computed::of(element).get("visibility") == "visible")
        else {
            // A body whose children are all positioned has no height, and still shows them.
            if matches!(node::tag_name(element).as_str(), "html" | "body") {
                return Ok(viewport);
            }
            return Err(Failure::not_actionable(format_args!(
                "{} is hidden or has no size",
                describe(page, element)
            )));
        };
        // Boxes are painted at whole pixels.
        let (left, top) = (rect.left.round(), rect.top.round());
        let (width, height) =
            ((rect.right().round() - left).max(1.0), (rect.bottom().round() - top).max(1.0));
        let subject =
            ancestors(element).find(stands_alone).map_or_else(|| viewport.root.clone(), with_its_floats);
        Ok(Self { region: Rect { left, top, width, height }, subject, ..viewport })
    }

    pub fn draw(&self, frames: Vec<(Element, String)>, secrets: Secrets) -> Drawing {
        let mut painter = Painter { frames, ..Painter::new(Survey::new(&self.subject, self.region)) };
        painter.drawing.markup.secrets = secrets;
        let screen = Parent::root(Space::plain(viewport::rect()));
        self.open(&mut painter);
        self.paint_backgrounds(&painter);

        // Absolute boxes with no positioned ancestor are placed against the start of the page.
        let scrolled = |offset: Result<f64, _>| -offset.unwrap_or_default();
        let page = Rect {
            left: scrolled(window().scroll_x()),
            top: scrolled(window().scroll_y()),
            ..viewport::rect()
        };
        painter.raw(&format!("<div style=\"{}\">", page.css()));
        self.paint_subject(&mut painter, page);
        painter.paint_top_layer(&screen);
        painter.raw("</div>");
        if self.subject == self.root {
            backdrop::paint_scroll_bars(&painter);
        }
        painter.paint_definitions(&screen);
        painter.raw("<div style=\"position:absolute;width:0;height:0;overflow:hidden\">");
        painter.drawing.wanted.sprites = Some(painter.drawing.markup.slot());
        painter.raw("</div></div></foreignObject></svg>");
        painter.finish()
    }

    /// The copy is laid out in device pixels, as the page is, or its text would wrap differently.
    fn open(&self, painter: &mut Painter) {
        let zoom = window().device_pixel_ratio();
        let (Rect { left, top, width, height }, screen) = (self.region, viewport::rect());
        let [left, top, width, height, screen_width, screen_height] =
            [left, top, width, height, screen.width, screen.height].map(|length| number(length * zoom));
        painter.raw(&format!(
            "<svg xmlns=\"{SVG}\" width=\"{width}\" height=\"{height}\" viewBox=\"{left} {top} {width} {height}\" \
             preserveAspectRatio=\"none\"><style>"
        ));
        painter.drawing.wanted.sheet = Some(painter.drawing.markup.slot());
        painter.raw(&format!(
            "</style><foreignObject width=\"{screen_width}\" height=\"{screen_height}\" style=\"overflow:visible\">\
             <div xmlns=\"{XHTML}\" style=\"zoom:{};color-scheme:{}\">",
            number(zoom),
            viewport::colour_scheme(&self.root),
        ));
    }

    /// Paints the page's canvas, and then the background of each ancestor of the subject.
    fn paint_backgrounds(&self, painter: &Painter) {
        painter.raw(&format!("<div style=\"{}background:Canvas\"/>", self.region.css()));
        let lender = viewport::background_lender().unwrap_or_else(|| self.root.clone());
        let style = Computed::of(&lender);
        let is_fixed = style.get("background-attachment").contains("fixed");
        let area = if is_fixed { viewport::rect() } else { Rect::of(&self.root) };
        backdrop::paint_background(painter, &style, area, self.region);

        let behind: Vec<_> = ancestors(&self.subject)
            .skip(1)
            .filter(|each| *each != lender && survey::has_box(each))
            .collect();
        for ancestor in behind.iter().rev() {
            backdrop::paint_background(painter, &Computed::of(ancestor), Rect::of(ancestor), self.region);
        }
    }

    /// Puts the subject in a stand-in for its nearest positioned ancestor, with that one's transform.
    fn paint_subject(&self, painter: &mut Painter, page: Rect) {
        let above: Vec<_> = ancestors(&self.subject).skip(1).filter(survey::has_box).collect();
        let mut anchor = (page, Space::plain(page));
        let mut to_screen = Matrix::IDENTITY;
        for ancestor in above.iter().rev() {
            let style = Computed::of(ancestor);
            let frame = Space::of(ancestor, &style, to_screen);
            to_screen = frame.to_screen;
            if style.get("position") != "static" || style.is_transformed() || frame.zoom != 1.0 {
                anchor = (Rect::of(ancestor), frame);
            }
        }
        let ((x, y), frame) = (anchor.0.centre(), anchor.1);
        let (left, top) = (x - frame.width / 2.0 - page.left, y - frame.height / 2.0 - page.top);
        let mut css = Rect { left, top, width: frame.width, height: frame.height }.css();
        if frame.to_screen != Matrix::IDENTITY {
            css += &format!("transform:matrix({},0,0);", frame.to_screen.0.map(number).join(","));
        }
        painter.raw(&format!("<div style=\"{css}isolation:isolate;display:{ONE_CELL}\">"));
        let own = Space::of(&self.subject, &Computed::of(&self.subject), frame.to_screen);
        let (x, y) = own.offset_in(&frame);
        painter.paint(&self.subject, Placement::in_cell((x / own.zoom, y / own.zoom)), &Parent::root(frame));
        painter.raw("</div>");
    }
}

fn ancestors(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::once(element.clone()).chain(tree::ancestors(element))
}

/// Inline text, a part of a table or of an SVG can only be laid out with what is around it.
fn stands_alone(element: &Element) -> bool {
    let display = Computed::of(element).get("display");
    match node::tag_name(element).as_str() {
        "svg" => js::get(element, "ownerSVGElement").is_null(),
        _ if element.namespace_uri().as_deref() != Some(XHTML) => false,
        "img" | "canvas" | "video" | "iframe" => true,
        "option" | "optgroup" => false,
        _ => !matches!(display.as_str(), "inline" | "contents") && !display.starts_with("table-"),
    }
}

/// Text wraps around floats outside its block too, so those must be drawn with it.
fn with_its_floats(subject: Element) -> Element {
    let inside = Rect::of(&subject).grown(-1.0);
    let intrudes = |sibling: Element| {
        Rect::of(&sibling).meets(inside)
            && Computed::of(&sibling).get("float") != "none"
            && !tree::contains(&sibling, &subject)
    };
    let holder =
        tree::ancestors(&subject).filter(|ancestor| survey::child_elements(ancestor).any(intrudes)).last();
    holder.and_then(|holder| ancestors(&holder).find(stands_alone)).unwrap_or(subject)
}
