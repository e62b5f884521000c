//! Decides which element takes the keys when a caller names a field, its label or its wrapper.

use web_sys::Element;
use wu_core::Failure;

use super::actionable;
use super::actionable::refusal;
use crate::aria::describe::mention;
use crate::dom::control::labelled_control;
use crate::dom::field::{FieldKind, TICKED, editing_host, is_focusable, is_read_only};
use crate::dom::node::is;
use crate::dom::tree::lineage;
use crate::dom::{layout, tree};
use crate::page::Page;

/// The field that typing into `named` would fill.
pub fn for_typing(page: &Page, named: &Element) -> Result<Element, Failure> {
    let named = &labelled_control(named).unwrap_or_else(|| named.clone());
    let field = match FieldKind::of(named) {
        Some(FieldKind::Scripted) => field_inside(page, named)?.unwrap_or_else(|| named.clone()),
        Some(_) => editing_host(named),
        None => field_inside(page, named)?.ok_or_else(|| takes_no_text(page, named))?,
    };
    actionable::ensure_rendered(page, &field)?;
    actionable::ensure_usable(page, &field)?;
    if is_read_only(&field) { Err(refusal(page, &field, "is read-only")) } else { Ok(field) }
}

/// The one field of a wrapper, or the first of a row of boxes that together hold one value.
fn field_inside(page: &Page, wrapper: &Element) -> Result<Option<Element>, Failure> {
    let is_field = |inner: &Element| FieldKind::of(inner).is_some() && &editing_host(inner) == inner;
    let mut fields: Vec<_> =
        tree::descendants(wrapper).filter(is_field).filter(layout::is_rendered).collect();
    let is_main = |field: &Element| !is_read_only(field) && !is(field, "[aria-hidden=true]");
    if fields.iter().any(is_main) {
        fields.retain(is_main);
    }
    let is_part = |field: &Element| is(field, "[maxlength='1'],[role=spinbutton],[inputmode=numeric]");
    if fields.len() > 1 && !fields.iter().all(is_part) {
        let listed: Vec<_> = fields.iter().take(10).map(|field| mention(page, field)).collect();
        return Err(refusal(
            page,
            wrapper,
            &format!("holds several fields. Name one: {}", listed.join("; ")),
        ));
    }
    Ok(fields.into_iter().next())
}

fn takes_no_text(page: &Page, element: &Element) -> Failure {
    let advice = [
        ("select,[role=combobox],[role=listbox]", "takes no text. Use browser_select"),
        ("input[type=file]", "takes no text. Use browser_upload"),
        (TICKED, "takes no text. Use browser_click with checked"),
        ("[contenteditable=false],[aria-readonly=true]", "is read-only"),
        ("iframe", "is a frame. Use the ref of a field inside it, from browser_read"),
        ("input[type=hidden]", "is hidden"),
    ];
    let why = advice.into_iter().find(|(css, _)| is(element, css));
    refusal(page, element, why.map_or("is not editable: it takes no text", |(_, why)| why))
}

/// The element that has the focus when keys are pressed on `named`.
pub fn for_keys(page: &Page, named: &Element) -> Result<Element, Failure> {
    let named = &labelled_control(named).unwrap_or_else(|| editing_host(named));
    actionable::ensure_rendered(page, named)?;
    actionable::ensure_usable(page, named)?;
    if is_focusable(named) || is(named, "html,body,dialog") {
        return Ok(named.clone());
    }
    let active = tree::active_element().filter(|active| tree::contains(named, active));
    let mut inner: Vec<_> =
        tree::descendants(named).filter(is_focusable).filter(layout::is_rendered).collect();
    let only_inner = inner.pop().filter(|_| inner.is_empty());
    let chosen = active.or(only_inner).or_else(|| for_typing(page, named).ok());
    let chosen = chosen.or_else(|| lineage(named).find(is_focusable));
    chosen.ok_or_else(|| refusal(page, named, "cannot take the focus"))
}
