//! `browser_tabs`.

use webext::tabs::{self, Tab};
use wu_core::result::Effects;
use wu_core::tools::tabs::{ListedTab, TabOp, Tabs, TabsDone};
use wu_core::wire::ask::{Arrival, Ask};
use wu_core::{Failure, Origin, text};

use super::navigate;
use crate::context::Context;
use crate::saving::by_browser::{self, Awaited};
use crate::tabs::loading::{self, TabContent};
use crate::tabs::target::Target;
use crate::tabs::{attended, blocked, current};
use crate::waiting;
use crate::writes::hold;

const LONGEST_TITLE: usize = 200;
/// A tab can be selected even if its page is stuck.
const CONNECTING_MS: f64 = 1_000.0;
/// A tab that takes longer than this to close is waiting for the user.
const CLOSING_MS: f64 = 5_000.0;
const BLANK: &str = "about:blank";

pub async fn run(context: &Context, target: &Target, params: Tabs) -> Result<(TabsDone, Effects), Failure> {
    let Some(tab) = target.tab else {
        return match &target.address {
            Some(url) => open(context, url).await,
            None => Ok((list(context).await?, Effects::default())),
        };
    };
    let effects = match (params.op, &target.address) {
        (TabOp::Select, _) => select(context, tab).await?,
        (TabOp::Close, _) => {
            if params.tab.is_none() {
                current::adopt(context, tab, None).await;
            }
            return Ok((close(context, tab).await?, Effects::default()));
        }
        (TabOp::Back, Some(url)) => navigate::load(context, tab, Some(url), None).await?,
        (TabOp::Back, None) => traverse(context, tab, target, -1).await?,
        (TabOp::Forward, _) => traverse(context, tab, target, 1).await?,
        (TabOp::Reload, _) => traverse(context, tab, target, 0).await?,
        (TabOp::List | TabOp::Open, _) => return Err(Failure::replaced()),
    };
    Ok((TabsDone::Reached { tab }, effects))
}

async fn list(context: &Context) -> Result<TabsDone, Failure> {
    let current = current::tab(context).await.ok();
    let all = tabs::all().await.map_err(Failure::new)?;
    let enabled: Vec<_> =
        all.iter().filter(|tab| current::enabled_origin(context.worker, tab).is_some()).collect();
    if let Some(tab) = enabled.iter().find(|tab| Some(tab.id) == current) {
        current::adopt(context, tab.id, tab.url.clone()).await;
    }
    if let Some(session) = context.session() {
        let ids: Vec<_> = enabled.iter().map(|tab| tab.id).collect();
        context.worker.current_tabs.update(|tabs| tabs.note_listed(session, &ids));
    }
    let listed = |tab: &&Tab| {
        let (url, title) = address_and_title(tab);
        ListedTab { tab: tab.id, url, title, active: tab.active, current: current == Some(tab.id) }
    };
    Ok(TabsDone::Listed { tabs: enabled.iter().map(listed).collect(), hidden: all.len() - enabled.len() })
}

async fn open(context: &Context, url: &str) -> Result<(TabsDone, Effects), Failure> {
    if let Some(tab) = context.terms.reused_tab {
        return Ok((TabsDone::Reached { tab }, open_in(context, tab, url).await?));
    }
    let loads = context.worker.loads.begin(None);
    loads.tell(&[url]);
    let tab = context
        .worker
        .created_tabs
        .create(url, context.worker.policy.is_launched.get())
        .await
        .map_err(Failure::new)?
        .id;
    hold::begin(context, tab, Origin::of(url).into_iter().collect()).await?;
    attended::renew(context, tab);
    let landing =
        loading::arrival(context, tab, &Arrival { wants_changes: true, ..Arrival::default() }).await;
    match landing {
        // The browser closes a new tab whose address turns out to be a download.
        Ok(TabContent::Closed) => {
            let mut effects = Effects::default();
            by_browser::follow(context, Awaited { loads: &loads, url, is_post: false }, &mut effects).await?;
            return Ok((TabsDone::Downloaded {}, effects));
        }
        // An error page is of no use to anyone.
        Ok(TabContent::Broken(_)) => drop(tabs::remove(tab).await),
        Ok(TabContent::Page(..) | TabContent::Off(_)) | Err(_) => {
            current::set(context, tab, Some(url.into())).await
        }
    }
    let landing = landing?;
    loads.end(url, true);
    Ok((TabsDone::Reached { tab }, navigate::arrived(landing)?))
}

/// A new document, even where only the fragment differs.
async fn open_in(context: &Context, tab: i32, url: &str) -> Result<Effects, Failure> {
    hold::begin(context, tab, Origin::of(url).into_iter().collect()).await?;
    attended::renew(context, tab);
    let shown = tabs::get(tab).await.map_err(Failure::new)?.url.unwrap_or_default();
    if url.split_once('#').is_some_and(|(page, _)| shown.split('#').next() == Some(page)) {
        // The old page would handle the new fragment itself: it may refuse it, or save what was left in it.
        tabs::load(tab, BLANK).await.map_err(Failure::new)?;
        loading::until_left(context, tab, &shown).await?;
    }
    navigate::load(context, tab, Some(url), None).await
}

async fn select(context: &Context, id: i32) -> Result<Effects, Failure> {
    let tab = tabs::get(id).await.map_err(Failure::new)?;
    current::enabled_origin(context.worker, &tab).ok_or_else(Failure::site_not_enabled)?;
    let (url, title) = address_and_title(&tab);
    current::set(context, id, tab.url).await;
    attended::renew(context, id);
    waiting::at_most(CONNECTING_MS, attended::connect(context.worker, id)).await;
    Ok(Effects { url: Some(url), title: Some(title), ..Effects::default() })
}

async fn close(context: &Context, tab: i32) -> Result<TabsDone, Failure> {
    let prompting = || {
        Failure::timed_out(
            "the tab has not closed. A leave-page prompt is open, which only the user can answer",
        )
    };
    current::expect_closing(context.worker, tab, context.session());
    waiting::at_most(CLOSING_MS, tabs::remove(tab)).await.ok_or_else(prompting)?.map_err(Failure::new)?;
    current::hear_closed(context.worker, tab);
    Ok(TabsDone::Closed { closed: tab, current: current::settled(context) })
}

/// Through the page where it can answer: `tabs.goBack` skips entries that no real click made.
async fn traverse(context: &Context, tab: i32, target: &Target, delta: i32) -> Result<Effects, Failure> {
    let is_frozen = target.document.as_ref().is_some_and(|document| document.is_silent.get())
        || blocked::is_frozen(context.worker, tab);
    if is_frozen && delta == 0 {
        return navigate::load(context, tab, None, None).await;
    }
    blocked::ensure_running(context, tab).await?;
    match loading::top_document(context, tab).await? {
        TabContent::Broken(_) if delta == 0 => navigate::load(context, tab, None, None).await,
        TabContent::Broken(failure) if delta < 0 => {
            let session = current::session(context).filter(|session| session.tab == Some(tab));
            let earlier = session.and_then(|session| session.earlier_address);
            context.worker.policy.enabled_origin(earlier.as_deref()).ok_or(failure)?;
            navigate::load(context, tab, earlier.as_deref(), None).await
        }
        content => {
            let document = content.usable()?;
            context.admit_to(&document)?;
            // It was judged by the site that the tab was on a moment ago.
            if document.origin != target.origin() {
                return Err(Failure::replaced());
            }
            navigate::through_page(context, &document, Ask::Traverse { delta }, None).await
        }
    }
}

fn address_and_title(tab: &Tab) -> (String, String) {
    let title = tab.title.as_deref().unwrap_or_default();
    (text::brief(tab.url.as_deref().unwrap_or_default()), text::cut(title, LONGEST_TITLE).into())
}
