//! Runs `browser_hover`.

use web_sys::Element;
use wu_core::Failure;
use wu_core::keys::Modifiers;
use wu_core::text::cut;
use wu_core::tools::hover::{Hover, Hovered};

use crate::aria::describe::caption;
use crate::call::Call;
use crate::dom::control::tag_and_id;
use crate::find::stand_in::PointerTarget;
use crate::find::{actionable, locator, position};
use crate::input::approach::{land, reveal};
use crate::input::device::pointer::Pointer;

pub async fn run(call: &Call, params: Hover) -> Result<Hovered, Failure> {
    let (query, mut pointer) = (params.query(), Pointer::take(call, Modifiers::default()));
    // A disabled control can be hovered, and often explains itself that way.
    let prepare =
        |element: &Element| actionable::ensure_not_inert(call, element).and_then(|()| reveal(call, element));
    let (found, (spot, has_scrolled)) = match query.position {
        Some(position) => {
            let (found, point) = position::reach(call, &query, position).await?;
            pointer.is_fixed = true;
            let surface = found.element.clone();
            (found, (PointerTarget { surface, point }, false))
        }
        None => locator::when_ready(call, &query, &prepare).await?,
    };
    let result =
        Hovered { hovered: tag_and_id(&found.element), text: cut(&caption(&found.element), 100).into() };
    land(call, &mut pointer, &spot, has_scrolled).await?;
    drop(pointer);
    if !call.hover.open_closed_sheets().await {
        call.note("A style sheet from another site cannot be read, so its :hover rules do not apply.");
    }
    call.hover.move_to(&call.pointer.borrow().1.clone());
    call.when_settled(|call, changes| {
        if changes.is_empty() {
            call.note("The page shows nothing new.");
        }
        Ok(())
    });
    Ok(result)
}
