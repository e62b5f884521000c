//! Looks up the elements that a call names, before the user is asked about it.

use wu_core::approval::Sighting;
use wu_core::shown_step;
use wu_core::tools::element::ElementQuery;
use wu_core::validate::ValidCall;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, Tool};

use crate::context::Context;
use crate::state::documents::TOP_FRAME;
use crate::tabs::target::{self, Target};

/// Looks up those of the call that is about to run. It fails now if its own element is missing, while a fill's fields may yet appear.
pub async fn now(
    context: &Context,
    valid: &ValidCall,
    target: &Target,
) -> Result<Vec<Option<Sighting>>, Failure> {
    if valid.call.tool() == Tool::Fill {
        return Ok(ahead(context, valid, target).await);
    }
    let mut found = Vec::new();
    for query in shown_step::queries(&valid.call) {
        let element =
            context.ask(target.page()?, Ask::Identify { query: query.clone(), is_next: true }).await?;
        found.push(Some(Sighting { query, element }));
    }
    Ok(found)
}

/// Looks up those of a later step, as far as the page shows its elements already.
pub async fn ahead(context: &Context, valid: &ValidCall, target: &Target) -> Vec<Option<Sighting>> {
    let mut found = Vec::new();
    for query in shown_step::queries(&valid.call) {
        found.push(anywhere(context, query, target).await);
    }
    found
}

async fn anywhere(context: &Context, query: ElementQuery, target: &Target) -> Option<Sighting> {
    // The focus, and what lies at a point, will have changed by then.
    let tab = target.tab.filter(|_| query.names_element())?;
    let top = context
        .worker
        .documents
        .in_frame(tab, TOP_FRAME)
        .filter(|_| !context.is_page())
        .or(target.document.clone())?;
    let mut looking = Context::new(&context.long(), context.terms.clone());
    let (document, aim) = target::document_with(&looking, top, &query, false, false).await.ok()?;
    looking.aim = aim;
    let element =
        looking.ask(&document, Ask::Identify { query: query.clone(), is_next: false }).await.ok()?;
    Some(Sighting { query, element })
}
