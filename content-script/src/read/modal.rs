//! Finds the modal dialog in front, and what it has opened outside itself.

use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::aria::seen;
use crate::dom::facts::Facts;
use crate::dom::names::Attr;
use crate::dom::node::{Scope, is};
use crate::dom::style::Keyword;
use crate::dom::{layout, node, root, style, tree};
use crate::page::Page;

const DIALOGS: &str = "dialog[open],[role=dialog],[role=alertdialog]";
const POPUPS: &str = "[role=menu],[role=listbox],[role=tree],[role=dialog],[popover]";
const OPENERS: &str = "[aria-controls],[aria-owns]";
const SHUT_OFF: &str = "[aria-hidden=true],[inert]";

/// Gives the dialog, then its menus and lists, or None when no modal dialog is open.
pub fn in_front(page: &Page) -> Option<Vec<Element>> {
    let shadows = page.shadow_roots.likely().into_iter().map(JsCast::unchecked_into);
    let scopes: Vec<Scope> = root::document().into_iter().chain(shadows).collect();
    let rendered = |css: &str| -> Vec<Element> {
        scopes.iter().flat_map(|scope| scope.select(css).iter()).filter(layout::is_rendered).collect()
    };
    let focus = tree::active_element();
    let has_focus = |dialog: &Element| focus.as_ref().is_some_and(|focus| tree::contains(dialog, focus));
    let mut modals = rendered(DIALOGS);
    modals.retain(|dialog| is_modal(dialog, has_focus(dialog)));
    let last_that = |holds: &dyn Fn(&Element) -> bool| modals.iter().rfind(|dialog| holds(dialog));
    let dialog = last_that(&is_on_top).or_else(|| last_that(&has_focus)).or(modals.last())?;

    let mut roots = vec![dialog.clone()];
    let openers =
        rendered(OPENERS).into_iter().filter(|opener| tree::contains(dialog, opener)).map(Facts::new);
    let opened = openers.filter(|opener| opener.is(Attr::AriaExpanded, "true")).flat_map(|opener| {
        [Attr::AriaControls, Attr::AriaOwns].into_iter().flat_map(move |name| opener.referenced(name))
    });
    let floating = rendered(POPUPS)
        .into_iter()
        .filter(|popup| floats(popup) && is_on_top(popup) && !modals.contains(popup));
    for popup in opened.filter(layout::is_rendered).chain(floating) {
        if !tree::contains(&popup, dialog) && !roots.iter().any(|root| tree::contains(root, &popup)) {
            roots.retain(|root| !tree::contains(&popup, root));
            roots.push(popup);
        }
    }
    Some(roots)
}

/// A drawer that is closed often stays rendered, transparent or out of view, with its `aria-modal`.
fn is_modal(dialog: &Element, has_focus: bool) -> bool {
    if is(dialog, ":modal") {
        return true;
    }
    let lineage = || std::iter::once(dialog.clone()).chain(tree::ancestors(dialog));
    let is_open = (has_focus || (layout::is_opaque(dialog) && centre_in_view(dialog).is_some()))
        && !lineage().any(|element| is(&element, SHUT_OFF));
    is_open
        && match Facts::of(dialog).text(Attr::AriaModal) {
            Some(modal) => modal.eq_ignore_ascii_case("true"),
            None => shuts_off_the_rest(dialog),
        }
}

/// Detects the older way to be modal: all else in the body that has text is `aria-hidden` or inert.
fn shuts_off_the_rest(dialog: &Element) -> bool {
    let Some(body) = root::body() else { return false };
    let others = node::select_in(&body, ":scope > :not([aria-live],[role=alert],[role=status])").iter();
    let mut shown = others
        .filter(|other| layout::is_rendered(other) && !tree::contains(other, dialog) && !floats(other))
        .filter(seen::has_text)
        .peekable();
    shown.peek().is_some() && shown.all(|other| is(&other, SHUT_OFF))
}

fn floats(popup: &Element) -> bool {
    let mut lineage = std::iter::once(popup.clone()).chain(tree::ancestors(popup));
    lineage.any(|element| matches!(style::of(&element).position(), Keyword::Fixed | Keyword::Absolute))
}

fn is_on_top(element: &Element) -> bool {
    let hit = centre_in_view(element).and_then(|(x, y)| node::root(element).element_at(x, y));
    hit.is_some_and(|hit| tree::contains(element, &hit))
}

fn centre_in_view(element: &Element) -> Option<(f64, f64)> {
    let (bounds, window) = (layout::bounds(element), web_sys::window()?);
    let (width, height) = (window.inner_width().ok()?.as_f64()?, window.inner_height().ok()?.as_f64()?);
    let (left, right) = (bounds.left().max(0.0), bounds.right().min(width));
    let (top, bottom) = (bounds.top().max(0.0), bounds.bottom().min(height));
    (left < right && top < bottom).then(|| (left.midpoint(right), top.midpoint(bottom)))
}
