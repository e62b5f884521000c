//! `browser_hover`.

use web_sys::Element;
use wu_core::Failure;
use wu_core::keys::Modifiers;
use wu_core::text::cut;
use wu_core::tools::hover::{Hover, Hovered};

use crate::aria::describe::caption;
use crate::call::Call;
use crate::dom::control::tag_and_id;
use crate::find::locator::Locator;
use crate::find::{actionable, locator};
use crate::input::approach::{land, reveal};
use crate::input::device::pointer::Pointer;

pub async fn run(call: &Call, params: Hover) -> Result<Hovered, Failure> {
    let locator = Locator::new(params.selector.as_deref(), params.text.as_deref())?;
    // A disabled control can be hovered, and often explains itself that way.
    let prepare =
        |element: &Element| actionable::ensure_not_inert(call, element).and_then(|()| reveal(call, element));
    let (found, (spot, has_scrolled)) = locator::when_ready(call, locator, &prepare).await?;
    let result =
        Hovered { hovered: tag_and_id(&found.element), text: cut(&caption(&found.element), 100).into() };
    land(call, &mut Pointer::take(call, Modifiers::default()), &spot, has_scrolled).await?;
    Ok(result)
}

/// That is only known once the page has settled.
pub fn note_if_nothing_changed(call: &Call) {
    if call.effects.borrow().changes.is_none() {
        let note = "Nothing changed. CSS-only :hover cannot be triggered: try browser_click, or browser_press to give it the focus.";
        call.note(note);
    }
}
