//! Reads what a page's own world says, through the shim. It may be any text at all.

use serde::de::DeserializeOwned;
use wu_core::Failure;
use wu_core::page_action::PageAction;
use wu_core::wire::ask::Ask;
use wu_core::wire::framing;
use wu_core::wire::json_text::JsonText;

use crate::context::Context;
use crate::state::documents::Document;

pub fn parse<T: DeserializeOwned>(json: &JsonText) -> Result<T, Failure> {
    framing::parse(json.0.as_bytes()).map_err(|_| Failure::silent_shim())
}

/// The page's own actions, or the one of this name. The page may change them at any time, so no copy is kept.
pub async fn actions(
    context: &Context,
    document: &Document,
    name: Option<&str>,
) -> Result<Vec<PageAction>, Failure> {
    let declarations = context.ask(document, Ask::Declarations { name: name.map(str::to_owned) }).await?;
    let mut actions = PageAction::list(&parse(&declarations)?);
    actions.retain(|action| name.is_none_or(|name| action.name == name));
    Ok(actions)
}
