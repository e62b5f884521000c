//! Turns the finished SVG into a PNG.

use gloo_utils::document;
use js_sys::{Array, Function, JsString, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};
use webext::js;

use super::geometry::Rect;
use super::markup::XHTML;
use crate::dom::blob::data_url;

const MAX_WIDTH: f64 = 1920.0;
const MAX_HEIGHT: f64 = 1080.0;

pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub base64: JsString,
}

impl Picture {
    pub fn kilobytes(&self) -> u32 {
        ((self.base64.length() / 4 * 3 + 512) / 1024).max(1)
    }
}

pub async fn png(svg: &JsString, region: Rect) -> Result<Picture, JsValue> {
    let scale = (MAX_WIDTH / region.width).min(MAX_HEIGHT / region.height).min(1.0);
    let image = load(svg).await?;
    let canvas = Canvas::new(region.width * scale, region.height * scale)?;
    let url = canvas.draw(&image)?;
    let base64 = url.slice(url.index_of(",", 0) as u32 + 1, url.length());
    Ok(Picture { width: canvas.element.width(), height: canvas.element.height(), base64 })
}

/// Loads the SVG from a `data:` URL, because a `foreignObject` from a `blob:` URL taints the canvas.
pub async fn load(svg: &JsString) -> Result<HtmlImageElement, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type("image/svg+xml");
    let url = data_url(&Blob::new_with_str_sequence_and_options(&Array::of1(svg), &options)?).await?;
    let image = HtmlImageElement::new()?;
    // Unlike `decode()`, the load event does not wait for a frame.
    let loaded = Promise::new(&mut |resolve, _| {
        image.set_onload(Some(&resolve));
        image.set_onerror(Some(&resolve));
    });
    js::set(&image, "src", &url);
    match js::get(&JsFuture::from(loaded).await?, "type") == "load" {
        true => Ok(image),
        false => Err("the browser refused its copy as an image".into()),
    }
}

/// A canvas that is never part of the page.
pub struct Canvas {
    element: HtmlCanvasElement,
    pub context: CanvasRenderingContext2d,
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Result<Self, JsValue> {
        let element: HtmlCanvasElement =
            document().create_element_ns(Some(XHTML), "canvas")?.unchecked_into();
        element.set_width(width.round().max(1.0) as u32);
        element.set_height(height.round().max(1.0) as u32);
        let context: CanvasRenderingContext2d =
            element.get_context("2d")?.ok_or("no 2D canvas")?.unchecked_into();
        js::set(&context, "imageSmoothingQuality", &"high".into());
        Ok(Self { element, context })
    }

    /// Stretches an image, canvas or video over the canvas, and gives that as a `data:` URL.
    /// It fails if the pixels come from another origin.
    pub fn draw(&self, source: &JsValue) -> Result<JsString, JsValue> {
        let (width, height) = (self.element.width().into(), self.element.height().into());
        let source = source.unchecked_ref();
        self.context.draw_image_with_html_image_element_and_dw_and_dh(source, 0.0, 0.0, width, height)?;
        self.data_url()
    }

    pub fn is_blank(&self, url: &JsString) -> bool {
        let empty = Self::new(self.element.width().into(), self.element.height().into());
        empty.and_then(|empty| empty.data_url()).is_ok_and(|empty| empty == *url)
    }

    /// web-sys's own method would copy the string into Rust.
    fn data_url(&self) -> Result<JsString, JsValue> {
        Ok(js::get(&self.element, "toDataURL").unchecked_into::<Function>().call0(&self.element)?.into())
    }
}
