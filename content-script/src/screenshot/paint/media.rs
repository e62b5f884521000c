//! Paints images, canvases and videos from the pixels that the page has, and a grey box where it cannot.

use js_sys::JsString;
use wasm_bindgen::JsValue;
use webext::js;

use super::boxes::BoxCopy;
use super::painter::Painter;
use crate::screenshot::geometry::Offset;
use crate::screenshot::raster::Canvas;
use crate::screenshot::style::properties;

/// No screenshot has more pixels than this, so no part of one needs more.
const MAX_PIXELS: f64 = 1920.0 * 1080.0;

impl Painter {
    pub(super) fn picture(&mut self, mut copy: BoxCopy, name: &str) {
        let element = copy.child.element.clone();
        let (kind, width, height) = match name {
            "img" => ("image", "naturalWidth", "naturalHeight"),
            "video" => ("video", "videoWidth", "videoHeight"),
            _ => ("canvas", "width", "height"),
        };
        let natural: Offset =
            [width, height].map(|name| js::get(&element, name).as_f64().unwrap_or_default()).into();
        if !self.is_seen(&copy) {
            return self.empty_box(copy, "");
        }
        if natural.0 == 0.0 || natural.1 == 0.0 {
            return self.unloaded(copy, kind);
        }
        let Ok((canvas, url)) = pixels(&copy, natural) else {
            self.drawing.omitted.element(kind, &element, "it is cross-origin");
            return self.empty_box(copy, HATCHED);
        };
        // WebGL clears its buffer once a frame is shown. Asking a canvas for its kind of context
        // would give it one, so all that can be known is that it is blank.
        if name == "canvas" && canvas.is_blank(&url) {
            self.drawing.omitted.element(kind, &element, "it is empty, or WebGL does not keep its picture");
        }
        copy.classes +=
            &properties::with(|groups| self.drawing.sheet.group(&groups.media, &copy.child.style, ""));
        copy.css += "overflow:clip;overflow-clip-margin:content-box;";
        self.open("img", &copy);
        self.drawing.markup.attribute("src", &url);
        self.raw("/>");
    }

    /// `<input type=image>` does not give its pixels, so they are fetched.
    pub(super) fn image_button(&mut self, copy: BoxCopy) {
        self.open("img", &copy);
        self.drawing.want_image("src", js::get(&copy.child.element, "src").into());
        self.raw("/>");
    }

    pub(super) fn placeholder(&mut self, copy: BoxCopy, name: &str) {
        if !self.is_seen(&copy) {
            return self.empty_box(copy, "");
        }
        if let Some((_, png)) = self.frames.iter().find(|(frame, _)| *frame == copy.child.element) {
            self.open("img", &copy);
            return self.raw(&format!(" src=\"data:image/png;base64,{png}\"/>"));
        }
        let why = if name.ends_with("frame") {
            "its site is off, or it did not answer"
        } else {
            "it cannot be drawn"
        };
        self.drawing.omitted.element(name, &copy.child.element, why);
        self.empty_box(copy, HATCHED);
    }

    fn is_seen(&self, copy: &BoxCopy) -> bool {
        let rect = copy.child.rect();
        !rect.is_empty() && rect.meets(self.survey.region) && copy.child.style.get("visibility") == "visible"
    }

    fn unloaded(&mut self, copy: BoxCopy, kind: &str) {
        let element = &copy.child.element;
        if kind != "canvas" {
            self.drawing.omitted.element(kind, element, "it has not loaded");
        }
        if kind == "image" && js::get(element, "complete").is_truthy() {
            // The browser shows a broken image as it does in the page, with its text.
            self.open("img", &copy);
            self.copy_attributes(&copy, &["alt"]);
            return self.raw(" src=\"data:,\"/>");
        }
        self.empty_box(copy, "");
    }

    fn empty_box(&self, mut copy: BoxCopy, css: &str) {
        copy.css += css;
        if copy.child.display == "inline" {
            copy.css += "display:inline-block;";
        }
        self.open("span", &copy);
        self.raw("/>");
    }
}

const HATCHED: &str = "background:repeating-linear-gradient(135deg,#e4e4e4 0 8px,#d4d4d4 8px 16px);";

fn pixels(copy: &BoxCopy, (width, height): Offset) -> Result<(Canvas, JsString), JsValue> {
    let (style, shown) = (&copy.child.style, &copy.as_parent.frame);
    let enlarged = shown.to_screen.0.iter().fold(1.0, |most: f64, factor| most.max(factor.abs()));
    let scale = match style.get("object-fit").as_str() {
        "none" | "scale-down" => 1.0,
        _ => (shown.width / width).max(shown.height / height) * enlarged,
    };
    let scale = scale.min((MAX_PIXELS / (width * height)).sqrt());
    let canvas = Canvas::new(width * scale, height * scale)?;
    canvas.context.set_image_smoothing_enabled(!matches!(
        style.get("image-rendering").as_str(),
        "pixelated" | "crisp-edges"
    ));
    let url = canvas.draw(&copy.child.element)?;
    Ok((canvas, url))
}
