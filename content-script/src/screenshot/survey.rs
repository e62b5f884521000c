//! Finds the elements that show in a region, so that only they and their ancestors are copied.

use js_sys::Set;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use webext::js;

use super::geometry::Rect;
use super::style::Computed;
use crate::dom::facts::Facts;
use crate::dom::node;
use crate::dom::node::NodeKind;
use crate::dom::tree::Children;

/// Shadows, outlines and pseudo-elements are drawn outside their element's box.
const BLEED: f64 = 100.0;

#[wasm_bindgen]
extern "C" {
    // This goes through the prototype, which a form's fields cannot shadow.
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "checkVisibility"], js_name = call)]
    fn check_visibility(element: &Element, options: &JsValue) -> bool;
}

pub struct Survey {
    pub region: Rect,
    /// The region, with room for what bleeds into it.
    pub reach: Rect,
    shown: Set,
}

impl Survey {
    /// Every box is measured, since a descendant can show wherever its ancestors are.
    pub fn new(root: &Element, region: Rect) -> Self {
        let survey = Self { region, reach: region.grown(BLEED), shown: Set::default() };

        let mut path: Vec<Element> = Vec::new();
        let mut marked = 0;
        let mut pending = vec![(root.clone(), 0, true)];
        while let Some((element, depth, parent_shows)) = pending.pop() {
            path.truncate(depth);
            marked = marked.min(depth);
            // Measuring inside an off-screen `content-visibility: auto` would lay it out.
            let has_box = if parent_shows { has_box(&element) } else { is_laid_out(&element) };
            if !has_box && Computed::of(&element).get("display") != "contents" {
                continue;
            }
            let shows = if has_box { Rect::of(&element).meets(survey.reach) } else { parent_shows };
            pending.extend(child_elements(&element).map(|child| (child, depth + 1, shows)));
            path.push(element);
            if shows && has_box {
                path.iter().skip(marked).for_each(|ancestor| drop(survey.shown.add(ancestor)));
                marked = path.len();
            }
        }
        survey
    }

    pub fn shows(&self, element: &Element) -> bool {
        self.shown.has(element)
    }
}

pub fn has_box(element: &Element) -> bool {
    check_visibility(element, &JsValue::UNDEFINED)
}

/// Whether the element has a box that `content-visibility: auto` is not skipping.
pub fn is_laid_out(element: &Element) -> bool {
    thread_local!(static OPTIONS: JsValue = js::object(&[("contentVisibilityAuto", &true.into())]));
    OPTIONS.with(|options| check_visibility(element, options))
}

/// Lists the children in the rendered tree, without a canvas's fallback content.
pub fn children(element: &Element) -> Children {
    let facts = Facts::of(element);
    if facts.hides_children() { Children::NONE } else { Children::of(&facts) }
}

pub fn child_elements(element: &Element) -> impl Iterator<Item = Element> + use<> {
    children(element).filter(|child| node::kind(child) == NodeKind::Element).map(JsCast::unchecked_into)
}
