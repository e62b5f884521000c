//! Classifies the elements that take text or the focus.

use wasm_bindgen::JsCast;
use web_sys::Element;
use webext::js;

use super::node::is;
use super::text::inner_text;
use super::tree::lineage;

pub const FOCUSABLE: &str = "a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],\
    video[controls],[tabindex],[contenteditable]:not([contenteditable=false])";
/// Inputs that are set by picking, and so take a whole value at once.
pub const PICKED: &str = "input:is([type=date],[type=time],[type=datetime-local],[type=month],[type=week],\
    [type=color],[type=range])";
pub const PUSHED: &str = "input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])";
pub const TICKED: &str = "input:is([type=checkbox],[type=radio])";
const READ_ONLY: &str = ":is(input,textarea)[readonly],[aria-readonly=true]";
/// Widgets that may take text through their key handlers alone.
const SCRIPTED: &str =
    "[tabindex]:is([role=textbox],[role=searchbox],[role=spinbutton],[role=gridcell],[role=slider])";

#[derive(Clone, Copy, PartialEq)]
pub enum FieldKind {
    Line,
    TextArea,
    Picked,
    /// An editor on `contenteditable`.
    Rich,
    /// An editor on the EditContext API.
    EditContext,
    Scripted,
}

impl FieldKind {
    pub fn of(element: &Element) -> Option<Self> {
        if element.has_type::<web_sys::HtmlInputElement>() {
            match js::get(element, "type").as_string()?.as_str() {
                "text" | "search" | "url" | "tel" | "email" | "password" | "number" => Some(Self::Line),
                _ => is(element, PICKED).then_some(Self::Picked),
            }
        } else if element.has_type::<web_sys::HtmlTextAreaElement>() {
            Some(Self::TextArea)
        } else if js::get(element, "editContext").is_object() {
            Some(Self::EditContext)
        } else if is_content_editable(element) {
            Some(Self::Rich)
        } else {
            is(element, SCRIPTED).then_some(Self::Scripted)
        }
    }

    pub fn is_text_control(self) -> bool {
        matches!(self, Self::Line | Self::TextArea)
    }
}

fn is_content_editable(element: &Element) -> bool {
    js::get(element, "isContentEditable").as_bool() == Some(true)
}

pub fn is_read_only(field: &Element) -> bool {
    is(field, READ_ONLY)
}

/// Finds the root of the editor that holds this element. An element outside any editor is returned as it is.
pub fn editing_host(element: &Element) -> Element {
    let editable =
        lineage(element).take_while(|outer| is_content_editable(outer) && !is(outer, "input,textarea,html"));
    editable.last().unwrap_or_else(|| element.clone())
}

pub fn is_focusable(element: &Element) -> bool {
    (is(element, FOCUSABLE) || js::get(element, "editContext").is_object()) && !is(element, ":disabled")
}

/// Reads what a field holds, as text.
pub fn content(field: &Element) -> String {
    match FieldKind::of(field) {
        Some(FieldKind::Line | FieldKind::TextArea | FieldKind::Picked) => {
            js::get(field, "value").as_string().unwrap_or_default()
        }
        Some(FieldKind::EditContext) => {
            js::get(&js::get(field, "editContext"), "text").as_string().unwrap_or_default()
        }
        _ => inner_text(field),
    }
}
