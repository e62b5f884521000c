//! Picks from a native `select`, or from the suggestions of an input.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlOptionElement, HtmlSelectElement};
use webext::js;
use wu_core::matching::{ListOption, WantedOption};
use wu_core::{Failure, Kind, limits};

use super::send::value_picked;
use super::text_field::{Field, type_text};
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::node::{Elements, is};
use crate::dom::text::phrase;
use crate::dom::tree::closest;
use crate::find::actionable::refusal;
use crate::find::typing_target;
use crate::page::Page;

pub type Choice = ListOption<Element>;

pub fn options_of(list: &Element) -> Vec<Choice> {
    let options = list.query_selector_all("option").into_iter().flat_map(Elements::of);
    let choice = |element: Element| {
        let option: &HtmlOptionElement = element.unchecked_ref();
        Choice { value: Some(option.value()), label: phrase(&option.label()), element }
    };
    options.map(choice).collect()
}

pub fn resolve(page: &Page, list: &Element, wanted: &[WantedOption]) -> Result<Vec<Choice>, Failure> {
    if wanted.len() != 1 && !is(list, "[multiple]") {
        return Err(Failure::invalid_params(format_args!(
            "{} takes one value, and 'value' has {}",
            mention(page, list),
            wanted.len()
        )));
    }
    let options = options_of(list);
    // A heading that cannot be chosen may have an option's label.
    let usable: Vec<_> = options.iter().filter(|option| !is(&option.element, ":disabled")).cloned().collect();
    let one = |wanted: &WantedOption| {
        let among = if wanted.exactly(&usable).is_some() { &usable } else { &options };
        let choice = wanted.among(among)?.ok_or_else(|| wanted.not_found(&options))?;
        if is(&choice.element, ":disabled") {
            return Err(Failure::not_actionable(format_args!(
                "the option {} is disabled",
                wu_core::text::quote(&choice.label.text)
            )));
        }
        Ok(choice.clone())
    };
    wanted.iter().map(one).collect()
}

pub async fn choose(
    call: &Call,
    select: &HtmlSelectElement,
    wanted: &[WantedOption],
) -> Result<Vec<Choice>, Failure> {
    call.checkpoint()?;
    call.focus.give(select);
    // Options are often fetched, on focus or after a choice in another select.
    let is_awaited = |failure: Failure| failure.is(Kind::OptionNotFound);
    call.eventually(limits::ELEMENT_MS, &|| !resolve(call, select, wanted).is_err_and(is_awaited)).await;
    let chosen = resolve(call, select, wanted)?;
    set_selected(call, select, &chosen.iter().map(|choice| choice.element.clone()).collect::<Vec<_>>())
        .await?;
    Ok(chosen)
}

/// Does what a click on a native option does. `toggles` keeps the others of a multiple select.
pub async fn pick_option(call: &Call, option: &Element, toggles: bool) -> Result<(), Failure> {
    let select: HtmlSelectElement =
        closest(option, "select").ok_or_else(|| refusal(call, option, "is in no select"))?.unchecked_into();

    let stays = |other: &Element| {
        if toggles && select.multiple() {
            is(other, ":checked") != (other == option)
        } else {
            other == option
        }
    };
    let chosen: Vec<_> = options_of(&select).into_iter().map(|choice| choice.element).filter(stays).collect();
    call.checkpoint()?;
    call.focus.give(&select);
    set_selected(call, &select, &chosen).await
}

async fn set_selected(call: &Call, select: &HtmlSelectElement, chosen: &[Element]) -> Result<(), Failure> {
    let selected = || {
        select
            .query_selector_all("option:checked")
            .into_iter()
            .flat_map(Elements::of)
            .map(|option| js::get(&option, "index"))
            .collect::<Vec<_>>()
    };
    let before = selected();
    call.checkpoint()?;
    select.set_selected_index(-1);
    chosen.iter().for_each(|option| option.unchecked_ref::<HtmlOptionElement>().set_selected(true));
    if selected() == before {
        return Ok(());
    }
    let length = select.length();
    value_picked(call, select).await;
    let (select, chosen) = (select.clone(), chosen.to_vec());
    call.told.replace(Some(select.clone().into()));
    call.when_settled(move |call, changes| {
        let is_kept = chosen.iter().all(|option| is(option, ":checked"))
            || !select.is_connected()
            || select.length() != length;
        if is_kept {
            return Ok(());
        }
        // A menu of actions goes back to its caption once it has acted.
        if select.selected_index() == 0
            && (call.has_sent() || !changes.is_empty())
            && !call.writes.get().has_failed
        {
            call.mark_unverified();
            return Ok(());
        }
        Err(Failure::new(format!(
            "{} did not keep the choice: the page got its change event, and put another in its place",
            mention(call, &select)
        )))
    });
    Ok(())
}

/// The browser's own list of suggestions opens only for a person, and a pick from it fills the input.
pub async fn suggest(
    call: &Call,
    input: &Element,
    suggestions: &Element,
    wanted: &[WantedOption],
) -> Result<Vec<Choice>, Failure> {
    let chosen = resolve(call, suggestions, wanted)?;
    let field = Field::new(typing_target::for_typing(call, input)?)
        .ok_or_else(|| refusal(call, input, "takes no text"))?;
    call.checkpoint()?;
    let field = field.enter(call, input).await?;
    field.clear(call, input).await;
    let value = chosen.first().and_then(|choice| choice.value.as_deref()).unwrap_or_default();
    type_text(call, &field, value, true).await?;
    call.focus.change.commit();
    if field.text() == value {
        Ok(chosen)
    } else {
        Err(Failure::new(format!("{} dropped the choice that was typed", mention(call, input))))
    }
}
