//! `browser_wait`: each document that the tab holds in turn gets what is left of the time.

use wu_core::Failure;
use wu_core::tools::wait::{Wait, Waited};
use wu_core::wire::document::{Arrival, Ask};

use crate::context::Context;
use crate::documents::ask::Ended;
use crate::state::documents::Document;
use crate::tabs::loading::{self, TabContent};
use crate::waiting::now;

pub async fn run(context: &Context, document: &Document, mut params: Wait) -> Result<Waited, Failure> {
    context.allow_long();
    let (end, mut document) = (now() + f64::from(params.timeout), document.clone());
    loop {
        match context.ask_to_end(&document, Ask::Wait(params.clone())).await? {
            Ended::Answered(waited) => return Ok(waited),
            Ended::Gone { .. } if context.is_page() => return Err(Failure::replaced()),
            Ended::Gone { .. } => document = next_document(context, document.tab, end).await?,
        }
        params.timeout = (end - now()).max(0.0) as u32;
    }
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
