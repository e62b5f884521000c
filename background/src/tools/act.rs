//! Runs an acting tool in a document, and adds what followed beyond it: a new page, a download, a
//! tab that opened or closed.

use futures_util::future::join;
use serde::de::DeserializeOwned;
use wu_core::Failure;
use wu_core::result::{Download, Effects};
use wu_core::wire::document::{Answer, Ask, NewTab};

use crate::context::Context;
use crate::documents::ask::Ended;
use crate::documents::frames;
use crate::state::documents::{Document, TOP_FRAME};
use crate::tabs::loading::TabContent;
use crate::tabs::opened::TabsBefore;
use crate::tabs::{loading, opened};

/// What is known when the tool has ended in the page.
pub struct Acted<T> {
    pub value: T,
    pub effects: Effects,
    /// What the tab holds now, if the action replaced its page.
    pub landing: Option<TabContent>,
}

/// For tools whose action counts, wherever it leads.
pub async fn run<T: DeserializeOwned>(
    context: &Context,
    document: &Document,
    ask: Ask,
) -> Result<(T, Effects), Failure> {
    let Acted { value, mut effects, landing } = perform(context, document, ask, None).await?;
    match landing {
        Some(TabContent::Page(_, page)) => effects.extend(*page),
        Some(TabContent::Closed) => effects.closed = true,
        Some(TabContent::Off(_)) => {
            effects.add_note("It led to a site that is not enabled. browser_tabs with op \"back\" returns.");
        }
        Some(TabContent::Broken(failure)) => effects.add_note(&failure.reason),
        None => {}
    }
    Ok((value, effects))
}

pub async fn perform<T: DeserializeOwned>(
    context: &Context,
    document: &Document,
    ask: Ask,
    route: Option<&str>,
) -> Result<Acted<T>, Failure> {
    reveal(context, document).await?;
    let top = context.worker.documents.in_frame(document.tab, TOP_FRAME);
    // The browser answers the question about tabs before it passes the ask on.
    let (tabs_before, ended) =
        join(TabsBefore::note(context.worker, document.tab), context.ask_to_end(document, ask)).await;
    let Answer { value, mut effects, follow_up } = match ended? {
        Ended::Answered(answer) | Ended::Gone { early_answer: Some(answer), .. } => answer,
        Ended::Gone { has_given_input, .. } => return Err(why_gone(document, has_given_input).await),
    };
    follow_new_tab(context, &tabs_before, follow_up.new_tab, &mut effects).await?;

    let done_but = |failure: Failure| failure.and("The action itself was done.");
    if let Some(url) = follow_up.leaving_for.filter(|_| document.is_open())
        && !loading::is_replaced(context, document).await.map_err(done_but)?
    {
        effects.download.get_or_insert(Download::of(url));
    }
    let has_left = match &top {
        Some(top) if document.frame != TOP_FRAME => {
            follow_frame(context, document, top, &mut effects).await.map_err(done_but)?
        }
        _ => !document.is_open(),
    };
    // A page's own call ends with its document.
    if !has_left || context.is_page() {
        return Ok(Acted { value, effects, landing: None });
    }
    effects.changes = None;
    let landing = loading::arrival(context, document.tab, route, true).await.map_err(done_but)?;
    if matches!(landing, TabContent::Closed) {
        context.worker.current_tabs.update(|tabs| tabs.forget(document.tab));
    }
    Ok(Acted { value, effects, landing: Some(landing) })
}

/// A user could only act in a frame that is itself in reach, and so on up to the top.
async fn reveal(context: &Context, document: &Document) -> Result<(), Failure> {
    let holders: Vec<_> =
        std::iter::successors(document.holder(), |(parent, _)| parent.holder()).take(64).collect();
    for (parent, reference) in holders.into_iter().rev() {
        if context.admit_to(&parent).is_ok() {
            context.ask::<()>(&parent, Ask::Reveal { reference }).await?;
        }
    }
    Ok(())
}

async fn why_gone(document: &Document, has_given_input: bool) -> Failure {
    match webext::tabs::get(document.tab).await {
        // A crash can swallow the page's last messages.
        Ok(tab) if tab.is_unloaded() => Failure::interrupted("the tab crashed"),
        _ if !has_given_input => Failure::replaced().and("Nothing was done."),
        Ok(_) => {
            Failure::interrupted("the page was replaced, or its content script stopped, during the action")
        }
        Err(_) => Failure::interrupted("the tab closed during the action"),
    }
}

async fn follow_new_tab(
    context: &Context,
    before: &TabsBefore,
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
        expected => before.opened_by_page(expected.is_some()).await,
    };
    if let Some(tab) = tab {
        effects.opened = opened::describe(context, tab).await;
    }
    match new_tab {
        Some(NewTab::ToOpen(url)) if effects.opened.is_none() => effects.download = Some(Download::of(url)),
        Some(NewTab::Expected { unless_blocked }) if tab.is_none() => {
            return Err(Failure::popup_blocked(format!(
                "{}. The action itself was done. Ask the user to allow pop-ups for this site, in the address \
                 bar, or open the address with browser_tabs.",
                unless_blocked.as_deref().unwrap_or("the page's new tab")
            )));
        }
        Some(_) | None => {}
    }
    Ok(())
}

/// After an action in a frame. Returns whether the whole page was replaced; if only the frame's
/// was, `effects` gets its new content.
async fn follow_frame(
    context: &Context,
    frame: &Document,
    top: &Document,
    effects: &mut Effects,
) -> Result<bool, Failure> {
    if webext::tabs::get(top.tab).await.is_ok_and(|tab| tab.is_loading()) || !frame.is_open() {
        loading::is_replaced(context, top).await?;
    }
    if top.is_open()
        && let Some((parent, reference)) = frame.holder().filter(|_| !frame.is_open())
    {
        context.has_linked_frames.set(false);
        if let Ok(next) = frames::inside(context, &parent, &reference).await
            && let Ok(mut page) =
                context.ask::<Answer<()>>(&next, Ask::Arrive { changes: true, route: None }).await
        {
            effects.changes = page.effects.changes.take().or(effects.changes.take());
            effects.frame = Some(Box::new(page.effects));
        }
    }
    Ok(!top.is_open())
}
