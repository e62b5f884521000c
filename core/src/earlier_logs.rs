//! The requests and console messages of the pages that a tab has left, on one site.

use serde::Deserialize;

use crate::tools::console::ConsoleMessage;
use crate::tools::network::NetworkRequest;
use crate::{limits, text};

/// What a page hands over as it is left.
#[derive(Deserialize)]
pub struct PartingLogs {
    pub url: String,
    pub requests: Vec<NetworkRequest>,
    pub messages: Vec<ConsoleMessage>,
    /// The address that its form is posting to.
    pub posting: Option<String>,
}

#[derive(Default)]
pub struct EarlierLogs {
    requests: Vec<NetworkRequest>,
    messages: Vec<ConsoleMessage>,
    /// A page cannot tell by which method it was loaded. The page before it can.
    posted: Option<(String, u64)>,
}

impl EarlierLogs {
    /// `now` is in milliseconds since 1970.
    pub fn add(&mut self, mut parting: PartingLogs, now: u64) {
        let page = Some(text::brief(&parting.url));
        parting.requests.iter_mut().for_each(|request| request.page = page.clone());
        parting.messages.iter_mut().for_each(|message| message.page = page.clone());
        (self.requests, self.messages) =
            (self.requests_with(parting.requests), self.messages_with(parting.messages));
        self.posted = parting.posting.map(|url| (url, now));
    }

    /// The whole log, given the entries of the page that the tab shows.
    pub fn requests_with(&self, mut own: Vec<NetworkRequest>) -> Vec<NetworkRequest> {
        let load = own.iter_mut().find(|request| request.kind == "document");
        // The next load began before the posting page was left.
        if let Some((load, (url, _))) =
            load.zip(self.posted.as_ref()).filter(|(load, (_, left))| load.timestamp <= *left)
        {
            load.method = "POST".into();
            let reached = std::mem::replace(&mut load.url, url.clone());
            load.redirected_to = Some(reached).filter(|reached| reached != url);
        }
        last(&self.requests, own, limits::KEPT_REQUESTS)
    }

    pub fn messages_with(&self, own: Vec<ConsoleMessage>) -> Vec<ConsoleMessage> {
        last(&self.messages, own, limits::KEPT_MESSAGES)
    }
}

fn last<T: Clone>(earlier: &[T], own: Vec<T>, most: usize) -> Vec<T> {
    let spare = (earlier.len() + own.len()).saturating_sub(most);
    earlier.iter().cloned().chain(own).skip(spare).collect()
}
