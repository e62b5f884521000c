//! `browser_info`: where the caller is, and what it may do there.

use serde::Deserialize;
use serde_json::Value;
use wu_core::page_action::PageAction;
use wu_core::result::Effects;
use wu_core::tools::console::LogLevel;
use wu_core::tools::info::{App, Info, PageInfo};
use wu_core::wire::ask::{Ask, DocumentInfo};
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, Origin, Permissions, limits, mask};

use super::logs;
use crate::context::Context;
use crate::documents::shim;
use crate::state::documents::Document;

/// What only the page's own world knows.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShimSummary {
    /// Those of an embedded wu.
    apps: Vec<App>,
    store_keys: Vec<String>,
    network_requests: u32,
    console_messages: u32,
    console_errors: u32,
}

pub async fn run(
    context: &Context,
    document: &Document,
    params: Info,
    permissions: Permissions,
) -> Result<(PageInfo, Effects), Failure> {
    let DocumentInfo { url, title, viewport, marked_apps, summary, actions, store_value, note } =
        context.ask(document, Ask::Info { store_path: params.path.clone() }).await?;
    let mut effects = Effects { note, ..Effects::default() };
    let is_secret = params.path.is_some_and(|path| mask::is_secret_name(path.as_bytes()));
    let masked = |json: JsonText| {
        shim::parse::<Value>(&JsonText(mask::named_values(&json.0)))
            .map(|value| if is_secret && !value.is_null() { mask::MASKED.into() } else { value })
    };
    let value = store_value.map(masked).transpose()?;
    let summary: Option<ShimSummary> = summary.and_then(|summary| shim::parse(&summary).ok());
    let actions = actions
        .and_then(|actions| shim::parse(&actions).ok())
        .map(|actions| PageAction::list(&actions).len());
    if summary.is_none() || actions.is_none() {
        effects.add_note("The page did not report its store, logs or actions, so those may be missing.");
    }
    let page_actions = actions.filter(|&count| count > 0);
    if page_actions.is_some() {
        effects.add_note("The page offers actions of its own: list them with browser_page_tools.");
    }
    let ShimSummary { mut apps, store_keys, network_requests, console_messages, console_errors } =
        summary.unwrap_or_default();
    if apps.is_empty() {
        apps.extend(marked_apps.into_iter().map(|name| App { name, mounted: true }));
    }
    let (requests, messages) = logs::with_earlier(context, document, |earlier| {
        (earlier.requests_with(Vec::new()), earlier.messages_with(Vec::new()))
    });
    let room = |most: usize, own: u32| most.saturating_sub(own as usize);
    let messages = messages.iter().rev().take(room(limits::KEPT_MESSAGES, console_messages));
    let network_requests =
        network_requests + requests.len().min(room(limits::KEPT_REQUESTS, network_requests)) as u32;
    let console_errors = console_errors
        .saturating_add(messages.clone().filter(|message| message.level == LogLevel::Error).count() as u32);
    let console_messages = console_messages + messages.len() as u32;
    let listed = if context.is_page() {
        None
    } else {
        context.worker.problems.check("list the recipes", context.worker.recipes.list().await)
    };
    let recipes = listed
        .into_iter()
        .flatten()
        .filter(|recipe| Origin::of(&recipe.origin) == document.origin)
        .map(|recipe| recipe.name)
        .collect();
    let info = PageInfo {
        recipes,
        secrets: context
            .given_secrets()
            .iter()
            .filter(|secret| Some(&secret.origin) == document.origin.as_ref())
            .map(|secret| secret.name.clone())
            .collect(),
        url,
        title,
        viewport,
        apps,
        store_keys,
        network_requests,
        console_messages,
        console_errors,
        permissions,
        page_actions,
        value,
    };
    Ok((info, effects))
}
