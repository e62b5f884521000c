//! Follows the tabs that an action has opened, any of which may turn out to be a download.

use wu_core::result::Effects;
use wu_core::wire::ask::NewTab;
use wu_core::{Failure, text};

use crate::context::Context;
use crate::saving::by_browser::{self, Awaited};
use crate::state::loads::{LISTING_MS, StepLoads};
use crate::tabs::opened::{self, TabsBefore};
use crate::writes::hold;

pub async fn follow(
    context: &Context,
    before: &TabsBefore,
    loads: &StepLoads,
    new_tab: Option<NewTab>,
    effects: &mut Effects,
) -> Result<(), Failure> {
    let tab = match &new_tab {
        // Otherwise a page could get round the browser's pop-up blocker.
        Some(NewTab::ToOpen(url)) if context.is_page() => {
            return Err(Failure::popup_blocked(format!("{url}. A page's own call opens no tab.")));
        }
        _ if context.is_page() => return Ok(()),
        Some(NewTab::ToOpen(url)) => Some(before.open_behind(url).await?),
        Some(NewTab::Expected { url, asked, is_certain }) => {
            before.opened_by_page(url, *asked, *is_certain).await
        }
        None => None,
    };
    if let Some(tab) = tab {
        hold::begin(context, tab, Vec::new()).await?;
        effects.opened = opened::describe(context, tab).await;
    }
    match new_tab {
        Some(NewTab::Expected { url, .. }) if tab.is_none() => {
            loads.end(&url, false);
            return Err(Failure::popup_blocked(format!(
                "{}. The action itself was done. Ask the user to allow pop-ups for this site, in the address \
                 bar, or open the address with browser_tabs.",
                text::brief(&url)
            )));
        }
        Some(NewTab::ToOpen(url)) if effects.opened.is_none() => {
            by_browser::follow(context, Awaited { loads, url: &url, is_post: false }, effects).await?;
        }
        Some(NewTab::Expected { url, .. }) if effects.opened.is_none() && !url.starts_with("about:") => {
            by_browser::follow_closed_tab(context, Awaited { loads, url: &url, is_post: false }, effects)
                .await?;
        }
        Some(NewTab::Expected { url, .. } | NewTab::ToOpen(url)) => loads.end(&url, effects.opened.is_some()),
        None => {}
    }
    Ok(())
}

/// For the addresses that the action opened before its last.
pub async fn follow_earlier(
    context: &Context,
    loads: &StepLoads,
    urls: &[String],
    effects: &mut Effects,
) -> Result<(), Failure> {
    for url in urls {
        let load = Awaited { loads, url, is_post: false };
        if !by_browser::take_if_listed(context, load, LISTING_MS, effects).await? {
            effects.add_note(&format!("It also opened {} in a new tab.", text::brief(url)));
        }
    }
    Ok(())
}
