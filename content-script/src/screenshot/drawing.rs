//! The copy of the page, and what it still lacks.

use js_sys::{JsString, Set};
use web_sys::Element;

use super::markup::{Markup, Slot};
use super::omitted::Omitted;
use super::style::Sheet;

/// The copy of the page, before its images and fonts are embedded.
#[derive(Default)]
pub struct Drawing {
    pub markup: Markup,
    pub sheet: Sheet,
    pub wanted: WantedAssets,
    pub omitted: Omitted,
}

#[derive(Default)]
pub struct WantedAssets {
    /// Where the style sheet goes.
    pub sheet: Option<Slot>,
    /// Where the symbols of other SVG files go.
    pub sprites: Option<Slot>,
    /// The ids of the SVG elements that are in the copy.
    pub defined: Set,
    pub images: Vec<(Slot, JsString)>,
    pub definitions: Vec<Element>,
    pub sprite_files: Vec<String>,
}

impl Drawing {
    /// Writes an attribute whose value will be the image at `url`.
    pub fn want_image(&mut self, attribute: &str, url: JsString) {
        self.markup.raw(&format!(" {attribute}=\""));
        self.wanted.images.push((self.markup.slot(), url));
        self.markup.raw("\"");
    }
}
