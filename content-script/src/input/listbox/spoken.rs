//! Works a list whose options exist only for screen readers, a few at a time, while what shows has no roles.
//! It uses arrows and Enter, as their users do.

use web_sys::Element;
use wu_core::Failure;
use wu_core::matching::WantedOption;

use super::list::{List, choice};
use crate::call::Call;
use crate::dom::node::attribute_text;
use crate::dom::text::phrase;
use crate::dom::tree::closest;
use crate::dom::{layout, node};
use crate::input::device::keyboard;
use crate::input::native_select::Choice;
use crate::state::clock;
use crate::waits;

impl List {
    pub fn is_only_spoken(&self) -> bool {
        let is_unseen = |list: Element| layout::area(&list) <= 1.0 && layout::clips(&list);
        self.active().and_then(|option| closest(&option.element, "[role=listbox]")).is_some_and(is_unseen)
    }

    /// Makes the wanted option the active one. Those passed on the way are added to `seen`.
    pub async fn step_to(
        &self,
        call: &Call,
        wanted: &WantedOption,
        seen: &mut Vec<Choice>,
    ) -> Result<Option<Choice>, Failure> {
        if let Some(exact) = self.step_until(call, wanted, seen).await? {
            return Ok(Some(exact));
        }
        let Some(partly) = wanted.among(seen)? else { return Ok(None) };
        self.step_until(call, &WantedOption::new(&partly.label.text, phrase), &mut Vec::new()).await
    }

    async fn step_until(
        &self,
        call: &Call,
        wanted: &WantedOption,
        seen: &mut Vec<Choice>,
    ) -> Result<Option<Choice>, Failure> {
        let deadline = clock::now() + waits::LIST_SEARCH_MS;
        let place = || attribute_text(&self.control, "aria-activedescendant");
        let (start, mut arrows) = (place(), ["ArrowDown", "ArrowUp"].into_iter().peekable());
        while let Some((active, &arrow)) =
            self.active().zip(arrows.peek()).filter(|_| clock::now() < deadline)
        {
            if wanted.exactly(std::slice::from_ref(&active)).is_some() {
                return Ok(Some(active));
            }
            seen.push(active);
            let before = place();
            call.checkpoint()?;
            keyboard::press_named(call, arrow).await;
            if !call.eventually(waits::ACTIVE_OPTION_MS, &|| place() != before).await {
                arrows.next();
            } else if place() == start && arrow == "ArrowDown" {
                break;
            }
        }
        Ok(None)
    }

    fn active(&self) -> Option<Choice> {
        node::root(&self.control).by_id(&attribute_text(&self.control, "aria-activedescendant")).map(choice)
    }
}
