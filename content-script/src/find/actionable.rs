//! Refuses an element that a user could not act on, because it is hidden, disabled or inert.

use web_sys::Element;
use wu_core::Failure;

use crate::aria::describe::mention;
use crate::dom::control::{CONTROL, labelled_control};
use crate::dom::layout::is_visible;
use crate::dom::node::is;
use crate::dom::tree::closest;
use crate::dom::{layout, root, tree};
use crate::page::Page;

pub fn refusal(page: &Page, element: &Element, why: &str) -> Failure {
    Failure::not_actionable(format_args!("{} {why}", mention(page, element)))
}

pub fn ensure_rendered(page: &Page, element: &Element) -> Result<(), Failure> {
    if layout::is_rendered(element) { Ok(()) } else { Err(refusal(page, element, "is hidden")) }
}

pub fn ensure_usable(page: &Page, element: &Element) -> Result<(), Failure> {
    if is_disabled(element) {
        Err(refusal(page, element, "is disabled"))
    } else {
        ensure_not_inert(page, element)
    }
}

pub fn ensure_not_inert(page: &Page, element: &Element) -> Result<(), Failure> {
    if closest(element, "[inert]").is_some() {
        return Err(refusal(page, element, "is inert"));
    }
    match modal_over(element, "dialog:modal") {
        Some(dialog) => {
            Err(refusal(page, element, &format!("is inert, covered by the modal {}", mention(page, &dialog))))
        }
        None => Ok(()),
    }
}

/// Whether the page has set the element aside, as it does with everything behind a dialog.
pub fn is_set_aside(element: &Element) -> bool {
    closest(element, "[inert],[aria-hidden=true]").is_some()
        || modal_over(element, "dialog:modal,[aria-modal=true]").is_some()
}

pub fn is_disabled(element: &Element) -> bool {
    let control = closest(element, &format!("{CONTROL},label"));
    let control = control.map(|control| labelled_control(&control).unwrap_or(control));
    let declared = closest(element, "[aria-disabled]");
    control.is_some_and(|control| is(&control, ":disabled"))
        || is(element, ":disabled")
        || declared.is_some_and(|holder| is(&holder, "[aria-disabled=true i]"))
}

fn modal_over(element: &Element, modal: &str) -> Option<Element> {
    if closest(element, modal).is_some() {
        return None;
    }
    root::document()?.select(modal).iter().rfind(is_visible).filter(|dialog| !tree::contains(element, dialog))
}
