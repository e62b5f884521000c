//! Reads and confirms whether a checkbox, radio button or switch is ticked, for a click that is to set it.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerPhase};
use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::keys::Modifiers;
use wu_core::recipe::toggled::Toggled;
use wu_core::text::quote;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::document::FromDocument;

use super::click;
use super::defaults::activation;
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::control::labelled_control;
use crate::dom::event;
use crate::dom::field::TICKED;
use crate::dom::layout::is_visible;
use crate::dom::node::{self, is};
use crate::dom::tree::{self, closest};
use crate::find::actionable::{is_disabled, refusal};
use crate::find::locator;
use crate::find::toggle::{self, Turning};
use crate::page::Page;
use crate::waits;

const CHECKABLE: &str = "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed],[role=checkbox],[role=radio],[role=switch]";

fn holder_of(element: &Element) -> Option<Element> {
    let own = || Some(element.clone()).filter(|element| is(element, CHECKABLE));
    let labelled = || labelled_control(&closest(element, "label")?).filter(|control| is(control, CHECKABLE));
    let inner = || tree::inside(element, CHECKABLE).into_iter().next();
    own()
        .or_else(labelled)
        .or_else(inner)
        .or_else(|| closest(element, CHECKABLE))
        .or_else(|| closest(element, "[aria-selected]"))
}

/// A click never unticks a tab, nor the row that a button or a link is in.
pub fn can_be_unchecked(element: &Element) -> bool {
    let is_its_own = |holder: &Element| holder == element || !is(element, "a,button");
    holder_of(element).is_some_and(|holder| {
        is_its_own(&holder) && is(&holder, &format!("{CHECKABLE},[aria-multiselectable=true] *"))
    })
}

/// Reads the state back after settling, since a page may undo it once its server has said no.
pub fn read_back(call: &Call, clicked: Element, wanted: bool) {
    call.told.replace(Some(clicked.clone()));
    call.when_settled(move |call, _| match state(call, &clicked) {
        Ok(state) if clicked.is_connected() && state != Some(wanted) => Err(Failure::new(format!(
            "{} was clicked, and the page put its old state back",
            mention(call, &clicked)
        ))),
        _ => Ok(()),
    });
}

/// Whether the box is ticked, or None if its state is mixed.
pub fn state(page: &Page, element: &Element) -> Result<Option<bool>, Failure> {
    let holder = holder_of(element)
        .ok_or_else(|| refusal(page, element, "has no checked state: it is no checkbox, radio or switch"))?;
    if is(&holder, TICKED) {
        return Ok(Some(is(&holder, ":checked")).filter(|_| js::get(&holder, "indeterminate").is_falsy()));
    }
    Ok(Some(toggle::is_on(&holder)).filter(|_| !is(&holder, toggle::MIXED)))
}

/// Whether a click on `element` would take a toggle out of the state that is wanted.
pub async fn is_turned(call: &Call, element: &Element, turns: Toggled) -> Result<bool, Failure> {
    let wanted = turns != Toggled::Off;
    if closest(element, toggle::MIXED).is_some() {
        return Err(refusal(call, element, "is partly on, so a click might not leave it as it was recorded"));
    }
    let Some(own) = toggle::of(element).filter(|own| toggle::is_on(own) == wanted) else { return Ok(false) };
    if turns == Toggled::Alone && !toggle::chosen_beside(&own).is_empty() {
        return Err(refusal(
            call,
            &own,
            "is chosen beside others, and a click might take out either it or them",
        ));
    }
    if !wanted || !toggle::may_be_highlight(&own) {
        return Ok(true);
    }
    // A highlight follows the pointer to another option, and a choice does not.
    let options = closest(&own, "[aria-multiselectable=true]")
        .map(|list| tree::inside(&list, "[role=option]"))
        .unwrap_or_default();
    let is_usable = |other: &&Element| **other != own && is_visible(other) && !is_disabled(other);
    let Some(other) = options.iter().find(is_usable) else {
        let is_active = format!("[aria-activedescendant={}]", quote(&own.id()));
        return match node::root(&own).select(&is_active).at(0).filter(|_| !own.id().is_empty()) {
            Some(_) => Err(refusal(call, &own, "may be chosen already, and a click would take it out")),
            None => Ok(true),
        };
    };
    click::hover(call, other).await?;
    let has_left = || !own.is_connected() || !toggle::is_on(&own);
    Ok(!call.eventually(waits::ACTIVE_OPTION_MS, &has_left).await)
}

/// Tells a recording what a press has made of its toggle, once that shows.
pub async fn record_turn(call: &Call, turning: Option<Turning>) {
    if let Some(turning) = turning
        && call.eventually(waits::TOGGLE_MS, &|| turning.has_turned()).await
    {
        call.link.send(&FromDocument::Turned { id: call.id, state: turning.outcome() });
    }
}

pub async fn confirm(
    call: &Call,
    query: &ElementQuery,
    clicked: &Element,
    wanted: bool,
) -> Result<(), Failure> {
    // The page may have drawn a new element in its place.
    let current = || {
        Some(clicked.clone())
            .filter(|clicked| clicked.is_connected())
            .or_else(|| Some(locator::look(call, query).ok()??.element))
            .unwrap_or_else(|| clicked.clone())
    };
    if call.eventually(waits::TOGGLE_MS, &|| state(call, &current()) == Ok(Some(wanted))).await {
        return Ok(());
    }
    let state = if wanted { "not checked" } else { "checked" };
    Err(Failure::new(format!("{} was clicked, but is still {state}", mention(call, &current()))))
}

/// Watches an input that is clicked through a drawing of it, which may not pass the click on.
pub struct StandIn(Option<(Element, bool, Rc<Cell<bool>>, EventListener)>);

impl StandIn {
    pub fn watch(input: &Element, surface: &Element) -> Self {
        Self((input != surface && is(input, "input:not([role=combobox])") && !is(surface, "label")).then(
            || {
                let was_reached = Rc::new(Cell::new(false));
                let reached = Rc::clone(&was_reached);
                let listener =
                    event::listen(input, "click", EventListenerPhase::Capture, move |_| reached.set(true));
                (input.clone(), is(input, ":checked"), was_reached, listener)
            },
        ))
    }

    pub async fn pass_click_on(self, call: &Call) {
        let Some((input, was_checked, was_reached, _listener)) = self.0 else { return };
        call.clock.next_task().await;
        if !was_reached.get() && input.is_connected() && is(&input, ":checked") == was_checked {
            activation::click_by_key(call, &input, Modifiers::default()).await;
        }
    }
}
