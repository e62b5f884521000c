//! `browser_navigate`, and the loads that need no help from a page.

use webext::tabs;
use wu_core::result::Effects;
use wu_core::tools::navigate::{Navigate, Navigated};
use wu_core::wire::ask::{Arrival, Ask};
use wu_core::{Failure, Origin, address, text};

use super::act::{self, Acted};
use crate::context::Context;
use crate::saving::by_browser::{self, Awaited};
use crate::state::documents::{Document, TOP_FRAME};
use crate::tabs::current;
use crate::tabs::loading::{self, TabContent};
use crate::tabs::target::Target;

pub async fn run(
    context: &Context,
    target: &Target,
    Navigate { route }: Navigate,
) -> Result<(Navigated, Effects), Failure> {
    let effects = match (&target.document, target.tab, target.origin()) {
        (Some(document), ..) => {
            through_page(context, document, Ask::Navigate { route: route.clone() }, Some(&route)).await?
        }
        // The tab shows an error page, which cannot be asked to go anywhere.
        (None, Some(tab), Some(site)) => {
            load(context, tab, Some(&address::resolve(&route, &site)?.0), Some(&route)).await?
        }
        (None, ..) => return Err(Failure::replaced()),
    };
    Ok((Navigated { navigated: route }, effects))
}

pub async fn through_page(
    context: &Context,
    document: &Document,
    ask: Ask,
    route: Option<&str>,
) -> Result<Effects, Failure> {
    let Acted { value: (), mut effects, landing, .. } = act::perform(context, document, ask, route).await?;
    if let Some(landing) = landing {
        effects.extend(arrived(landing)?);
    } else if effects.unverified && document.frame == TOP_FRAME && !context.is_page() {
        // The load brought no page, so the tab is not where it was bound.
        effects.url = tabs::get(document.tab).await.map_err(Failure::new)?.url.as_deref().map(text::brief);
    }
    Ok(effects)
}

/// For tools that are there to reach a page, so that reaching none is a failure.
pub fn arrived(landing: TabContent) -> Result<Effects, Failure> {
    match landing {
        TabContent::Page(_, page) => Ok(page.effects),
        TabContent::Off(_) => Err(Failure::site_not_enabled().with_hint(
            "The tab ended up on a site that is off, such as a sign-in page. Ask the user to look at it, or \
             use browser_tabs with op \"back\" or \"close\".",
        )),
        TabContent::Broken(failure) => Err(failure),
        TabContent::Closed => Err(current::closed()),
    }
}

/// Has the browser load `url` in a tab, or reload it.
pub async fn load(
    context: &Context,
    tab: i32,
    url: Option<&str>,
    route: Option<&str>,
) -> Result<Effects, Failure> {
    let before = context.worker.documents.in_frame(tab, TOP_FRAME);
    let loads = context.worker.loads.begin(None);
    loads.tell(url.as_slice());
    match url {
        Some(url) => tabs::load(tab, url).await,
        None => tabs::reload(tab).await,
    }
    .map_err(Failure::new)?;
    let from = before.as_ref().and_then(|before| before.origin.as_ref()).map(Origin::to_string);
    let known_lines = before.as_ref().map(|before| before.known_lines.take()).unwrap_or_default();
    if let Some(before) = &before
        && !loading::is_replaced(context, before).await?
    {
        let shown = tabs::get(tab).await.map_err(Failure::new)?.url;
        // A load that only changes the fragment keeps its document too.
        if let Some(url) = url.filter(|url| shown.as_deref() != Some(url)) {
            let mut effects = Effects { url: shown.as_deref().map(text::brief), ..Effects::default() };
            by_browser::follow(context, Awaited { loads: &loads, url, is_post: false }, &mut effects).await?;
            return Ok(effects);
        }
    }
    let cause = Arrival {
        wants_changes: true,
        route: route.map(str::to_owned),
        from,
        known_lines,
        ..Arrival::default()
    };
    let landing = loading::arrival(context, tab, &cause).await?;
    let has_page = !matches!(landing, TabContent::Closed) && before.is_none_or(|before| !before.is_open());
    url.iter().for_each(|url| loads.end(url, has_page));
    arrived(landing)
}
