//! The pages' words, from `static/_locales`, in the browser's language.

use crate::dom;
use crate::problem::Fallible;

pub fn say(key: &str) -> String {
    say_with(key, &[])
}

/// `values` stand for `$1`, `$2` and so on.
pub fn say_with(key: &str, values: &[&str]) -> String {
    webext::i18n::message(key, values)
}

/// Gives each `data-text` element its text, and each `data-label` element its accessible name.
pub fn translate_page() -> Fallible {
    gloo_utils::document_element().set_attribute("lang", &say("language"))?;
    for element in dom::all("[data-text], [data-label]")? {
        if let Some(key) = element.get_attribute("data-text") {
            dom::set_text(&element, &say(&key));
        }
        if let Some(key) = element.get_attribute("data-label") {
            element.set_attribute("aria-label", &say(&key))?;
            if element.matches("[type=search]")? {
                element.set_attribute("placeholder", &say(&key))?;
            }
        }
    }
    Ok(())
}
