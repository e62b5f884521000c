//! `browser_network` and `browser_console`: the last matches in the shim's two logs.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use wu_core::earlier_logs::EarlierLogs;
use wu_core::result::Effects;
use wu_core::tools::console::{Console, Messages};
use wu_core::tools::network::{Network, NetworkRequest, Requests};
use wu_core::wire::ask::{Ask, PageLog};
use wu_core::write::{Write, WriteState};
use wu_core::{Failure, Permissions};

use crate::context::Context;
use crate::documents::shim;
use crate::state::documents::{Document, TOP_FRAME};
use crate::tabs::loading;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShimLog<T> {
    entries: Vec<T>,
    is_late: bool,
}

pub async fn network(
    context: &Context,
    document: &Document,
    wanted: Network,
    permissions: Permissions,
) -> Result<(Requests, Effects), Failure> {
    let (requests, effects) = requests(context, document).await?;
    Ok((wanted.pick(requests, permissions), effects))
}

/// The writes in a tab's log that began at this time or later, and have ended.
pub async fn writes_since(context: &Context, tab: i32, since: f64) -> Result<Vec<Write>, Failure> {
    let document = loading::top_document(context, tab).await?.usable()?;
    context.admit_to(&document)?;
    let site = document.origin.as_ref().map(ToString::to_string).unwrap_or_default();
    let requests = requests(context, &document).await?.0.into_iter();
    let writes = requests.filter(|request| {
        request.timestamp as f64 >= since.floor()
            && !["GET", "HEAD", "OPTIONS"].contains(&request.method.as_str())
    });
    let write = |request: NetworkRequest| Write {
        url: request.url,
        from: site.clone(),
        state: if request.error.is_some() { WriteState::Failed } else { WriteState::Answered },
        method: request.method,
        status: request.status,
        ..Write::default()
    };
    Ok(writes.map(write).collect())
}

async fn requests(context: &Context, document: &Document) -> Result<(Vec<NetworkRequest>, Effects), Failure> {
    let (entries, effects) = read(context, document, PageLog::Requests).await?;
    Ok((with_earlier(context, document, |earlier| earlier.requests_with(entries)), effects))
}

pub async fn console(
    context: &Context,
    document: &Document,
    wanted: Console,
) -> Result<(Messages, Effects), Failure> {
    let (entries, effects) = read(context, document, PageLog::Messages).await?;
    Ok((wanted.pick(with_earlier(context, document, |earlier| earlier.messages_with(entries))), effects))
}

/// Gives `look` the logs of the pages that the tab has left on this document's site.
pub fn with_earlier<T>(context: &Context, document: &Document, look: impl FnOnce(&EarlierLogs) -> T) -> T {
    let logs = context.worker.earlier_logs.borrow();
    let origin = document.origin.clone().filter(|_| document.frame == TOP_FRAME);
    look(origin.and_then(|origin| logs.get(&(document.tab, origin))).unwrap_or(&EarlierLogs::default()))
}

async fn read<T: DeserializeOwned>(
    context: &Context,
    document: &Document,
    log: PageLog,
) -> Result<(Vec<T>, Effects), Failure> {
    let ShimLog { entries, is_late } = shim::parse(&context.ask(document, Ask::Log(log)).await?)?;
    let note =
        is_late.then(|| "Capture began after the page had loaded. Reload it to see earlier entries.".into());
    Ok((entries, Effects { note, ..Effects::default() }))
}
