//! `browser_wait`, within one document.

use wu_core::tools::wait::{Wait, Waited};
use wu_core::{Failure, reference};

use crate::call::Call;
use crate::dom::layout::is_visible;
use crate::find::locator::{Locator, first_match, rest};
use crate::find::text::is_shown;
use crate::page::Page;
use crate::state::clock;

pub async fn run(call: &Call, params: Wait) -> Result<Waited, Failure> {
    let locator = Locator::new(params.selector.as_deref(), params.text.as_deref())?;
    let began = clock::now();
    let deadline = began + f64::from(params.timeout);
    let state = if params.gone { "gone" } else { "visible" };
    loop {
        call.ensure_live()?;
        let started = clock::now();
        if shows(call, locator, params.gone)? != params.gone {
            return Ok(Waited {
                visible: !params.gone,
                gone: params.gone,
                waited: (started - began).round() as u32,
            });
        }
        if started >= deadline {
            let cause = if params.gone { "It is still visible" } else { absence(call, locator) };
            return Err(Failure::timed_out(format_args!(
                "waiting for {} to be {state}. {cause}",
                locator.describe()
            )));
        }
        rest(call, started, deadline).await;
    }
}

fn shows(page: &Page, locator: Locator, awaits_gone: bool) -> Result<bool, Failure> {
    let selected = match locator.selector.map_or(Ok(None), |selector| first_match(page, selector)) {
        // A stale ref is gone for good.
        Err(_) if awaits_gone && locator.selector.and_then(reference::parse).is_some() => None,
        selected => selected?,
    };
    Ok(selected.is_some_and(|found| is_visible(&found.element))
        || locator.text.is_some_and(|text| is_shown(page, text)))
}

fn absence(page: &Page, locator: Locator) -> &'static str {
    if matches!(locator.selector.map(|selector| first_match(page, selector)), Some(Ok(Some(_)))) {
        "It is in the page, but hidden"
    } else if clock::is_hidden() {
        "It is not in the page. The tab is hidden, where pages may hold back their work"
    } else {
        "It is not in the page: see what is with browser_read"
    }
}
