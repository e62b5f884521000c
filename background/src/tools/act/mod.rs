//! Runs an acting tool in a document, and adds what followed beyond it: a new page, a download, a
//! tab that opened or closed.

mod frames;
mod new_tabs;

use futures_util::future::join;
use serde::de::DeserializeOwned;
use wu_core::result::Effects;
use wu_core::wire::ask::{Answer, Arrival, Ask, FollowUp, NewTab, Submit};
use wu_core::write::{Channel, Write, WriteState};
use wu_core::{Failure, Origin, limits, text};

use crate::context::Context;
use crate::documents::ask::Ended;
use crate::saving::by_browser::{self, Awaited};
use crate::saving::from_page;
use crate::state::documents::{Document, TOP_FRAME};
use crate::state::loads::StepLoads;
use crate::tabs::current;
use crate::tabs::loading::{self, TabContent};
use crate::tabs::opened::TabsBefore;
use crate::writes::{list, ruling};

/// What is known when the tool has ended in the page.
pub struct Acted<T> {
    pub value: T,
    pub effects: Effects,
    /// What the tab holds now, if the action replaced its page.
    pub landing: Option<TabContent>,
    /// Whether it pressed a button or Enter.
    pub has_submitted: bool,
}

/// For tools that use the tab's one pointer and keyboard.
pub async fn give_input<T: DeserializeOwned>(
    context: &Context,
    document: &Document,
    ask: Ask,
) -> Result<(T, Effects), Failure> {
    let ticket = context.worker.input_turns.join(document.tab);
    context.until("other input to this tab to end", || ticket.is_first().then_some(())).await?;
    run(context, document, ask).await
}

/// For tools whose action counts, wherever it leads.
pub async fn run<T: DeserializeOwned>(
    context: &Context,
    document: &Document,
    ask: Ask,
) -> Result<(T, Effects), Failure> {
    let Acted { value, mut effects, landing, has_submitted } = perform(context, document, ask, None).await?;
    match landing {
        Some(TabContent::Page(_, page)) => effects.extend(page.effects),
        Some(TabContent::Closed) => effects.closed = true,
        Some(TabContent::Off(_)) => {
            effects.add_note("It led to a site that is not enabled. browser_tabs with op \"back\" returns.");
        }
        Some(TabContent::Broken(failure)) => effects.add_note(&failure.reason),
        None => {}
    }
    let writes = list::with_ledger(context.worker, document.tab, |ledger| {
        if !effects.rejected.is_empty() {
            ledger.note_rejection(context.began);
        }
        ledger.of_actions(context.began)
    });
    // A recipe judges its writes itself, against the recording.
    if context.terms.recipe.is_none() {
        effects.account_for(&writes, has_submitted);
    }
    Ok((value, effects))
}

pub async fn perform<T: DeserializeOwned>(
    context: &Context,
    document: &Document,
    ask: Ask,
    route: Option<&str>,
) -> Result<Acted<T>, Failure> {
    document.left_fresh_by.take();
    frames::reveal(context, document)
        .await
        .inspect_err(|_| context.observed.borrow_mut().has_failed_outside = true)?;
    let loads = context.worker.loads.begin(document.origin.as_ref());
    let (top, since) = (context.worker.documents.in_frame(document.tab, TOP_FRAME), loads.began);
    // The browser answers the question about tabs before it passes the ask on.
    let (tabs_before, ended) =
        join(TabsBefore::note(context.worker, document.tab), context.ask_to_end(document, ask)).await;
    let Answer { value, mut effects, follow_up } = match ended? {
        Ended::Answered(answer) | Ended::Gone { early_answer: Some::<Answer<T>>(answer), .. } => answer,
        Ended::Gone { has_given_input, .. } => return Err(why_gone(document, has_given_input).await),
    };
    let (worker, tab, has_submitted) = (context.worker, document.tab, follow_up.submit.is_some());
    let writes = list::of_actions(worker, &[tab], context.began);
    tell_loads(&loads, document, &follow_up, &writes).await;
    let is_loading = writes.iter().any(|write| write.state == WriteState::Loading);
    let has_written = writes.iter().any(|write| write.went() && write.state != WriteState::Unseen);
    let end_loads = |state| list::with_ledger(worker, tab, |ledger| ledger.end_loads(since, state));
    let cause = Arrival {
        wants_changes: true,
        route: route.map(str::to_owned),
        follows: Submit::with_writes(follow_up.submit, is_loading, has_written)
            .filter(|submit| *submit > Submit::Press),
        from_path: follow_up.path,
        known_errors: follow_up.known_errors,
        from: document.origin.as_ref().map(Origin::to_string),
        known_lines: [follow_up.known_lines, document.known_lines.borrow().clone()].concat(),
    };
    frames::note_out_of_reach(context, document, &follow_up.other_frames, &mut effects);
    if let Some((session, clip)) = context.session().zip(follow_up.copied) {
        effects.copied = clip
            .iter()
            .find(|(kind, _)| kind == "text/plain")
            .map(|(_, text)| text::cut(text, limits::MESSAGE_CHARS).into());
        context.worker.clipboards.borrow_mut().insert(session.into(), clip);
    }
    if let Some(NewTab::ToOpen(url)) = &follow_up.new_tab {
        ruling::before_loading(context, url, Some(tab)).await?;
    }
    new_tabs::follow(context, &tabs_before, &loads, follow_up.new_tab, &mut effects).await?;
    new_tabs::follow_earlier(context, &loads, &follow_up.earlier_tabs, &mut effects).await?;

    let done_but = |failure: Failure| failure.and("The action itself was done.");
    // The browser makes a load of a download link that is redirected to another origin.
    let is_left_to_browser = follow_up.downloads.iter().any(|caught| caught.key.is_none());
    let mut saved = Ok(());
    for caught in follow_up.downloads {
        if saved.is_ok() {
            saved = from_page::save(context, document, caught, &loads, &mut effects).await;
        }
    }
    if follow_up.is_put_off {
        // The page may be gone before it can answer.
        drop(context.ask::<()>(document, Ask::GoOn).await);
    }
    saved.map_err(done_but)?;
    if let Some(url) = &follow_up.leaving_for {
        if document.is_open()
            && (follow_up.is_put_off || !(is_left_to_browser && effects.download.is_some()))
            && !loading::is_replaced(context, document).await.map_err(done_but)?
        {
            let load = Awaited { loads: &loads, url, is_post: is_loading || url.is_empty() };
            let followed = by_browser::follow(context, load, &mut effects).await;
            end_loads(WriteState::Unseen);
            if follow_up.is_load_late && effects.download.is_some() {
                effects.doubt_late_file(&text::brief(url));
            }
            followed.map_err(done_but)?;
        } else {
            let load = Awaited { loads: &loads, url, is_post: false };
            by_browser::end_with_page(context, tab, load, &mut effects).await.map_err(done_but)?;
        }
    }
    let has_left = match &top {
        Some(top) if document.frame != TOP_FRAME => {
            frames::follow(context, document, top, &cause, &mut effects).await.map_err(done_but)?
        }
        _ => !document.is_open(),
    };
    // A page's own call ends with its document.
    if !has_left || context.is_page() {
        return Ok(Acted { value, effects, landing: None, has_submitted });
    }
    effects.changes = None;
    let landing = loading::arrival(context, document.tab, &cause).await.map_err(done_but)?;
    match &landing {
        TabContent::Closed => current::hear_closed(worker, tab),
        TabContent::Broken(_) if has_crashed(document.tab).await => {
            return Err(loading::crashed());
        }
        TabContent::Broken(_) => end_loads(WriteState::Failed),
        TabContent::Off(_) => end_loads(WriteState::Unseen),
        TabContent::Page(_, page) => list::land(worker, tab, since, page.landing.as_ref()),
    }
    Ok(Acted { value, effects, landing: Some(landing), has_submitted })
}

/// Lets other steps know what this one has asked for, since any of it may come as a file.
async fn tell_loads(loads: &StepLoads, document: &Document, follow_up: &FollowUp, writes: &[Write]) {
    let links = follow_up.downloads.iter().filter(|caught| caught.key.is_none()).map(|caught| &caught.url);
    let from_page: Vec<_> = links.chain(&follow_up.leaving_for).map(String::as_str).collect();
    let new_tab =
        follow_up.new_tab.as_ref().map(|(NewTab::Expected { url, .. } | NewTab::ToOpen(url))| url.as_str());
    let posts =
        writes.iter().filter(|write| write.channel == Channel::Load && follow_up.leaving_for.is_none());
    let into_frames: Vec<_> = posts.map(|write| write.url.as_str()).collect();
    let earlier_tabs: Vec<_> = follow_up.earlier_tabs.iter().map(String::as_str).collect();
    loads.tell(&[&from_page, new_tab.as_slice(), &earlier_tabs, &into_frames].concat());
    // A frame's own address is not known here.
    if !from_page.is_empty() && document.frame == TOP_FRAME && webext::downloads::is_there() {
        let page = webext::tabs::get(document.tab).await.ok().and_then(|tab| tab.url);
        from_page.iter().for_each(|url| loads.note_page(url, page.as_deref()));
    }
}

async fn has_crashed(tab: i32) -> bool {
    webext::tabs::get(tab).await.is_ok_and(|tab| tab.is_unloaded())
}

async fn why_gone(document: &Document, has_given_input: bool) -> Failure {
    match webext::tabs::get(document.tab).await {
        // A crash can swallow the page's last messages.
        Ok(tab) if tab.is_unloaded() => loading::crashed(),
        _ if !has_given_input => Failure::replaced().and("Nothing was done."),
        Ok(_) => {
            Failure::interrupted("the page was replaced, or its content script stopped, during the action")
        }
        Err(_) => Failure::interrupted("the tab closed during the action"),
    }
}
