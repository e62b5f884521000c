//! Works out what a call will touch, which is what it is judged by.

use wu_core::gate::{Denial, Sites};
use wu_core::tools::element::ElementQuery;
use wu_core::tools::facts::{Destination, TabPurpose};
use wu_core::wire::ask::{Aim, Ask};
use wu_core::{Failure, Kind, Origin, address, reference};

use super::current;
use super::loading::{self, TabContent};
use crate::context::Context;
use crate::documents::{frames, search};
use crate::job::Caller;
use crate::state::documents::{Document, TOP_FRAME};

#[derive(Default)]
pub struct Target {
    pub tab: Option<i32>,
    pub document: Option<Document>,
    /// The site of a tab or an address, where there is no document to go by.
    origin: Option<Origin>,
    /// What the call loads without the help of a page.
    pub address: Option<String>,
    pub aim: Aim,
}

impl Target {
    pub fn of(document: &Document) -> Self {
        Self { tab: Some(document.tab), document: Some(document.clone()), ..Self::default() }
    }

    pub fn sites(&self) -> Sites {
        let without_document = || self.origin.clone().map(Sites::of).unwrap_or_default();
        self.document.as_ref().map_or_else(without_document, |document| document.sites())
    }

    pub fn origin(&self) -> Option<Origin> {
        self.sites().origins.into_iter().next()
    }

    pub fn page(&self) -> Result<&Document, Failure> {
        self.document.as_ref().ok_or_else(Failure::replaced)
    }
}

/// The tab that a call goes to, which is known before it has its turn.
pub async fn tab_of(context: &Context, destination: &Destination<'_>) -> Result<Option<i32>, Failure> {
    Ok(match (destination, &context.caller) {
        (Destination::Nowhere | Destination::Address { .. }, _) => None,
        (_, Caller::Page(own)) => Some(own.tab),
        (Destination::Tab { id: Some(id), .. }, _) => Some(current::named(context, *id)?),
        (_, Caller::Agent { .. } | Caller::User { .. }) => Some(current::tab(context).await?),
    })
}

/// `waits` gives an element a moment to appear.
pub async fn find(
    context: &Context,
    tab: Option<i32>,
    destination: Destination<'_>,
    waits: bool,
) -> Result<Target, Denial> {
    let document = match (&destination, tab, &context.caller) {
        (Destination::Address { url }, ..) => return Ok(new_tab(context, url)?),
        (_, None, _) => return Ok(Target::default()),
        (_, _, Caller::Page(own)) => own.clone(),
        (Destination::Tab { purpose, .. }, Some(tab), _) => return whole_tab(context, tab, *purpose).await,
        (_, Some(tab), _) => match loading::top_document(context, tab).await? {
            TabContent::Broken(_) if matches!(destination, Destination::Route(_)) => {
                return whole_tab(context, tab, TabPurpose::Load).await;
            }
            TabContent::Off(origin) => return Err(Denial::SiteOff(origin)),
            content => content.usable()?,
        },
    };
    // The gate refuses a page that is off, before anything in it is looked for.
    if context.admit_to(&document).is_err() {
        return Ok(Target::of(&document));
    }
    let (document, aim) = match destination {
        Destination::Focus => (focused_frame(context, document).await?, Aim::default()),
        Destination::Element { query, is_optional } => {
            document_with(context, document, &query, is_optional, waits).await?
        }
        _ => (document, Aim::default()),
    };
    Ok(Target { aim, ..Target::of(&document) })
}

/// The document, at or below `top`, that has an element.
pub async fn document_with(
    context: &Context,
    top: Document,
    query: &ElementQuery,
    is_optional: bool,
    waits: bool,
) -> Result<(Document, Aim), Failure> {
    match query.reference() {
        Some(reference) => Ok((frame_of(context, top, reference, is_optional).await?, Aim::default())),
        None => search::document_of(context, top, query, waits).await.map_err(|failure| {
            if failure.is(Kind::Replaced) { failure.and("Nothing was done.") } else { failure }
        }),
    }
}

fn new_tab(context: &Context, url: &str) -> Result<Target, Failure> {
    let current = current::session(context).and_then(|session| Origin::of(&session.address?));
    let (address, origin) = address::to_open(url, current.as_ref(), &context.worker.policy.get())?;
    Ok(Target { origin: Some(origin), address: Some(address), ..Target::default() })
}

/// A tab as a whole, whose page may be broken, frozen, or off.
async fn whole_tab(context: &Context, id: i32, purpose: TabPurpose) -> Result<Target, Denial> {
    let tab = webext::tabs::get(id).await.map_err(|_| {
        Failure::invalid_params(format!("there is no tab {id}"))
            .with_hint("browser_tabs with op \"list\" gives the tabs.")
    })?;
    if let origin @ Some(_) = current::enabled_origin(context.worker, &tab) {
        let document =
            context.worker.documents.in_frame(id, TOP_FRAME).filter(|document| document.origin == origin);
        return Ok(Target { tab: Some(id), document, origin, ..Target::default() });
    }
    // A current tab that has wandered off is judged by the site that it left.
    let may_recall = matches!(purpose, TabPurpose::Back | TabPurpose::Close | TabPurpose::Show);
    let session = current::session(context).filter(|session| may_recall && session.tab == Some(id));
    let address = session.and_then(|session| session.address);
    match address.as_deref().and_then(Origin::of) {
        origin @ Some(_) => Ok(Target { tab: Some(id), origin, address, ..Target::default() }),
        None => Err(Denial::SiteOff(tab.url.as_deref().and_then(Origin::of))),
    }
}

/// The document that gave out a ref.
async fn frame_of(
    context: &Context,
    document: Document,
    selector: &str,
    is_optional: bool,
) -> Result<Document, Failure> {
    let Some(prefix) = reference::prefix_of(selector).filter(|prefix| !document.has_prefix(prefix)) else {
        return Ok(document);
    };
    match frames::with_prefix(context, document.tab, &prefix).await {
        Some(frame) => context.admit_to(&frame).map(|()| frame),
        None if is_optional => Ok(document),
        None => Err(Failure::stale_ref(selector.trim())),
    }
}

async fn focused_frame(context: &Context, mut document: Document) -> Result<Document, Failure> {
    while let Some(reference) = context.ask::<Option<String>>(&document, Ask::FocusedFrame).await? {
        document = frames::inside(context, &document, &reference).await?;
    }
    Ok(document)
}
