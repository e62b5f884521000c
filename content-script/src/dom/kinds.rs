//! Groups elements that are written alike, with ancestors that are too. A large page has few such kinds, and
//! asking for the styles of every element would slow its read by a third.

use js_sys::{Map, WeakMap};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use super::names::{Attr, Tag};

/// A kind has at most this many kinds of children, so that finding one stays quick.
const MOST_CHILDREN: usize = 64;
/// A page that keeps changing its styles makes new kinds without end.
const MOST_KEPT: usize = 5_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "getAttribute"], js_name = call)]
    fn raw_attribute(element: &Element, name: Attr) -> JsValue;

    type Numbers;
    #[wasm_bindgen(method, js_name = get)]
    fn number_of(this: &Numbers, text: &JsValue) -> u32;
}

/// A tag, and the numbers of a `class` and a `style`.
type Markup = (u32, u32, u32);

#[derive(Default)]
pub struct Kind {
    children: Vec<(Markup, usize)>,
    /// How many of its elements were judged, and had their text kept.
    pub kept: usize,
    pub has_hidden: bool,
}

pub struct Kinds {
    /// The first is that of the root's parent.
    pub all: Vec<Kind>,
    /// Numbers each attribute's text, so that none is copied.
    numbers: Map,
    /// Each text node that was found to show, with its kind at the time.
    shown: WeakMap,
}

impl Default for Kinds {
    fn default() -> Self {
        Self { all: vec![Kind::default()], numbers: Map::new(), shown: WeakMap::new() }
    }
}

impl Kinds {
    pub fn has_shown(&self, text: &Node, kind: usize) -> bool {
        self.shown.get(text).as_f64() == Some(kind as f64)
    }

    pub fn note_shown(&self, text: &Node, kind: usize) {
        self.shown.set(text, &(kind as f64).into());
    }

    pub fn is_worth_keeping(&self) -> bool {
        self.all.len() <= MOST_KEPT
    }

    pub fn child(
        &mut self,
        parent: usize,
        element: &Element,
        tag: Tag,
        has_class: bool,
        has_style: bool,
    ) -> usize {
        let number = |has, name| if has { self.number(&raw_attribute(element, name)) } else { 0 };
        let markup = (tag as u32, number(has_class, Attr::Class), number(has_style, Attr::Style));
        let new = self.all.len();
        let children = &mut self.all[parent].children;
        if let Some((_, kind)) = children.iter().find(|(other, _)| *other == markup) {
            return *kind;
        }
        if children.len() < MOST_CHILDREN {
            children.push((markup, new));
        }
        self.all.push(Kind::default());
        new
    }

    fn number(&self, text: &JsValue) -> u32 {
        match self.numbers.unchecked_ref::<Numbers>().number_of(text) {
            0 => self.numbers.set(text, &(self.numbers.size() + 1).into()).size(),
            known => known,
        }
    }
}
