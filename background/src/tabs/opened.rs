//! Tabs that an action opens: they are reported, and kept from taking the user's focus.

use wasm_bindgen_futures::spawn_local;
use webext::tabs::{self, Tab};
use wu_core::result::OpenedTab;
use wu_core::wire::ask::Arrival;
use wu_core::{Failure, Origin};

use super::loading::{self, TabContent};
use crate::context::Context;
use crate::waiting::{self, now};
use crate::worker::Worker;

/// How long the browser may take to report a tab that the page has opened.
const REPORT_MS: f64 = 1_500.0;
const POLL_MS: f64 = 10.0;
/// The page's clock and the worker's are rounded apart.
const CLOCK_SLACK_MS: f64 = 2.0;

/// The state of the tabs before an action.
pub struct TabsBefore {
    worker: &'static Worker,
    opener: i32,
    since: f64,
    active: Vec<Tab>,
}

impl TabsBefore {
    pub async fn note(worker: &'static Worker, opener: i32) -> Self {
        let since = now();
        // The command's own browser has no user whose focus could be taken.
        let active = if worker.policy.is_launched.get() { Ok(Vec::new()) } else { tabs::active().await };
        Self {
            worker,
            opener,
            since,
            active: worker.problems.check("list the active tabs", active).unwrap_or_default(),
        }
    }

    /// Opens a link's address behind, for a click that would have opened it in a new tab.
    pub async fn open_behind(&self, url: &str) -> Result<i32, Failure> {
        // The extension may open addresses that a page may not, such as its own pages.
        if Origin::of(url.strip_prefix("blob:").unwrap_or(url)).is_none() {
            return Err(Failure::popup_blocked(format!("{url} is not a web address, so it was not opened")));
        }
        let tab = self
            .worker
            .created_tabs
            .create(url, self.worker.policy.is_launched.get())
            .await
            .map_err(Failure::popup_blocked)?;
        self.worker.current_tabs.update(|tabs| tabs.set_opener(tab.id, self.opener));
        Ok(tab.id)
    }

    /// The tab that the page asked for at this time. A tab's opener tells nothing: the browser names the one in front, also
    /// for a tab that the user opens.
    pub async fn opened_by_page(&self, url: &str, asked: f64, is_certain: bool) -> Option<i32> {
        let deadline = now() + REPORT_MS;
        let site = self.worker.policy.enabled_origin(Some(url));
        let tab = 'found: loop {
            let candidates = self.worker.created_tabs.since(self.since.max(asked - CLOCK_SLACK_MS));
            for created in &candidates {
                let present = tabs::get(created.id).await.unwrap_or_default();
                let addresses = [&created.pending_url, &created.url, &present.pending_url, &present.url];
                let mut sites = addresses
                    .into_iter()
                    .filter_map(|address| self.worker.policy.enabled_origin(address.as_deref()));
                // Only an address on a site that is on shows.
                let may_be_it = if site.is_some() {
                    sites.any(|shown| Some(shown) == site)
                } else {
                    is_certain || sites.next().is_none()
                };
                if may_be_it {
                    break 'found created.clone();
                }
            }
            if now() > deadline {
                // It has been redirected already, or has closed again.
                let first = candidates.into_iter().next()?;
                break (is_certain || tabs::get(first.id).await.is_err()).then_some(first)?;
            }
            waiting::sleep(POLL_MS).await;
        };
        self.worker.created_tabs.claim(tab.id);
        self.worker.current_tabs.update(|tabs| tabs.set_opener(tab.id, self.opener));
        if let Some(displaced) =
            self.active.iter().find(|active| active.window_id == tab.window_id).map(|tab| tab.id)
        {
            // The user may have closed it meanwhile.
            spawn_local(async move { drop(tabs::activate(displaced).await) });
        }
        Some(tab.id)
    }
}

/// None if the tab has closed again, as it does after starting a download.
pub async fn describe(context: &Context, tab: i32) -> Option<OpenedTab> {
    let (url, note) = match loading::arrival(context, tab, &Arrival::default()).await {
        Ok(TabContent::Page(_, page)) => (page.effects.url, None),
        Ok(TabContent::Closed) => return None,
        Ok(TabContent::Off(_)) => (None, Some(Failure::site_not_enabled().reason)),
        Ok(TabContent::Broken(failure)) | Err(failure) => (None, Some(failure.reason)),
    };
    Some(OpenedTab { tab, url, note })
}
