//! Gathers XML text in JavaScript, so that the page's strings are never copied into Rust.

use js_sys::{Array, JsString, RegExp};
use wu_core::secrets::Secrets;

pub const XHTML: &str = "http://www.w3.org/1999/xhtml";
pub const SVG: &str = "http://www.w3.org/2000/svg";
pub const MATHML: &str = "http://www.w3.org/1998/Math/MathML";

thread_local! {
    /// XML cannot hold these, even escaped, and one would spoil the whole picture.
    static FORBIDDEN: RegExp = RegExp::new(r"[\0-\x08\x0B\x0C\x0E-\x1F\uFFFE\uFFFF]", "g");
    static SPECIAL: RegExp = RegExp::new(r#"[&<>"\0-\x08\x0B\x0C\x0E-\x1F\uFFFE\uFFFF]"#, "");
}

pub fn escape(text: &JsString) -> JsString {
    if SPECIAL.with(|special| text.search(special)) < 0 {
        return text.clone();
    }
    let text = FORBIDDEN.with(|forbidden| text.replace_by_pattern(forbidden, "\u{fffd}"));
    text.replace_all("&", "&amp;")
        .replace_all("<", "&lt;")
        .replace_all(">", "&gt;")
        .replace_all("\"", "&quot;")
}

#[derive(Default)]
pub struct Markup {
    pieces: Array,
    /// These are not drawn, wherever the page shows them.
    pub secrets: Secrets,
}

pub struct Slot(u32);

impl Markup {
    /// Adds our own markup unescaped. What comes from the page must go through [`Self::text`].
    pub fn raw(&self, markup: &str) {
        self.pieces.push(&markup.into());
    }

    pub fn text(&self, text: &JsString) {
        let hidden =
            (!self.secrets.is_empty()).then(|| JsString::from(&*self.secrets.take_out(&String::from(text))));
        self.pieces.push(&escape(hidden.as_ref().unwrap_or(text)));
    }

    pub fn attribute(&self, name: &str, value: &JsString) {
        self.raw(&format!(" {name}=\""));
        if ["value", "placeholder", "alt"].contains(&name) {
            self.text(value)
        } else {
            _ = self.pieces.push(&escape(value))
        }
        self.raw("\"");
    }

    pub fn slot(&self) -> Slot {
        Slot(self.pieces.push(&"".into()) - 1)
    }

    pub fn fill(&self, slot: &Slot, markup: &JsString) {
        self.pieces.set(slot.0, markup.into());
    }

    pub fn finish(&self) -> JsString {
        self.pieces.join("")
    }
}
