//! Holds the copy of the page, and the images and fonts that it still lacks.

use js_sys::{JsString, Set};
use web_sys::Element;

use super::markup::{Markup, Slot};
use super::omitted::Omitted;
use super::style::Sheet;

#[derive(Default)]
pub struct Drawing {
    pub markup: Markup,
    pub sheet: Sheet,
    pub wanted: WantedAssets,
    pub omitted: Omitted,
}

#[derive(Default)]
pub struct WantedAssets {
    pub sheet: Option<Slot>,
    pub sprites: Option<Slot>,
    /// The ids of the SVG elements that are in the copy.
    pub defined: Set,
    pub images: Vec<(Slot, JsString)>,
    pub definitions: Vec<Element>,
    pub sprite_files: Vec<String>,
}

impl Drawing {
    pub fn want_image(&mut self, attribute: &str, url: JsString) {
        self.markup.raw(&format!(" {attribute}=\""));
        self.wanted.images.push((self.markup.slot(), url));
        self.markup.raw("\"");
    }
}
