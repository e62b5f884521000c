//! Recognises controls, and ties them to their labels.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlLabelElement};
use webext::js;
use wu_core::text::cut;

use super::node;
use super::node::{Elements, attribute_text};

/// Matches what a user would call a control.
pub const CONTROL: &str = "a[href],area[href],button,input,select,textarea,summary,option,[role=button],\
    [role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=option],[role=menuitem],\
    [role=menuitemcheckbox],[role=menuitemradio],[role=treeitem],[role=combobox],[role=textbox],\
    [role=searchbox],[role=slider],[role=spinbutton]";

pub fn labelled_control(element: &Element) -> Option<Element> {
    element.dyn_ref::<HtmlLabelElement>()?.control().map(Into::into)
}

pub fn labels(control: &Element) -> Vec<Element> {
    js::get(control, "labels").dyn_into().map(|list| Elements::of(list).collect()).unwrap_or_default()
}

pub fn tag_and_id(element: &Element) -> String {
    let tag = node::tag_name(element);
    match attribute_text(element, "id") {
        id if id.is_empty() => tag,
        id => format!("{tag}#{}", cut(&id, 100)),
    }
}
