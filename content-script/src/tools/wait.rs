//! Runs `browser_wait` within one document.

use wu_core::tools::element::ElementQuery;
use wu_core::tools::wait::{Wait, Waited};
use wu_core::{Failure, Kind};

use crate::call::Call;
use crate::dom::layout::is_visible;
use crate::dom::query;
use crate::find::locator::{self, first_match, rest};
use crate::find::text::is_shown;
use crate::page::Page;
use crate::state::clock;

/// Gives None once there are frames to search, which only the worker can do.
pub async fn run(call: &Call, params: Wait) -> Result<Option<Waited>, Failure> {
    let (query, began) = (params.query(), clock::now());
    let deadline = began + f64::from(params.timeout);
    loop {
        call.ensure_live()?;
        let (started, is_shown) = (clock::now(), shows(call, &query, params.gone)?);
        if !is_shown && query.reference().is_none() && !query::visible_frames(&call.shadow_roots).is_empty() {
            return Ok(None);
        }
        if is_shown != params.gone {
            return Ok(Some(Waited {
                visible: !params.gone,
                gone: params.gone,
                waited: (started - began).round() as u32,
            }));
        }
        if started >= deadline {
            return Err(params.timed_out(absence(call, &query)));
        }
        rest(call, started, deadline).await;
    }
}

pub fn shows(call: &Call, query: &ElementQuery, awaits_gone: bool) -> Result<bool, Failure> {
    let is_narrowed = query.within.is_some() || query.role.is_some();
    let found = match locator::look(
        call,
        &ElementQuery { text: query.text.clone().filter(|_| is_narrowed), ..query.clone() },
    ) {
        Err(failure) if failure.is(Kind::Ambiguous) => return Ok(true),
        // A stale ref is gone for good.
        Err(_) if awaits_gone && query.reference().is_some() => None,
        found => found?,
    };
    Ok(found.is_some_and(|found| is_visible(&found.element))
        || query.text.as_deref().is_some_and(|text| !is_narrowed && is_shown(call, text)))
}

fn absence(page: &Page, query: &ElementQuery) -> &'static str {
    if matches!(
        query.selector.as_deref().map(|selector| first_match(page, selector, query)),
        Some(Ok(Some(_)))
    ) {
        "It is in the page, but hidden"
    } else if clock::is_hidden() {
        "It is not in the page. The tab is hidden, where pages may hold back their work"
    } else {
        "It is not in the page: see what is with browser_read"
    }
}
