//! Does what arrows, Home, End and letters do on native controls that hold a choice or a number.

use wasm_bindgen::JsCast;
use web_sys::{DocumentFragment, Element, HtmlOptionElement, HtmlSelectElement};
use webext::js;
use wu_core::keys::{Key, Modifiers};

use super::activation;
use crate::call::Call;
use crate::dom::form::form_owner;
use crate::dom::layout;
use crate::dom::node::{Elements, attribute_text, is};
use crate::dom::text::lower_case;
use crate::input::send::value_picked;
use crate::page::Page;

/// Returns whether the key is one that this control uses.
pub async fn operate(call: &Call, key: &Key, control: &Element) -> bool {
    let name = key.name.as_str();
    let onwards = match name {
        "ArrowDown" | "ArrowRight" => Some(true),
        "ArrowUp" | "ArrowLeft" => Some(false),
        _ => None,
    };
    if let Some(select) = control.dyn_ref::<HtmlSelectElement>() {
        move_in_select(call, select, key, onwards).await;
    } else if let Some(onwards) = onwards.filter(|_| is(control, "input[type=radio]")) {
        move_in_group(call, control, onwards).await;
    } else if is(control, "input[type=range]")
        && (onwards.is_some() || matches!(name, "Home" | "End" | "PageUp" | "PageDown"))
        || is(control, "input[type=number]:read-write") && matches!(name, "ArrowUp" | "ArrowDown")
    {
        step(call, control, name).await;
    } else {
        return false;
    }
    true
}

pub fn radio_group(radio: &Element) -> Vec<Element> {
    let (name, form) = (attribute_text(radio, "name"), form_owner(radio));
    let is_member = |other: &Element| {
        other == radio
            || (!name.is_empty() && attribute_text(other, "name") == name && form_owner(other) == form)
    };
    let radios = radio
        .get_root_node()
        .unchecked_into::<DocumentFragment>()
        .query_selector_all("input[type=radio]:enabled");
    radios.into_iter().flat_map(Elements::of).filter(is_member).filter(layout::is_rendered).collect()
}

async fn move_in_group(call: &Call, radio: &Element, onwards: bool) {
    let mut group = radio_group(radio);
    if !onwards {
        group.reverse();
    }
    let next = group.iter().skip_while(|member| *member != radio).nth(1).or(group.first());
    if let Some(next) = next.filter(|next| *next != radio) {
        call.focus.give(next);
        activation::click_by_key(call, next, Modifiers::default()).await;
    }
}

async fn move_in_select(page: &Page, select: &HtmlSelectElement, key: &Key, onwards: Option<bool>) {
    let current = select.selected_index();
    let options = (0..select.length()).filter_map(|index| select.item(index));
    let mut usable = options
        .filter(|option| !is(option, ":disabled,[hidden]"))
        .map(JsCast::unchecked_into::<HtmlOptionElement>);
    let next = match (key.name.as_str(), onwards) {
        (_, Some(true)) => usable.find(|option| option.index() > current),
        (_, Some(false)) => usable.rfind(|option| option.index() < current),
        ("Home", _) => usable.next(),
        ("End", _) => usable.next_back(),
        (name, _) if key.character().is_some() => {
            let initial = lower_case(name);
            let fitting: Vec<_> =
                usable.filter(|option| lower_case(&option.label()).starts_with(&initial)).collect();
            fitting.iter().find(|option| option.index() > current).or(fitting.first()).cloned()
        }
        _ => None,
    };
    if let Some(next) = next.filter(|next| next.index() != current) {
        select.set_selected_index(next.index());
        value_picked(page, select).await;
    }
}

async fn step(page: &Page, input: &Element, key: &str) {
    page.focus.change.commit();
    let before = js::get(input, "value");
    let sign = if matches!(key, "ArrowUp" | "ArrowRight" | "PageUp" | "End") { 1.0 } else { -1.0 };
    let add = |amount: f64| {
        let value = js::get(input, "valueAsNumber").as_f64().filter(|value| value.is_finite());
        js::set(input, "valueAsNumber", &(value.unwrap_or(0.0) + sign * amount).into());
    };
    let steps = if key.starts_with("Page") { 10.0 } else { 1.0 };
    if matches!(key, "Home" | "End") {
        // A slider clamps its value, so a huge step takes it to its end.
        add(1e15);
    } else if js::invoke(input, "stepUp", &[(sign * steps).into()]).is_none() {
        add(steps);
    }
    if js::get(input, "value") != before {
        value_picked(page, input).await;
    }
}
