//! Notes a bounded sample of what can change with no mutation record: a field's value, and whether an element
//! is rendered.

use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::dom::node::NodeKind;
use crate::dom::tree::Children;
use crate::dom::{layout, node};

const MOST_NOTED: usize = 300;
/// Only so many children are sampled, so that one long list does not use up the sample.
const CHILDREN_AT_EACH_END: usize = 12;

#[wasm_bindgen]
extern "C" {
    type Field;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Field) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn checked(this: &Field) -> JsValue;
}

pub struct Sample {
    fields: Vec<(Element, [JsValue; 2])>,
    rendered: Vec<(Element, bool)>,
}

fn state(field: &Element) -> [JsValue; 2] {
    let field: &Field = field.unchecked_ref();
    [field.value(), field.checked()]
}

impl Sample {
    pub fn take(body: &Element) -> Self {
        let fields = ["input", "select", "textarea"]
            .into_iter()
            .flat_map(|tag| node::by_tag(body, tag).first(MOST_NOTED));
        let fields = fields.map(|field| (field.clone(), state(&field))).collect();
        // Breadth first, since what shows and hides far from its trigger tends to sit near the top.
        let mut rendered = vec![(body.clone(), true)];
        let mut next = 0;
        while let Some((parent, is_rendered)) =
            rendered.get(next).cloned().filter(|_| rendered.len() < MOST_NOTED)
        {
            next += 1;
            if is_rendered {
                rendered.extend(
                    outer_children(&parent)
                        .into_iter()
                        .map(|child| (child.clone(), layout::is_rendered(&child))),
                );
            }
        }
        Self { fields, rendered }
    }

    pub fn changed_fields(&self) -> impl Iterator<Item = &Element> {
        self.fields.iter().filter(|(field, then)| state(field) != *then).map(|(field, _)| field)
    }

    pub fn was_rendered(&self, element: &Element) -> Option<bool> {
        self.rendered.iter().find(|(noted, _)| noted == element).map(|&(_, was)| was)
    }

    /// The elements still in the page that showed or hid, outer ones first, and whether they show.
    pub fn flipped(&self) -> impl Iterator<Item = (&Element, bool)> {
        let flipped = self.rendered.iter().filter(|(element, was)| layout::is_rendered(element) != *was);
        flipped.filter(|(element, _)| node::is_connected(element)).map(|(element, was)| (element, !was))
    }
}

fn outer_children(parent: &Element) -> Vec<Element> {
    let is_element = |child: &web_sys::Node| node::kind(child) == NodeKind::Element;
    let mut children: Vec<_> =
        Children::light(parent).filter(is_element).take(CHILDREN_AT_EACH_END).collect();
    if let Some(reached) = children.get(CHILDREN_AT_EACH_END - 1).cloned() {
        let backwards = std::iter::successors(node::last_child(parent), node::previous_sibling);
        children.extend(
            backwards.take_while(|child| *child != reached).filter(is_element).take(CHILDREN_AT_EACH_END),
        );
    }
    children.into_iter().map(JsCast::unchecked_into).collect()
}
