//! Reads an element's tag and attribute names once, so that asking about an absent attribute costs no call.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use super::label_index::LabelIndex;
use super::names::Attr;
use super::node;
use crate::dom::names::Tag;

#[derive(Clone)]
pub struct Facts {
    pub element: Element,
    pub tag: Tag,
    /// Speeds up work that asks for the labels of many elements.
    pub label_index: Option<Rc<LabelIndex>>,
    attributes: [u32; 2],
}

impl Facts {
    pub fn new(element: Element) -> Self {
        use Tag::*;
        // Inside `<svg>` or `<math>` these tags make elements with none of their properties.
        let is_foreign = || element.namespace_uri().is_none_or(|namespace| !namespace.ends_with("xhtml"));
        let tag = match node::tag(&element) {
            Input | Select | Textarea | Option | Label | Slot if is_foreign() => Path,
            tag => tag,
        };
        Self { tag, attributes: node::attribute_bits(&element), label_index: None, element }
    }

    pub fn indexed(element: Element, index: &Rc<LabelIndex>) -> Self {
        Self { label_index: Some(Rc::clone(index)), ..Self::new(element) }
    }

    pub fn of(element: &Element) -> Self {
        Self::new(element.clone())
    }

    pub fn has(&self, name: Attr) -> bool {
        let place = name as usize;
        self.attributes[(place >> 5) & 1] & (1 << (place & 31)) != 0
    }

    /// Whether it has any ARIA attribute that reading cares about. They are neighbours in `Attr`.
    pub fn has_aria(&self) -> bool {
        const ARIA: u32 = (u32::MAX << Attr::AriaLabel as u32) & (u32::MAX >> (31 - Attr::AriaLive as u32));
        self.attributes[0] & ARIA != 0
    }

    pub fn get(&self, name: Attr) -> Option<String> {
        if self.has(name) { node::attribute(&self.element, name) } else { None }
    }

    pub fn text(&self, name: Attr) -> Option<String> {
        self.get(name).filter(|text| !text.trim_ascii().is_empty())
    }

    pub fn is(&self, name: Attr, keyword: &str) -> bool {
        self.get(name).is_some_and(|value| value.trim_ascii().eq_ignore_ascii_case(keyword))
    }

    /// The `type` of an input as the browser understood it, and empty for other elements.
    pub fn input_type(&self) -> String {
        self.input().map(HtmlInputElement::type_).unwrap_or_default()
    }

    pub fn input(&self) -> Option<&HtmlInputElement> {
        self.html(Tag::Input)
    }

    pub fn html<T: JsCast>(&self, tag: Tag) -> Option<&T> {
        (self.tag == tag).then(|| self.element.unchecked_ref())
    }

    pub fn is_editing_host(&self) -> bool {
        let edits =
            |mode: String| ["", "true", "plaintext-only"].iter().any(|on| mode.eq_ignore_ascii_case(on));
        self.get(Attr::Contenteditable).is_some_and(edits)
    }

    /// The elements that an attribute names by id.
    pub fn referenced(&self, name: Attr) -> Vec<Element> {
        let Some(ids) = self.get(name) else { return Vec::new() };
        let scope = node::root(&self.element);
        ids.split_ascii_whitespace().filter_map(|id| scope.by_id(id)).collect()
    }

    /// Whether the browser draws something else in place of the children, or nothing.
    pub fn hides_children(&self) -> bool {
        use Tag::*;
        matches!(
            self.tag,
            Input | Textarea | Select | Iframe | Frame | Video | Audio | Progress | Meter | Canvas | Object
        )
    }

    /// Whether it is never drawn although its `display` is not `none`.
    pub fn is_never_drawn(&self) -> bool {
        use Tag::*;
        matches!(
            self.tag,
            Noscript
                | Script
                | Style
                | Template
                | Title
                | Desc
                | Metadata
                | Defs
                | Symbol
                | ClipPath
                | Mask
                | Marker
                | Pattern
        )
    }
}
