//! Does this document's part of a search through a tab's frames.

use web_sys::Element;
use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::{BEST_RANK, FrameToSearch, SearchFor, Searched};

use crate::aria::describe::describe;
use crate::call::Call;
use crate::dom::layout::{self, Point};
use crate::dom::{query, root, style};
use crate::find::{locator, within};
use crate::tools::wait;

pub fn run(call: &Call, query: &ElementQuery, purpose: SearchFor) -> Searched {
    let frames = query::visible_frames(&call.shadow_roots);
    if frames.is_empty() && root::is_top() && purpose == SearchFor::Document {
        return Searched { rank: Some(BEST_RANK), ..Searched::default() };
    }
    let to_search = |frame: &Element| {
        let is_within = query.within.as_deref().is_some_and(|part| {
            within::narrow(call, Some(part), vec![frame.clone()]).is_ok_and(|inside| !inside.is_empty())
        });
        let (bounds, inset) =
            (layout::bounds(frame), |side| js_sys::parse_float(&style::property(frame, side)));
        let offset = [
            bounds.left() + f64::from(frame.client_left()) + inset("padding-left"),
            bounds.top() + f64::from(frame.client_top()) + inset("padding-top"),
        ];
        FrameToSearch { reference: call.refs.of(frame), is_within, offset }
    };
    if let Some([x, y]) = query.position.filter(|_| !query.names_element()) {
        let frame = layout::element_at(Point { x, y }).filter(|hit| frames.contains(hit));
        let rank = Some(if frame.is_some() { 1 } else { BEST_RANK });
        return Searched { rank, frames: frame.iter().map(to_search).collect(), ..Searched::default() };
    }
    let searched = match locator::look(call, query) {
        _ if purpose == SearchFor::Presence => Searched {
            rank: (wait::shows(call, query, true) == Ok(true)).then_some(1),
            ..Searched::default()
        },
        Ok(Some(found)) => Searched {
            rank: Some(found.rank),
            reference: Some(call.refs.of(&found.element)),
            line: describe(call, &found.element),
            frames: Vec::new(),
        },
        Ok(None) => Searched::default(),
        Err(_) => Searched { rank: Some(locator::rank_of_failed(call, query)), ..Searched::default() },
    };
    Searched { frames: frames.iter().map(to_search).collect(), ..searched }
}
