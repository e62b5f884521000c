//! Computes the accessible name. The step numbers are those of <https://www.w3.org/TR/accname-1.2/#computation-steps>.

use std::rc::Rc;

use web_sys::Element;
use wu_core::outline::{prose, roles};

use super::reader::{Reader, native_text, tidy};
use super::role;
use crate::dom::facts::Facts;
use crate::dom::label_index::LabelIndex;
use crate::dom::names::{Attr, Tag};
use crate::dom::{control, node};

pub struct Name {
    pub text: String,
    /// The element holds only text, and all of that is in the name.
    pub is_whole_content: bool,
}

/// Computes the name even if the element is not rendered.
pub fn of_element(element: &Element) -> String {
    let facts = Facts::of(element);
    of(&facts, role::of(&facts))
}

pub fn of_indexed(element: &Element, index: &Rc<LabelIndex>) -> String {
    let facts = Facts::indexed(element.clone(), index);
    of(&facts, role::of(&facts))
}

pub fn of(facts: &Facts, role: Option<&str>) -> String {
    with_source(facts, role).text
}

pub fn with_source(facts: &Facts, role: Option<&str>) -> Name {
    let mut reader = Reader::new(&facts.element);
    let from_content = role.is_some_and(roles::is_named_from_content) || facts.tag == Tag::Summary;
    Name { text: compute(&mut reader, facts, from_content), is_whole_content: reader.has_met_only_text }
}

/// Computes the name that the author gave, which leaves out the element's own content.
pub fn given(facts: &Facts) -> String {
    compute(&mut Reader::new(&facts.element), facts, false)
}

pub fn labels(facts: &Facts) -> impl Iterator<Item = Element> + use<> {
    use Tag::*;
    let is_labelable = matches!(facts.tag, Input | Select | Textarea | Button | Meter | Output | Progress);
    let labels = || {
        facts
            .label_index
            .as_ref()
            .map_or_else(|| control::labels(&facts.element), |index| index.labels(&facts.element))
    };
    is_labelable.then(labels).into_iter().flatten()
}

#[inline(never)]
fn compute(reader: &mut Reader, facts: &Facts, from_content: bool) -> String {
    // 2B, LabelledBy.
    reader.labelled_by(facts);
    if let Some(name) = reader.take() {
        return name;
    }
    // 2D, AriaLabel.
    if let Some(label) = facts.text(Attr::AriaLabel) {
        return prose::collapse(&label).trim_ascii().into();
    }
    // 2E, Host Language Label.
    for label in labels(facts).chain(caption(facts)) {
        reader.referenced(label, false);
    }
    if let Some(name) = reader.take().or_else(|| native_text(facts).and_then(|text| tidy(&text))) {
        return name;
    }
    // 2F, Name From Content.
    if from_content {
        reader.has_met_only_text = true;
        reader.content(facts.clone());
        reader.has_met_only_text &= reader.nodes_left > 0;
    }
    // 2I, Tooltip, then HTML-AAM's placeholder.
    let hints = [Attr::Title, Attr::Placeholder, Attr::AriaPlaceholder];
    reader.take().or_else(|| hints.into_iter().find_map(|hint| tidy(&facts.get(hint)?))).unwrap_or_default()
}

/// The child that names a fieldset, a table or a figure.
pub fn caption(facts: &Facts) -> Option<Element> {
    let css = match facts.tag {
        Tag::Fieldset => ":scope > legend",
        Tag::Table => ":scope > caption",
        Tag::Figure => ":scope > figcaption",
        _ => return None,
    };
    node::select_in(&facts.element, css).at(0)
}
