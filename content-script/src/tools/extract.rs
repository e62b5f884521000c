//! This document's part of `browser_extract`: its rows, a scroll past them, and what stands around them.

use webext::js;
use wu_core::rows::{DrawnRows, Lookalike, Move, PATIENCE_MS, RowsRequest, Surroundings};
use wu_core::text::quote;
use wu_core::{Failure, reference};

use crate::call::Call;
use crate::dom::layout::{self, is_visible};
use crate::dom::node::{self, attribute_text};
use crate::dom::tree::{self, closest};
use crate::dom::{query, root};
use crate::find::{locator, within};
use crate::input::scrolling::Axis;
use crate::read::pager;
use crate::read::rows::Source;
use crate::settle::acting;

pub async fn rows(call: &Call, request: RowsRequest) -> Result<DrawnRows, Failure> {
    let (mut source, lookalike) = source_of(call, &request)?;
    let area = source.last_row().and_then(|row| Axis::Vertical.area_around(row));
    let is_new_page = matches!(request.moved, Move::Start | Move::Page);
    if let Some(area) =
        area.as_ref().filter(|area| is_new_page && Axis::Vertical.position(area) > 0.0 && source.is_virtual())
    {
        acting::quietly(call, Axis::Vertical.scroll_by(call, area, -Axis::Vertical.position(area))).await?;
        source = source_of(call, &request)?.0;
    }
    let moved = js::object(&[
        ("since", &request.since.into()),
        ("patience", &PATIENCE_MS.into()),
        ("isStart", &(request.moved == Move::Start).into()),
    ]);
    Ok(DrawnRows {
        lookalike,
        place: if is_new_page { tree::place(&source.root) } else { Vec::new() },
        address: root::address(),
        is_loading: closest(&source.root, "[aria-busy=true]").is_some(),
        work: call.shim.ask("workSince", &moved).unwrap_or_default(),
        ..source.read(call, &request, area.map_or(0.0, |area| Axis::Vertical.position(&area)))
    })
}

fn source_of(call: &Call, request: &RowsRequest) -> Result<(Source, Option<Lookalike>), Failure> {
    let query = &request.query;
    let visible = |css: &str| query::all(&call.shadow_roots, css).into_iter().filter(is_visible);
    let first = match (locator::if_named(call, query), &request.lookalike) {
        (Err(failure), Some(like)) if query.reference().is_some() => {
            visible(&like.css).nth(like.place).ok_or(failure)?
        }
        (found, _) => found?.ok_or_else(|| Failure::not_found(query.describe()))?.element,
    };
    let matches = match query.selector.as_deref().filter(|selector| !reference::is_ref(selector)) {
        Some("table") if query.within.is_none() => Vec::new(),
        Some(css) if !call.terms.aim.pins.is_empty() || query.within.is_none() => visible(css).collect(),
        Some(css) => within::narrow(call, query.within.as_deref(), visible(css).collect())?,
        None => Vec::new(),
    };
    let lookalike = query.reference().map(|_| {
        let id = Some(attribute_text(&first, "id"))
            .filter(|id| !id.is_empty() && !id.contains(|letter: char| letter.is_ascii_digit()));
        let css = node::tag_name(&first) + &id.map(|id| format!("[id={}]", quote(&id))).unwrap_or_default();
        let css = css
            + &attribute_text(&first, "class")
                .split_ascii_whitespace()
                .next()
                .map(|class| format!("[class~={}]", quote(class)))
                .unwrap_or_default();
        Lookalike { place: visible(&css).position(|other| other == first).unwrap_or(0), css }
    });
    Ok((Source::of(call, if matches.is_empty() { vec![first] } else { matches })?, lookalike))
}

/// Puts the last row at the top, so that the next rows in view follow on from it. If it is there, goes to the end.
pub async fn scroll(call: &Call, last: &str) -> Result<bool, Failure> {
    let row = call.refs.resolve(last)?;
    let Some(area) = Axis::Vertical.area_around(&row) else {
        return Ok(false);
    };
    let is_page = gloo_utils::document().scrolling_element().as_ref() == Some(&area);
    let distance = layout::bounds(&row).top() - if is_page { 0.0 } else { layout::bounds(&area).top() };
    let distance = if distance >= 1.0 { distance } else { Axis::Vertical.page(&area) * 0.8 };
    let (moved, _) = acting::quietly(call, Axis::Vertical.scroll_by(call, &area, distance)).await?;
    Ok(moved >= 1.0)
}

pub fn surroundings(call: &Call, request: &RowsRequest, next: Option<&str>) -> Result<Surroundings, Failure> {
    // A page past the last one may have no table.
    let source = source_of(call, request).ok();
    pager::surroundings(call, source.as_ref().map(|(source, _)| &source.root), next)
}
