//! Reads the value that a control shows. A secret never leaves this file.

use wasm_bindgen::JsCast;
use web_sys::{HtmlOptionElement, HtmlSelectElement, HtmlTextAreaElement};
use wu_core::mask;

use crate::dom::facts::Facts;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::Elements;
use crate::dom::secret;

/// Gives None if the element has no value, or shows it as its content.
pub fn of(facts: &Facts, role: Option<&str>) -> Option<String> {
    let native = native(facts);
    if native.as_ref().is_some_and(|value| !value.is_empty()) && secret::is_secret(&facts.element) {
        return Some(mask::FILLED.into());
    }
    let is_range =
        matches!(role, Some("slider" | "spinbutton" | "progressbar" | "meter" | "scrollbar" | "separator"));
    if !is_range || secret::is_secret(&facts.element) {
        return native;
    }
    facts.text(Attr::AriaValuetext).or(native).or_else(|| facts.text(Attr::AriaValuenow))
}

fn native(facts: &Facts) -> Option<String> {
    match facts.tag {
        Tag::Input => {
            let input = facts.input()?;
            match input.type_().as_str() {
                "checkbox" | "radio" | "button" | "submit" | "reset" | "image" | "hidden" => None,
                "file" => {
                    let files = input.files()?;
                    Some(listed(
                        (0..files.length()).filter_map(|index| files.get(index)).map(|file| file.name()),
                    ))
                }
                _ => Some(input.value()),
            }
        }
        Tag::Textarea => facts.html(Tag::Textarea).map(HtmlTextAreaElement::value),
        Tag::Select => {
            let chosen: Elements =
                facts.html::<HtmlSelectElement>(Tag::Select)?.selected_options().unchecked_into();
            Some(listed(chosen.iter().map(|option| option.unchecked_ref::<HtmlOptionElement>().label())))
        }
        Tag::Progress | Tag::Meter => facts.text(Attr::Value),
        _ => None,
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
