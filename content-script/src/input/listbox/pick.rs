//! Picks from an ARIA combobox or listbox as a user does: opens it, looks for the option, and clicks it.

use std::cell::Cell;

use web_sys::Element;
use wu_core::keys::Modifiers;
use wu_core::matching::WantedOption;
use wu_core::text::quote;
use wu_core::{Failure, limits};

use super::evidence::{BeforePick, Evidence, SELECTED};
use super::list::List;
use crate::aria::describe::{caption, mention};
use crate::call::Call;
use crate::dom::node::is;
use crate::dom::text::phrase;
use crate::dom::tree::closest;
use crate::find::actionable::refusal;
use crate::input::approach::reveal;
use crate::input::click;
use crate::input::device::keyboard;
use crate::input::native_select::Choice;
use crate::waits;

/// Hears of an option as soon as it is clicked, since that may lead to another page.
pub type OnPick<'a> = &'a dyn Fn(&Choice) -> Result<(), Failure>;

pub async fn choose(
    call: &Call,
    control: &Element,
    wanted: &[WantedOption],
    on_pick: OnPick<'_>,
) -> Result<Vec<Choice>, Failure> {
    let list = List::of(call, control);
    let mut chosen: Vec<Choice> = Vec::new();
    for wanted in wanted {
        match list.pick(call, wanted, !chosen.is_empty(), on_pick).await {
            Ok(choice) => chosen.push(choice),
            Err(failure) => {
                list.close(call).await;
                let labels: Vec<_> = chosen.iter().map(|choice| quote(&choice.label.text)).collect();
                return Err(if labels.is_empty() {
                    failure
                } else {
                    failure.and(format_args!("Picked before that: {}", labels.join(", ")))
                });
            }
        }
    }
    if !chosen.iter().any(is_command) {
        list.unpick_others(call, &chosen).await?;
        list.close(call).await;
    }
    Ok(chosen)
}

impl List {
    async fn pick(
        &self,
        call: &Call,
        wanted: &WantedOption,
        adds: bool,
        on_pick: OnPick<'_>,
    ) -> Result<Choice, Failure> {
        let shown_before = self.shown();
        self.open(call).await?;
        let choice = self.find(call, wanted).await?;
        let is_only_spoken = self.is_only_spoken();
        // Under a field, `aria-selected` only marks where the arrows are.
        let stays_open = is_multiple(&choice.element)
            || (self.is_always_open() && !is(&self.control, "[aria-activedescendant]"));
        if is(&choice.element, SELECTED) && (stays_open || is_only_spoken) {
            return Ok(choice);
        }
        let choice = if is_only_spoken {
            let active =
                self.step_to(call, &WantedOption::new(&choice.label.text, phrase), &mut Vec::new()).await?;
            active.ok_or_else(|| refusal(call, &choice.element, "is hidden, and no arrow key reaches it"))?
        } else {
            self.bring_into_view(call, choice).await
        };
        let held = Modifiers { control: adds && self.is_always_open(), ..Modifiers::default() };
        if !is_only_spoken {
            click::hover(call, &choice.element).await?;
        }
        let before = BeforePick::note(self, &choice, shown_before);
        if is_only_spoken {
            call.checkpoint()?;
            keyboard::press_named(call, "Enter").await;
        } else {
            click::once(call, &choice.element, held).await?;
        }
        on_pick(&choice)?;
        if is_command(&choice) {
            call.when_settled(|call, changes| {
                let has_shown = !changes.is_empty() || call.has_sent() || call.effects.borrow().url.is_some();
                call.effects.borrow_mut().unverified |= !has_shown;
                Ok(())
            });
            return Ok(choice);
        }
        let evidence = || before.evidence(call, self, &choice);
        if !call.eventually(waits::LIST_REACTION_MS, &|| evidence() == Evidence::Chosen).await {
            call.eventually(limits::ELEMENT_MS - waits::LIST_REACTION_MS, &|| {
                evidence() != Evidence::NotChosen
            })
            .await;
        }
        if evidence() != Evidence::NotChosen {
            call.effects.borrow_mut().unverified |= evidence() == Evidence::Unseen;
            return Ok(choice);
        }
        Err(Failure::new(format!(
            "The option {} was picked, but {} does not show it as chosen",
            quote(&choice.label.text),
            mention(call, &self.control)
        )))
    }

    /// A list may still be sliding into place, and may draw its options anew when it scrolls.
    async fn bring_into_view(&self, call: &Call, wanted: Choice) -> Choice {
        let has_scrolled = Cell::new(false);
        let is_in_reach = || reveal(call, &wanted.element).map(|(_, moved)| has_scrolled.set(moved)).is_ok();
        call.eventually(waits::LIST_REACTION_MS, &is_in_reach).await;
        if has_scrolled.get() {
            call.clock.next_frame().await;
        }
        if wanted.element.is_connected() && caption(&wanted.element) == wanted.label.text {
            return wanted;
        }
        self.options(call).into_iter().find(|option| option.label == wanted.label).unwrap_or(wanted)
    }

    /// A multiple list ends up with just what was asked for, as a multiple select does.
    async fn unpick_others(&self, call: &Call, chosen: &[Choice]) -> Result<(), Failure> {
        let is_other = |option: &Choice| {
            is_multiple(&option.element)
                && is(&option.element, SELECTED)
                && !chosen.iter().any(|choice| choice.label == option.label)
        };
        for other in self.options(call).into_iter().filter(is_other) {
            let held = Modifiers { control: self.is_always_open(), ..Modifiers::default() };
            if self.is_open(call) && is_other(&other) {
                click::once(call, &other.element, held)
                    .await
                    .map_err(|failure| failure.and("The wanted options were picked."))?;
            }
        }
        Ok(())
    }
}

/// A link or an item of a menu does something, and is never shown as chosen.
fn is_command(choice: &Choice) -> bool {
    is(&choice.element, "[role=menuitem],:is(a,button):not([role])")
}

pub fn is_multiple(option: &Element) -> bool {
    closest(option, "[aria-multiselectable=true]").is_some()
}
