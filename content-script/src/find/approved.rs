//! Holds a call to the elements that the user said yes to.

use web_sys::Element;
use wu_core::Failure;
use wu_core::tools::element::ElementQuery;

use crate::aria::named;
use crate::call::Call;
use crate::dom::layout::{self, Point};
use crate::state::focus;

/// Fails if an approved element is gone or has changed, unless the call's own input may be the cause.
pub fn verify(call: &Call) -> Result<(), Failure> {
    for pin in call.terms.aim.pins.iter().filter(|pin| pin.approved.is_some() && !call.has_given_input.get())
    {
        let is_it = |element: &Element| {
            pin.query.names_element() || unnamed(call, &pin.query).as_ref() == Some(element)
        };
        if call.refs.resolve(&pin.reference).ok().filter(is_it).map(|element| named::of(&element))
            != pin.approved
        {
            return Err(Failure::changed_since_approval());
        }
    }
    Ok(())
}

/// Finds the target of a query that names no element: the one at its point, else the one with the focus.
pub fn unnamed(call: &Call, query: &ElementQuery) -> Option<Element> {
    let [left, top] = call.terms.aim.frame_offset;
    query
        .position
        .map_or_else(focus::key_target, |[x, y]| layout::element_at(Point { x: x - left, y: y - top }))
}
