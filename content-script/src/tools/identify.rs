//! Names an element for a question to the user, and marks it in the page.

use wasm_bindgen::JsValue;
use web_sys::{Element, ScrollLogicalPosition};
use webext::js;
use wu_core::Failure;
use wu_core::shown_step::Identified;
use wu_core::text::{brief, quote};
use wu_core::tools::element::ElementQuery;

use crate::aria::describe::caption;
use crate::aria::named;
use crate::call::Call;
use crate::dom::field::{self, FieldKind};
use crate::dom::node::{self, is, select_in};
use crate::dom::secret::is_secret;
use crate::dom::{form, layout};
use crate::find::{approved, edits, field_errors, locator, typing_target};
use crate::input::listbox::list::List;
use crate::input::native_select;

const MOST_TICKED: usize = 50;

/// If `is_next`, the call is about to act on the element, so it gets a moment to appear and is scrolled to.
pub async fn run(call: &Call, query: &ElementQuery, is_next: bool) -> Result<Identified, Failure> {
    let element = match (query.names_element(), is_next) {
        (false, _) => approved::unnamed(call, query),
        (true, true) => Some(locator::when_found(call, query, &|_| Ok(())).await?.0.element),
        (true, false) => {
            locator::look(call, query)?.filter(|found| found.rank > 0).map(|found| found.element)
        }
    };
    let element = element.ok_or_else(|| Failure::not_found(query.describe()))?;
    if is_next && query.position.is_none() && query.names_element() {
        layout::scroll_into_view(&element, ScrollLogicalPosition::Nearest);
    }
    let field = typing_target::for_typing(call, &element).ok();
    let is_secret = is_secret(&element) || field.as_ref().is_some_and(is_secret);
    let options = if is(&element, "select") { native_select::options_of(&element) } else { Vec::new() };
    Ok(Identified {
        reference: call.refs.of(&element),
        named: named::of(&element),
        is_secret,
        holds: edits::held_by(call, &element),
        ticked: chosen_in(call, &element),
        default_button: form::form_of(&element)
            .as_ref()
            .and_then(form::default_button)
            .as_ref()
            .map(named::of),
        path: edits::path(),
        around: named::text_around(&element),
        options: options.into_iter().filter_map(|option| Some((option.value?, option.label.text))).collect(),
        is_set_whole: field.as_ref().and_then(FieldKind::of) == Some(FieldKind::Picked),
        invalid: first_invalid(&element)
            .map(|field| (field_errors::name_of(&field), field_errors::browser_message(&field))),
    })
}

/// A picker may keep its text box empty, and show its choices beside it.
fn chosen_in(call: &Call, element: &Element) -> Vec<String> {
    if is(element, "input[role=combobox]") && field::content(element).is_empty() {
        return List::of(call, element)
            .shown_parts()
            .iter()
            .take(MOST_TICKED)
            .map(|part| brief(part))
            .collect();
    }
    ticked_in_group(element).iter().take(MOST_TICKED).map(caption).collect()
}

/// The group is the element itself, or the boxes that a form sends under its name.
fn ticked_in_group(element: &Element) -> Vec<Element> {
    match element.get_attribute("name").filter(|_| is(element, "input[type=checkbox]")) {
        Some(name) => {
            node::root(element).select(&format!("input[name={}]:checked", quote(&name))).iter().collect()
        }
        None => select_in(element, "input:checked,[aria-checked=true]").iter().collect(),
    }
}

/// A file is left out, since a rehearsal may have passed over its upload.
fn first_invalid(button: &Element) -> Option<Element> {
    let submits = is(button, ":is(button:not([type]),[type=submit]):not([formnovalidate])");
    let form = form::form_of(button).filter(|form| submits && is(form, "form:not([novalidate])"))?;
    select_in(&form, ":is(input:not([type=file]),select,textarea):invalid").at(0)
}

/// An animation that stands still draws the mark with no change to the page's DOM or styles.
pub fn mark(call: &Call, reference: &str) {
    let Ok(element) = call.refs.resolve(reference) else { return };
    let look = js::object(&[("outline", &"3px solid #e8710a".into()), ("outlineOffset", &"2px".into())]);
    let animation =
        js::invoke(&element, "animate", &[js_sys::Array::of2(&look, &look).into(), JsValue::from(1_000)]);
    animation.iter().for_each(|animation| _ = js::invoke(animation, "pause", &[]));
    call.marks.borrow_mut().extend(animation);
}
