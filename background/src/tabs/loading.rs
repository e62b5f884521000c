//! Follows a tab through a load. Without the `webNavigation` permission, all there is to go by is
//! the tab's status and the documents' ports, so this polls.

use webext::tabs::{self, Tab};
use wu_core::result::Effects;
use wu_core::wire::ask::{Answer, Arrival, Ask};
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, Origin, Permission, file_name, limits};

use super::{blocked, current};
use crate::context::Context;
use crate::documents::ask::Ended;
use crate::documents::inject::{self, Unreachable};
use crate::state::documents::{Document, TOP_FRAME};
use crate::waiting::{self, now};
use crate::worker::Worker;

const POLL_MS: f64 = 10.0;
/// A tab looks idle for a moment before a load starts, and a port closes a moment after it ends.
const IDLE_MS: f64 = 300.0;
const PAGE_TO_LOAD: &str = "the page to load. Its server may be slow, or a leave-page prompt may be open";

/// What a tab holds.
pub enum TabContent {
    Page(Document, Box<Arrived>),
    /// A site that is off, which the browser may name. That name is for the user alone.
    Off(Option<Origin>),
    /// A site that is on, but no page that takes a script.
    Broken(Failure),
    Closed,
}

/// What a page that was waited for says of itself.
#[derive(Default)]
pub struct Arrived {
    pub effects: Effects,
    /// How it came, if it answers a write.
    pub landing: Option<JsonText>,
}

impl TabContent {
    pub fn usable(self) -> Result<Document, Failure> {
        match self {
            Self::Page(document, _) => Ok(document),
            Self::Off(_) => Err(Failure::site_not_enabled()),
            Self::Broken(failure) => Err(failure),
            Self::Closed => Err(current::closed()),
        }
    }
}

/// What a call finds in a tab. A page that is loading is waited for, and one that crashed or was
/// discarded is loaded again.
pub async fn top_document(context: &Context, id: i32) -> Result<TabContent, Failure> {
    if let Some(document) =
        context.worker.documents.in_frame(id, TOP_FRAME).filter(|document| document.has_arrived.get())
    {
        return Ok(TabContent::Page(document, Box::default()));
    }
    let Ok(tab) = tabs::get(id).await else { return Ok(TabContent::Closed) };
    if current::enabled_origin(context.worker, &tab).is_none()
        && !is_bound_for_enabled_site(context.worker, &tab)
    {
        return Ok(off(&tab));
    }
    if tab.frozen {
        blocked::wake(context.worker, id).await?;
    }
    if tab.is_unloaded() {
        if context.terms.tabs_used.contains(&id) {
            return Err(crashed());
        }
        if tab.discarded {
            blocked::show_briefly(id, tabs::reload(id)).await?.map_err(Failure::new)?;
        } else {
            tabs::reload(id).await.map_err(Failure::new)?;
        }
    } else if !tab.is_loading()
        && let Ok(document) = inject::reach(context, id, TOP_FRAME).await?
    {
        document.has_arrived.set(true);
        return Ok(TabContent::Page(document, Box::default()));
    }
    arrival(context, id, &Arrival::default()).await
}

pub fn crashed() -> Failure {
    Failure::interrupted("the tab crashed")
}

/// Waits until the tab no longer shows this address, for a page that takes no script of ours.
pub async fn until_left(context: &Context, tab: i32, address: &str) -> Result<(), Failure> {
    let page = address.split('#').next();
    loop {
        let now = tabs::get(tab).await.map_err(|_| current::closed())?;
        let is_there = now.url.as_deref().is_some_and(|url| url.split('#').next() == page);
        if !is_there && !now.is_loading() && context.worker.documents.in_frame(tab, TOP_FRAME).is_none() {
            return Ok(());
        }
        context.ensure_live(PAGE_TO_LOAD)?;
        waiting::sleep(POLL_MS).await;
    }
}

/// Waits for a load that `document` has begun. It may end with no new document: a download, or an answer
/// with no content.
pub async fn is_replaced(context: &Context, document: &Document) -> Result<bool, Failure> {
    let mut idle = Idle::default();
    while context
        .worker
        .waiters
        .until(now() + POLL_MS, || (!document.is_open()).then_some(()))
        .await
        .is_none()
    {
        context.ensure_live(PAGE_TO_LOAD)?;
        match tabs::get(document.tab).await {
            Ok(tab) if idle.is_lasting(&tab) && document.is_open() => return Ok(false),
            Ok(_) => {}
            Err(_) => break,
        }
    }
    Ok(true)
}

/// Waits until the tab's next page can be used, through any redirects.
pub async fn arrival(context: &Context, id: i32, cause: &Arrival) -> Result<TabContent, Failure> {
    let mut idle = Idle::default();
    let mut last_bound_for_us = now();
    loop {
        context.ensure_live(PAGE_TO_LOAD)?;
        let Ok(tab) = tabs::get(id).await else { return Ok(TabContent::Closed) };
        let is_settled = idle.is_lasting(&tab);
        if let Some(origin) = current::enabled_origin(context.worker, &tab).filter(|_| !tab.is_unloaded()) {
            match inject::reach(context, id, TOP_FRAME).await? {
                Ok(document) if document.origin.as_ref() != Some(&origin) && is_settled => {
                    return Ok(TabContent::Off(None));
                }
                Ok(document) => {
                    if let Some(page) = greet(context, &document, cause).await? {
                        return Ok(TabContent::Page(document, page));
                    }
                }
                Err(unreachable) if is_settled => return Ok(TabContent::Broken(broken(&tab, &unreachable))),
                Err(_) => {}
            }
        } else if is_bound_for_enabled_site(context.worker, &tab) {
            last_bound_for_us = now();
        } else if tab.is_unloaded() && is_settled {
            return Ok(TabContent::Broken(Failure::new("The page did not load: its tab crashed")));
        } else if is_settled || (now() - last_bound_for_us > limits::SETTLE_MS && !tab.is_blank()) {
            return Ok(off(&tab));
        }
        waiting::sleep(POLL_MS).await;
    }
}

/// None if the document is not the one that the tab ends up with.
async fn greet(
    context: &Context,
    document: &Document,
    cause: &Arrival,
) -> Result<Option<Box<Arrived>>, Failure> {
    let policy = context.worker.policy.get();
    let Some(site) = document.origin.as_ref().and_then(|origin| policy.sites.get(origin)) else {
        return Ok(None);
    };
    let known_lines = if cause.from == document.origin.as_ref().map(Origin::to_string) {
        cause.known_lines.clone()
    } else {
        Vec::new()
    };
    let route = cause.route.clone().filter(|_| site.permissions.has(Permission::WriteStore));
    let Ended::Answered(mut page) = context
        .ask_to_end::<Answer<()>>(document, Ask::Arrive(Arrival { route, known_lines, ..cause.clone() }))
        .await?
    else {
        return Ok(None);
    };
    if page.follow_up.leaving_for.is_some() && is_replaced(context, document).await? {
        return Ok(None);
    }
    document.has_arrived.set(true);
    page.effects.dialogs.iter_mut().for_each(|dialog| dialog.is_on_arrival = true);
    document.known_lines.replace(page.follow_up.known_lines);
    Ok(Some(Box::new(Arrived { effects: page.effects, landing: page.follow_up.landing })))
}

fn is_bound_for_enabled_site(worker: &Worker, tab: &Tab) -> bool {
    tab.is_loading() && worker.policy.enabled_origin(tab.pending_url.as_deref()).is_some()
}

fn off(tab: &Tab) -> TabContent {
    TabContent::Off(tab.url.as_deref().and_then(Origin::of))
}

fn broken(tab: &Tab, Unreachable(reason): &Unreachable) -> Failure {
    let url = tab.url.as_deref().unwrap_or_default();
    // Firefox shows a PDF in a page of its own.
    if file_name::of_url(url).to_ascii_lowercase().ends_with(".pdf") {
        return Failure::new(
            "This tab is a PDF, which the browser keeps to itself. Save it with browser_download",
        );
    }
    Failure::new(format!("The page did not load: {url} ({})", reason.trim_end_matches('.'))).with_hint(
        "Check the address and its server, then use browser_tabs to reload, go back or open another.",
    )
}

/// Tells when a tab has been seen at one address, and not loading, for a while.
#[derive(Default)]
struct Idle {
    since: Option<(f64, Option<String>)>,
}

impl Idle {
    fn is_lasting(&mut self, tab: &Tab) -> bool {
        self.since.take_if(|(_, url)| tab.is_loading() || *url != tab.url);
        let (since, _) = self.since.get_or_insert_with(|| (now(), tab.url.clone()));
        now() - *since >= IDLE_MS
    }
}
