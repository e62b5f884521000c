//! Finds text that names something else: labels, legends, captions and the targets of `aria-labelledby`. The
//! outline gives it once, as that name.

use std::rc::Rc;

use js_sys::{Map, Set};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlLabelElement};

use super::plan::Surroundings;
use super::told::ToldText;
use crate::aria::name;
use crate::dom::facts::Facts;
use crate::dom::label_index::LabelIndex;
use crate::dom::names::{Attr, Tag};
use crate::dom::{layout, node, tree};

const LABELLED: &str = "[aria-labelledby]";

pub struct Labels {
    roots: Vec<Element>,
    searched: Set,
    /// Maps each label to the element that it names.
    named: Map,
    pub index: Rc<LabelIndex>,
}

impl Labels {
    /// Only what is within `roots` will have a line, and so can speak for its label.
    pub fn within(roots: &[Element]) -> Self {
        Self { roots: roots.to_vec(), searched: Set::default(), named: Map::new(), index: Rc::default() }
    }

    /// Notes in `inside` what a name already says of this element's text. Gives the control that
    /// is hidden behind it, if it is such a label.
    pub fn enter(&self, facts: &Facts, inside: &mut Surroundings) -> Option<Facts> {
        if matches!(facts.tag, Tag::Legend | Tag::Caption) {
            inside.told.iter_mut().for_each(|told| told.is_from_here = true);
        }
        let control = facts
            .html(Tag::Label)
            .and_then(HtmlLabelElement::control)
            .map(|control| Facts::indexed(control.into(), &self.index));
        let Some(control) = control else {
            if let Some(named) = self.named_by(facts).filter(layout::is_rendered) {
                inside.told = ToldText::new(&name::given(&Facts::indexed(named, &self.index)), true);
            }
            return None;
        };
        let is_rendered = layout::is_rendered(&control.element);
        let stands_in = !is_rendered
            && matches!(control.input_type().as_str(), "checkbox" | "radio" | "file")
            && name::labels(&control).find(layout::is_rendered).is_some_and(|first| first == facts.element);
        if stands_in || (is_rendered && self.is_read(&control.element)) {
            inside.told = ToldText::new(&name::of_indexed(&control.element, &self.index), true);
            inside.is_in_control = true;
        }
        stands_in.then_some(control)
    }

    fn is_read(&self, element: &Element) -> bool {
        self.roots.iter().any(|root| node::contains(root, element) || tree::contains(root, element))
    }

    fn named_by(&self, label: &Facts) -> Option<Element> {
        if !label.has(Attr::Id) || matches!(label.tag, Tag::Td | Tag::Th) {
            return None;
        }
        let scope = node::root(&label.element);
        if !self.searched.has(&scope) {
            self.searched.add(&scope);
            let roots: Vec<_> = self.roots.iter().filter(|root| node::root(root) == scope).collect();
            if roots.is_empty() {
                scope.select(LABELLED).iter().for_each(|named| self.note(named));
            }
            for root in roots {
                node::select_in(root, LABELLED)
                    .iter()
                    .chain([root.clone()])
                    .for_each(|named| self.note(named));
            }
        }
        Some(self.named.get(&label.element)).filter(|named| named.is_object()).map(JsCast::unchecked_into)
    }

    fn note(&self, named: Element) {
        let named = Facts::new(named);
        for label in named.referenced(Attr::AriaLabelledby) {
            self.named.set(&label, &named.element);
        }
    }
}
