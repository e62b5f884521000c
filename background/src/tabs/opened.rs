//! Tabs that an action opens: they are reported, and kept from taking the user's focus.

use wasm_bindgen_futures::spawn_local;
use webext::tabs;
use webext::tabs::Tab;
use wu_core::result::OpenedTab;
use wu_core::{Failure, Origin};

use super::loading;
use super::loading::TabContent;
use crate::context::Context;
use crate::waiting::now;
use crate::worker::Worker;

/// How long the browser may take to report a tab that the page has opened.
const REPORT_MS: f64 = 1_500.0;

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
        let tab =
            tabs::create(url, self.worker.policy.is_launched.get()).await.map_err(Failure::popup_blocked)?;
        self.worker.current_tabs.update(|tabs| tabs.set_opener(tab.id, self.opener));
        Ok(tab.id)
    }

    /// The tab that the page opened, if any. One that is `expected` is waited for, and is taken even
    /// if the browser names another opener, as it does for a page that is not in front.
    pub async fn opened_by_page(&self, expected: bool) -> Option<i32> {
        let is_ours = |tab: &Tab| expected || tab.opener_tab_id == Some(self.opener);
        let look = || self.worker.created_tabs.first_since(self.since, is_ours);
        let tab = if expected { self.worker.waiters.until(now() + REPORT_MS, look).await } else { look() }?;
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
    let (url, note) = match loading::arrival(context, tab, None, false).await {
        Ok(TabContent::Page(_, page)) => (page.url, None),
        Ok(TabContent::Closed) => return None,
        Ok(TabContent::Off(_)) => (None, Some(Failure::site_not_enabled().reason)),
        Ok(TabContent::Broken(failure)) | Err(failure) => (None, Some(failure.reason)),
    };
    Some(OpenedTab { tab, url, note })
}
