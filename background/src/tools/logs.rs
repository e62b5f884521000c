//! `browser_network` and `browser_console`: the last matches in the shim's two logs.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use wu_core::earlier_logs::EarlierLogs;
use wu_core::result::Effects;
use wu_core::tools::console::{Console, Messages};
use wu_core::tools::network::{Network, NetworkRequest, Requests};
use wu_core::wire::ask::{Ask, PageLog};
use wu_core::{Failure, Permissions};

use crate::context::Context;
use crate::documents::shim;
use crate::state::documents::{Document, TOP_FRAME};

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
