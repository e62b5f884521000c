//! Reads computed styles. Keywords cross from JavaScript as numbers, so that no string is copied.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Display {
    Inline = "inline",
    Block = "block",
    None = "none",
    InlineBlock = "inline-block",
    InlineFlex = "inline-flex",
    Contents = "contents",
    InlineGrid = "inline-grid",
    Ruby = "ruby",
    Math = "math",
    /// The value is empty for an element that is in no document.
    Detached = "",
}

#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Visible = "visible",
    Auto = "auto",
    None = "none",
    Pointer = "pointer",
    Normal = "normal",
    Hidden = "hidden",
    Collapse = "collapse",
    Clip = "clip",
    Scroll = "scroll",
    Grab = "grab",
    Move = "move",
    Fixed = "fixed",
    Absolute = "absolute",
    Static = "static",
    /// The value is empty for an element that is in no document.
    Unset = "",
}

/// The values that nearly every element has. Any other matches neither.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Usual {
    One = "1",
    Clear = "rgba(0, 0, 0, 0)",
}

#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Pseudo {
    Before = "::before",
    After = "::after",
}

#[wasm_bindgen]
extern "C" {
    pub type Style;

    #[wasm_bindgen(js_namespace = window, js_name = getComputedStyle)]
    pub fn of(element: &Element) -> Style;
    #[wasm_bindgen(js_namespace = window, js_name = getComputedStyle)]
    pub fn of_pseudo(element: &Element, pseudo: Pseudo) -> Style;

    #[wasm_bindgen(method, getter)]
    pub fn display(this: &Style) -> Display;
    #[wasm_bindgen(method, getter)]
    fn visibility(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter, js_name = contentVisibility)]
    pub fn content_visibility(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter)]
    pub fn cursor(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter)]
    pub fn position(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter, js_name = overflowX)]
    pub fn overflow_x(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter, js_name = overflowY)]
    pub fn overflow_y(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter, js_name = whiteSpaceCollapse)]
    fn white_space_collapse(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter, js_name = content)]
    pub fn content_keyword(this: &Style) -> Keyword;
    #[wasm_bindgen(method, getter)]
    pub fn content(this: &Style) -> String;
    #[wasm_bindgen(method, js_name = getPropertyValue)]
    pub fn get(this: &Style, name: &str) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn opacity(this: &Style) -> Usual;
    #[wasm_bindgen(method, getter, js_name = backgroundColor)]
    pub fn background(this: &Style) -> Usual;
    /// The colour of its letters, which is `color` unless the page sets it apart.
    #[wasm_bindgen(method, getter, js_name = webkitTextFillColor)]
    pub fn fill(this: &Style) -> String;
}

impl Style {
    pub fn keeps_white_space(&self) -> bool {
        !matches!(self.white_space_collapse(), Keyword::Collapse | Keyword::Unset)
    }

    pub fn is_visible(&self) -> bool {
        !matches!(self.visibility(), Keyword::Hidden | Keyword::Collapse)
    }
}

impl Display {
    /// Whether its text runs on from its neighbours' with nothing between.
    pub fn is_inline(self) -> bool {
        matches!(self, Self::Inline | Self::Contents | Self::Ruby)
    }

    /// Whether the element is a box of its own that still sits in a line of text.
    pub fn is_inline_box(self) -> bool {
        matches!(self, Self::InlineBlock | Self::InlineFlex | Self::InlineGrid | Self::Math)
    }
}

/// The text that CSS adds before or after an element, with spaces around it if it is a box.
pub fn generated_text(element: &Element, pseudo: Pseudo) -> Option<String> {
    let style = of_pseudo(element, pseudo);
    if matches!(style.content_keyword(), Keyword::None | Keyword::Normal) {
        return None;
    }
    let text = wu_core::outline::css::content_text(&style.content());
    match style.display() {
        _ if text.is_empty() || !style.is_visible() => None,
        Display::None => None,
        Display::Inline => Some(text),
        _ => Some(format!(" {text} ")),
    }
}

pub fn property(element: &Element, name: &str) -> String {
    let computed = gloo_utils::window().get_computed_style(element).ok().flatten();
    computed.and_then(|style| style.get_property_value(name).ok()).unwrap_or_default()
}
