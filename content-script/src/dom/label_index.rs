//! Indexes each control's labels, because the browser would search the whole tree for every control.

use js_sys::{Array, Map, Set};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::control::labelled_control;
use super::node;

/// The index is not kept up to date, so it must not outlive the task that made it.
#[derive(Default)]
pub struct LabelIndex {
    /// The documents and shadow roots whose labels are in `labels`.
    searched: Set,
    labels: Map,
}

impl LabelIndex {
    pub fn labels(&self, control: &Element) -> Vec<Element> {
        let scope = node::root(control);
        if !self.searched.has(&scope) {
            self.searched.add(&scope);
            for label in scope.select("label").iter() {
                if let Some(control) = labelled_control(&label) {
                    let earlier = self.labels.get(&control).dyn_into::<Array>().unwrap_or_default();
                    earlier.push(&label);
                    self.labels.set(&control, &earlier);
                }
            }
        }
        self.labels.get(control).dyn_into().map(|labels| node::only_elements(&labels)).unwrap_or_default()
    }
}
