//! This document's part of `browser_extract`: its rows, a scroll past them, and its pager.

use web_sys::Element;
use wu_core::matching::Fit;
use wu_core::rows::{DrawnRows, Lookalike, Move, Pager, RowsRequest, RowsScrolled};
use wu_core::text::{cut, quote};
use wu_core::{Failure, reference};

use crate::aria::describe::caption;
use crate::call::Call;
use crate::dom::layout::{self, is_visible};
use crate::dom::node::{self, attribute_text, is};
use crate::dom::text::lower_case;
use crate::dom::tree::{closest, lineage};
use crate::dom::{query, style};
use crate::find::text::{self, Standing};
use crate::find::{actionable, locator, within};
use crate::input::scrolling::Axis;
use crate::page::Page;
use crate::read::rows::Source;
use crate::settle::acting;

const SWITCHED_OFF: &str =
    "[class~=disabled i],[class*=-disabled i],[class*=_disabled i],[aria-current]:not([aria-current=false])";
const PAGER_WORDS: [&str; 5] = ["next", "next page", "go to next page", "load more", "show more"];
const PAGERS: &str = "a[rel~=next],:is([class*=pagina i],[class*=pager i],[aria-label*=pagina i]) :is([aria-current],.active) + :is(a,button,li)";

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
    let is_busy = closest(&source.root, "[aria-busy=true]").is_some()
        || call.shim.ask("isRequestingSince", &request.since.into()) == Ok(true);
    Ok(DrawnRows {
        lookalike,
        is_busy,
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
pub async fn scroll(call: &Call, last: &str) -> Result<RowsScrolled, Failure> {
    let row = call.refs.resolve(last)?;
    let Some(area) = Axis::Vertical.area_around(&row) else {
        return Ok(RowsScrolled { has_moved: false, has_slow_work: false });
    };
    let is_page = gloo_utils::document().scrolling_element().as_ref() == Some(&area);
    let distance = layout::bounds(&row).top() - if is_page { 0.0 } else { layout::bounds(&area).top() };
    let distance = if distance >= 1.0 { distance } else { Axis::Vertical.page(&area) * 0.8 };
    let (moved, has_slow_work) =
        acting::quietly(call, Axis::Vertical.scroll_by(call, &area, distance)).await?;
    Ok(RowsScrolled { has_moved: moved >= 1.0, has_slow_work })
}

pub fn pager(page: &Page, next: Option<&str>) -> Result<Pager, Failure> {
    let by_words = |words: &str| {
        let mut matches = text::all_matches(page, words, true);
        // A page's number is also many a row's.
        if words.parse::<u32>().is_ok() {
            matches.retain(|found| {
                found.rank == (Fit::Exact, Standing::Control)
                    && closest(&found.element, "tbody,[role=row]").is_none()
            });
        }
        let best = matches.iter().map(|found| found.rank.0).max();
        // The word may be in a row too.
        matches.retain(|found| {
            Some(found.rank.0) == best
                && (best > Some(Fit::Part)
                    || (found.rank.1 > Standing::Plain
                        && closest(&found.element, "tbody,[role=row]").is_none()))
        });
        matches.into_iter().map(|found| (found.element, found.rank.1 > Standing::Plain)).collect::<Vec<_>>()
    };
    let as_controls = |elements: Vec<Element>| elements.into_iter().map(|element| (element, true)).collect();
    let candidates: Vec<_> = match next {
        Some(next) => within::selected(page, next)?.map_or_else(|| by_words(next), as_controls),
        None => {
            let is_pager = |control: &Element| {
                PAGER_WORDS.contains(
                    &lower_case(caption(control).trim_matches(|sign: char| !sign.is_ascii_alphabetic()))
                        .as_str(),
                )
            };
            let controls =
                query::all(&page.shadow_roots, "a[href],button").into_iter().rev().take(300).filter(is_pager);
            as_controls(
                query::all(&page.shadow_roots, PAGERS)
                    .into_iter()
                    .chain(controls)
                    .filter(is_visible)
                    .collect(),
            )
        }
    };
    let is_ready = |(element, is_control): &&(Element, bool)| {
        *is_control
            && !actionable::is_disabled(element)
            && !lineage(element).take(2).any(|outer| is(&outer, SWITCHED_OFF))
            && style::property(element, "pointer-events") != "none"
    };
    Ok(match candidates.iter().find(is_ready) {
        Some((element, _)) => {
            Pager::Ready { reference: page.refs.of(element), name: cut(&caption(element), 100).into() }
        }
        None if candidates.is_empty() => Pager::Missing,
        None => Pager::Disabled,
    })
}
