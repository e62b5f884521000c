//! Clicks an element with the pointer.

use web_sys::Element;
use wu_core::Failure;
use wu_core::keys::Modifiers;
use wu_core::tools::click::Button;

use super::approach::{APPROACHES, follow, land, reveal_usable};
use super::device::pointer::Pointer;
use crate::call::Call;
use crate::find::actionable::refusal;

/// Clicks once, as a step of another tool.
pub async fn once(call: &Call, element: &Element, held: Modifiers) -> Result<(), Failure> {
    let mut pointer = Pointer::take(call, held);
    for _ in 0..APPROACHES {
        let (spot, has_scrolled) = reveal_usable(call, element)?;
        if land(call, &mut pointer, &spot, has_scrolled).await? {
            return press_and_release(call, &mut pointer, &spot.surface, Button::Left, 1).await;
        }
    }
    Err(refusal(call, element, "moves away, or is covered, whenever the pointer reaches it"))
}

/// Moves the pointer onto an element, so that what it shows under the pointer can be told from what a click does.
pub async fn hover(call: &Call, element: &Element) -> Result<(), Failure> {
    let (spot, has_scrolled) = reveal_usable(call, element)?;
    land(call, &mut Pointer::take(call, Modifiers::default()), &spot, has_scrolled).await.map(drop)
}

pub async fn press_and_release(
    call: &Call,
    pointer: &mut Pointer<'_>,
    surface: &Element,
    button: Button,
    count: u32,
) -> Result<(), Failure> {
    for number in 1..=count {
        let after_some = |failure: Failure| {
            if number > 1 {
                failure.and(format_args!("{} of {count} clicks were made.", number - 1))
            } else {
                failure
            }
        };
        if number > 1 {
            call.clock.next_task().await;
        }
        call.checkpoint().map_err(after_some)?;
        pointer.down(button, number).await;
        call.clock.next_task().await;
        // A blur can shift the layout, and a hand would follow. What now covers the element takes the release.
        follow(pointer, surface).await;
        pointer.up(number).await;
    }
    Ok(())
}
