//! `browser_wait`: each document that the tab holds in turn gets what is left of the time.

use wu_core::Failure;
use wu_core::tools::wait::{Wait, Waited};
use wu_core::wire::ask::{Arrival, Ask, SearchFor};

use crate::context::Context;
use crate::documents::ask::Ended;
use crate::documents::search::{self, Pace};
use crate::state::documents::Document;
use crate::tabs::loading::{self, TabContent};
use crate::waiting::now;

pub async fn run(context: &Context, document: &Document, mut params: Wait) -> Result<Waited, Failure> {
    context.allow_long();
    let (end, mut document) = (now() + f64::from(params.timeout), document.clone());
    loop {
        match context.ask_to_end(&document, Ask::Wait(params.clone())).await? {
            Ended::Answered(Some(waited)) => return Ok(waited),
            Ended::Answered(None) => match with_frames(context, &document, &params, end).await {
                Err(_) if !document.is_open() && !context.is_page() => {
                    document = next_document(context, document.tab, end).await?
                }
                outcome => return outcome,
            },
            Ended::Gone { .. } if context.is_page() => return Err(Failure::replaced()),
            Ended::Gone { .. } => document = next_document(context, document.tab, end).await?,
        }
        params.timeout = (end - now()).max(0.0) as u32;
    }
}

async fn with_frames(context: &Context, top: &Document, params: &Wait, end: f64) -> Result<Waited, Failure> {
    let (query, began, mut pace) = (params.query(), now(), Pace::default());
    while search::everywhere(context, top, &query, SearchFor::Presence).await?.0.is_empty() != params.gone {
        if now() >= end {
            return Err(params.timed_out(
                "It is not in the page, or in a frame that is on: see what is with browser_read",
            ));
        }
        pace.rest(context).await;
    }
    Ok(Waited { visible: !params.gone, gone: params.gone, waited: (now() - began) as u32 })
}

/// The tab may pass through a site that is off, as in a sign-in.
async fn next_document(context: &Context, tab: i32, end: f64) -> Result<Document, Failure> {
    loop {
        match loading::arrival(context, tab, &Arrival::default()).await? {
            TabContent::Off(_) | TabContent::Broken(_) if now() < end => {}
            content => {
                let document = content.usable()?;
                return context.admit_to(&document).map(|()| document);
            }
        }
    }
}
