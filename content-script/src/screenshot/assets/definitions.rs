//! Follows SVG's references: to an element elsewhere in the page, or to a symbol in another file.

use js_sys::{JsString, RegExp};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;

use super::download;
use super::download::Downloads;
use crate::dom::node;
use crate::screenshot::drawing::Drawing;
use crate::screenshot::markup::SVG;
use crate::screenshot::raster;

impl Drawing {
    /// Writes the `href` of an SVG element, and notes what it points to.
    pub fn want_definition(&mut self, user: &Element, href: &str) {
        let Some((file, id)) = href.split_once('#') else { return };
        self.markup.attribute("href", &format!("#{id}").into());
        if file.is_empty() {
            self.want_id(user, id);
        } else if user.local_name() == "use" && !self.wanted.sprite_files.iter().any(|known| known == file) {
            self.wanted.sprite_files.push(file.to_owned());
        }
    }

    pub fn want_definitions_in(&mut self, user: &Element, css: &JsString) {
        let pieces = css.split("url(\"#");
        for piece in pieces.iter().skip(1).map(JsString::from) {
            self.want_id(user, &String::from(piece.slice(0, piece.index_of("\"", 0).max(0) as u32)));
        }
    }

    pub fn next_missing_definition(&mut self) -> Option<Element> {
        if self.wanted.definitions.is_empty() {
            // Clip paths, masks and filters are named in the style sheet.
            self.want_definitions_in(&gloo_utils::document().document_element()?, &self.sheet.text());
        }
        let defined = &self.wanted.defined;
        let missing = std::iter::from_fn(|| self.wanted.definitions.pop())
            .find(|next| !defined.has(&next.id().into()))?;
        defined.add(&missing.id().into());
        Some(missing)
    }

    fn want_id(&mut self, user: &Element, id: &str) {
        if !self.wanted.defined.has(&id.into()) {
            let found = node::root(user).by_id(id);
            let is_svg = |found: &Element| found.namespace_uri().as_deref() == Some(SVG);
            self.wanted.definitions.extend(found.filter(is_svg));
        }
    }

    pub(super) async fn embed_sprites(&mut self, downloads: &Downloads) {
        let mut sprites = JsString::from("");
        for file in std::mem::take(&mut self.wanted.sprite_files) {
            match sprite(&file, downloads).await {
                Ok(svg) => sprites = sprites.concat(&svg),
                Err(_) => self.omitted.note("SVG symbols from another file: it could not be read"),
            }
        }
        if let Some(slot) = &self.wanted.sprites {
            self.markup.fill(slot, &sprites);
        }
    }
}

/// Fetches the file's `svg` element, and tries it as an image first, since bad XML would spoil the whole copy.
async fn sprite(file: &str, downloads: &Downloads) -> Result<JsString, JsValue> {
    let url = download::resolve(file).filter(download::is_same_origin).ok_or(JsValue::NULL)?;
    let text: JsString = JsFuture::from(downloads.blob(&url.href()).await?.text()).await?.into();
    let svg = text.slice(text.search(&RegExp::new(r"<svg\s", "")).max(0) as u32, text.length());
    raster::load(&svg).await?;
    Ok(svg)
}
